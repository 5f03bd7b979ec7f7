/* When a run in progress is to be saved to its output files. */
#ifndef CLI_CHECKPOINT_H
#define CLI_CHECKPOINT_H

#include "run/supervision.h"

/* A shorter run shows no progress, and saves no checkpoint unless it finds a fault. */
#define QUIET_SECONDS 1.5
#define SAVE_SECONDS 10.0

struct checkpoint_state {
	double at; /* seconds into the run */
	uint64_t events;
};

/* When this gives true, the run counts as saved from then on. */
bool checkpoint_is_due(struct checkpoint_state *last, const struct record *record,
		       const struct live_gpu *gpus);

#endif
