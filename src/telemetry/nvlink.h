/* A card's NVLinks, and its paths to other cards. */
#ifndef TELEMETRY_NVLINK_H
#define TELEMETRY_NVLINK_H

#include "telemetry/card.h"

/* Also notes in the card where its links lead, for card_path(). */
void card_describe_nvlinks(struct card *card, struct nvlinks *nvlinks);
void card_count_nvlink_errors(struct card *card, struct counters *counters);

/* For any card that has given its UUID, whether it is to be tested or not. */
void card_survey_nvlinks(struct card *card, struct nvlink_card *entry);

/* Fills in all but the two indexes, for cards that have been described. */
void card_path(struct card *card, struct card *other, struct peer_path *path);

#endif
