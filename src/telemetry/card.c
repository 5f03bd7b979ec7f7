/* Lists NVML's cards, and notes from each call's status whether the card has been lost. */
#include "telemetry/card.h"

#include <stdlib.h>

enum { TEXT_SIZE = 128 };

char *card_ask_text(struct card *card, nvml_status (*get)(nvml_device, char *, unsigned int))
{
	char text[TEXT_SIZE + 1] = "";

	return get && card_answered(card, get(card->device, text, TEXT_SIZE)) && text[0]
		       ? text_copy(text)
		       : NULL;
}

void cards_list(const struct nvml *nvml, card_list *cards)
{
	unsigned int count;

	if (!NVML_GOT(nvml, device_count, &count))
		return;
	for (unsigned int index = 0; index < count; index++) {
		struct card *card = LIST_ADD(*cards);

		card->nvml = nvml;
		if (card_answered(card, NVML_CALL(nvml, device_get, index, &card->device)))
			card->uuid = card_ask_text(card, nvml->uuid);
		/* A cgroup hides the cards of other jobs by refusing permission. */
		card->silent = !card->uuid && card->status != MONITOR_NO_PERMISSION &&
			       card->status != MONITOR_NOT_SUPPORTED;
	}
}

void cards_free(card_list *cards)
{
	LIST_EACH(struct card, card, *cards) {
		free(card->uuid);
		free(card->link_ends.items);
	}
	free(cards->items);
}
