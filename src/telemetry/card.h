/* One card as NVML sees it. */
#ifndef TELEMETRY_CARD_H
#define TELEMETRY_CARD_H

#include "driver/nvml.h"
#include "record/record.h"

struct card {
	const struct nvml *nvml;
	nvml_device device;
	char *uuid;	    /* NULL if the card does not answer */
	nvml_status status; /* of the latest call */
	bool lost;	    /* set as soon as any call says so */
	bool silent;	    /* gave no UUID, though we have permission */
	bool needs_reset;
	bool had_sensors;

	/* The NVLinks that were up at first. */
	uint64_t links_counted; /* a bit for each */
	uint64_t links_to_switch;
	LIST_OF(uint64_t) link_ends; /* the PCI address that each of the others leads to */
};
typedef LIST_OF(struct card) card_list;

/* Whether the call worked. Notes what its status says of the card. */
static inline bool card_answered(struct card *card, nvml_status status)
{
	card->status = status;
	card->lost |= status == MONITOR_GPU_LOST;
	card->needs_reset |= status == MONITOR_RESET_REQUIRED;
	return status == MONITOR_OK;
}

#define CARD_ASK(card, function, ...) \
	card_answered(card, NVML_CALL((card)->nvml, function, (card)->device, __VA_ARGS__))

/* NULL without an answer. The caller frees it. */
char *card_ask_text(struct card *card, nvml_status (*get)(nvml_device, char *, unsigned int));

/* Every card that NVML counts, in its order, lost ones too. */
void cards_list(const struct nvml *nvml, card_list *cards);
void cards_free(card_list *cards);

#endif
