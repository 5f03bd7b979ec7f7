/* What a command asks of the supervisor, and what it is shown of the run in progress. */
#ifndef RUN_SUPERVISION_H
#define RUN_SUPERVISION_H

#include "record/record.h"
#include "workload/job.h"

struct supervision {
	text_list devices;	/* empty for all */
	uint64_t expected_gpus; /* UNKNOWN for any number */
	double deadline;	/* by clock_now(), or NAN */
	double stall_seconds;
	bool without_jit_cache;
	int earlier_signals; /* signals that came before this run, and do not end it */
	limit_list stop_at;  /* not owned; breaking one that guards against harm ends the run */
};

struct live_gpu {
	const struct gpu_record *record;
	const struct progress *progress;
	const struct reading *reading;
	bool at_work;
};

struct observer {
	/* Called several times a second, and at once after any message from a child. */
	void (*update)(void *context, const struct record *record, const struct live_gpu *gpus);
	void *context;
};

#endif
