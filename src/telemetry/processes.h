/* Who else uses a card: the processes that NVML lists, and the memory of those that it does not. */
#ifndef TELEMETRY_PROCESSES_H
#define TELEMETRY_PROCESSES_H

#include "telemetry/card.h"

/* Compute processes, ours among them. UNKNOWN if NVML lists none of any kind. */
uint64_t card_count_jobs(struct card *card);

/* Fills in what is free, the whole card's size, and whose the rest is. */
void card_read_memory(struct card *card, uint64_t numa_node, struct memory *memory);

#endif
