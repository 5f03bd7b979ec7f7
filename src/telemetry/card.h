/* One card as NVML sees it. Whatever NVML does not answer is left unknown. */
#ifndef TELEMETRY_CARD_H
#define TELEMETRY_CARD_H

#include "driver/nvml.h"
#include "record/record.h"

struct card {
	const struct nvml *nvml;
	nvml_device device;
	char *uuid; /* NULL if the card does not answer */
	bool lost;  /* set as soon as any call says so */
};
typedef LIST_OF(struct card) card_list;

/* Every card that NVML counts, in its order, lost ones too. */
void cards_list(const struct nvml *nvml, card_list *cards);
void cards_free(card_list *cards);

/* Fills in the serial, the board and the free memory. */
void card_describe(struct card *card, struct gpu_record *gpu);
void card_read_counters(struct card *card, struct counters *counters);
void card_read_sensors(struct card *card, struct reading *reading);

#endif
