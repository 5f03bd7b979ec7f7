/* A card's description, counters and sensors. Whatever NVML does not answer is left unknown. */
#ifndef TELEMETRY_READINGS_H
#define TELEMETRY_READINGS_H

#include "telemetry/card.h"

/* Fills in the serial, the board, and what NVML knows of the memory. */
void card_describe(struct card *card, struct gpu_record *gpu);
void card_read_counters(struct card *card, struct counters *counters);
void card_read_sensors(struct card *card, struct reading *reading);
/* The InfoROM is the flash memory in which a card keeps its repairs and its lifetime counts. */
enum answer card_inforom_is_damaged(struct card *card);

#endif
