/* Weekly runs of a fleet, made in memory as summaries of a real H100's standard check. */
#ifndef TESTS_SUPPORT_MADE_HISTORY_H
#define TESTS_SUPPORT_MADE_HISTORY_H

#include "compare/run_set.h"

/* Card N begins in slot N % gpus of host N / gpus. A run whose UUID is NULL is left out. */
struct made_history {
	uint64_t cards;
	uint64_t gpus; /* of each host */
	uint64_t weeks;
	struct summary *runs;
	struct run_set source; /* it owns the texts */
};

/* Every run is the same, and passed. */
struct made_history history_make(uint64_t hosts, uint64_t gpus, uint64_t weeks);
void history_free(struct made_history *history);

struct summary *history_run(const struct made_history *history, uint64_t card, uint64_t week);
void history_set_day(struct made_history *history, struct summary *run, double day);

/* From this week on, each of the two cards is where the other was. */
void history_swap(struct made_history *history, uint64_t card, uint64_t other, uint64_t week);

void slow_down(struct summary *run, enum bottleneck bottleneck, double percent);
void slow_rate(struct summary *run, const char *name, double percent);
void warm_up(struct summary *run, double celsius);

/* By all the rules of a fleet. The result lasts until the next call, or the end of the history. */
const struct comparison *history_judge(struct made_history *history);

/* The N of a card's UUID. */
uint64_t card_number(const char *uuid);

#endif
