/*
 * The parent's side of a run. It never loads the driver, so whatever the driver does, it can keep
 * its deadlines and come back with a record.
 */
#ifndef RUN_SUPERVISOR_H
#define RUN_SUPERVISOR_H

#include "record/record.h"
#include "workload/job.h"

struct supervision {
	text_list devices;	/* empty for all */
	uint64_t expected_gpus; /* UNKNOWN for any number */
	double deadline;	/* by clock_now(), or NAN */
	double stall_seconds;
	bool without_jit_cache;
	int earlier_signals; /* so many came before this run, and do not end it */
	limit_list stop_at;  /* not owned; breaking one that guards against harm ends the run */
};

/* One GPU as it is just now. */
struct live_gpu {
	const struct gpu_record *record;
	const struct progress *progress;
	const struct reading *reading;
	bool at_work;
};

struct observer {
	/* Called several times a second during the run, and at once after any news. */
	void (*update)(void *context, const struct record *record, const struct live_gpu *gpus);
	void *context;
};

/* Fills a new record with observations; judge_record() gives the verdict. The observer may be NULL.
 */
void supervise(const struct job *job, const struct supervision *supervision,
	       const struct observer *observer, struct record *record);

#endif
