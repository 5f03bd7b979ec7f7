/* What the arithmetic tests share: their kernels, how long to run each, and the host's buffers. */
#ifndef WORKLOAD_COMPUTE_STATE_H
#define WORKLOAD_COMPUTE_STATE_H

#include <math.h>

#include "analysis/cause/arithmetic.h"
#include "kernel/compute_launch.h"
#include "workload/engine/pass.h"

struct sm_diagnosis;

/* A kind of arithmetic. It runs the first of its choices that the GPU and driver accept. */
struct arithmetic_kind {
	const char *row; /* of the results, if it has a rate; or NULL */
	const struct calculation *choices[5];
	bool not_if_brief; /* a brief test has no time to compile it */
	/* Why its kernels, although they compile, would not test the unit; or NULL. Optional. */
	const char *(*why_emulated)(const struct gpu_record *gpu);
};

/* How much of a calculation fills a launch. */
struct calibration {
	const struct calculation *calculation;
	double layers;
	uint64_t operations; /* of one layer in one block */
	uint64_t launches;
	double operations_per_cycle; /* of one block, at best */
	bool is_too_slow;	     /* to heat the GPU */
};

struct compute_state {
	struct answer_buffers buffers;
	struct arithmetic *stats; /* the record's */
	cuda_stream beside;
	LIST_OF(struct calibration) calibrations;
	double nanoseconds[SM_SLOTS]; /* of the timed launches */
	uint64_t slow_launches[SM_SLOTS];
	double median_nanoseconds;
	uint64_t investigations;
	/* Of the datapath tests, if they are open. */
	uint64_t path_investigations;
	void (*examine_path)(struct sm_diagnosis *diag, const struct compute_launch *failed,
			     enum failure_pattern pattern);
};

static inline struct arithmetic *stats_of(const struct session *session,
					  const struct calculation *calculation)
{
	return calculation->path ? session->record->datapath : session->compute->stats;
}

static inline bool job_is_brief(const struct job *job)
{
	return job->workload == WORKLOAD_CHECK && job->test_level == LEVEL_QUICK &&
	       isnan(job->duration);
}

/* The hooks of a test with kinds of arithmetic. The first also loads the kernels. */
char *compute_skip_reason(struct session *session, const struct test *test);
bool compute_open(struct session *session);
void compute_close(struct session *session);
void compute_run(struct pass *pass);

/* Like compute_open(), without the stream. A failure leaves nothing open. */
bool compute_open_buffers(struct session *session);

/* The nth of the kind's kernels that are loaded and worth running; NULL after the last. */
const struct calculation *kernel_of_kind(const struct session *session,
					 const struct arithmetic_kind *kind, size_t nth);

/* The address holds until the next call. */
struct calibration *calibration_of(struct compute_state *state,
				   const struct calculation *calculation);

double launch_seconds(const struct session *session);

/* A launch of about so many layers, whose blocks are compared only with one another. */
struct compute_launch launch_of_layers(struct pass *pass, const struct calculation *calculation,
				       double layers);

/* On every multiprocessor: a known answer with a planted error, then `seconds` of agreement. */
void test_calculation(struct pass *pass, const struct calculation *calculation, const char *row,
		      double seconds);

/*
 * A low clock is only a fault once the card has had the time to raise it. The time since `started`
 * is load that the record does not count yet.
 */
void wait_for_clock(struct pass *pass, const struct calculation *calculation, double started);

/* Records the results, under `row` unless it is NULL, and investigates a wrong answer. */
void account_launch(struct pass *pass, const struct compute_launch *launch,
		    const struct launch_results *results, const char *row);

void note_failure(struct arithmetic *stats, const struct launch_results *results);

void full_load_run(struct pass *pass);
void load_steps_run(struct pass *pass);

#endif
