/*
 * One run of one test. A test says what to do, step by step; the pass launches, times, counts,
 * plants faults and follows up mismatches. After an error or a request to stop, the remaining
 * steps do nothing, so tests need no checks of their own.
 */
#ifndef WORKLOAD_ENGINE_PASS_H
#define WORKLOAD_ENGINE_PASS_H

#include "kernel/sweep.h"
#include "workload/engine/session.h"

/* A range of the memory under test, with the data that it should hold. */
struct region {
	uint64_t offset;
	uint64_t bytes;
	struct pattern holds;
	struct pattern held; /* before the last write */
	enum transfer_method moved_by;
	double written_at;
	const struct host_buffer *host; /* where its data came from, after an upload */
	bool was_wrong;			/* at its last check, if it has not been written since */

	/* The last write counts as verified, in its own row, once the region is next checked. */
	const char *writer;
	uint64_t unchecked_bytes;
	bool writer_measured;
};

struct step {
	const char *name; /* the row of the results that it counts in */
	const char *counted;
	enum unit unit;
	uint32_t flags;
	enum reach reach; /* if not that of the pass */

	/* The pass fills in the sweep's source, target, bytes and want from the regions. */
	struct sweep sweep;
	struct region *checks;
	struct region *compared; /* checked too, by comparison with `checks` */
	struct region *writes;
	struct pattern leaves; /* what `writes` holds afterwards */
	enum transfer_method moved_by;
	enum space space;
	const struct host_buffer *host; /* the other end of a transfer */

	/* The bytes that it moves: verified by itself, by the next reader, or never. */
	uint64_t bytes_checked;
	uint64_t bytes_pending;
	uint64_t bytes_unchecked;
	uint64_t accesses; /* one after another, where the unit is nanoseconds */

	/* If set, this runs in place of the sweep. False only for an error in the session. */
	bool (*run)(struct pass *pass, const struct step *step, struct outcome *outcome);
	void *context;
};

/* A mismatch, with all that was known when it was seen. */
struct mismatch {
	struct outcome outcome;
	struct region region; /* the one that holds the first wrong word, as it was checked */
	struct pattern leaves;
	enum space space;
	uint64_t step; /* which of the pass's steps saw it, from 1 */
};

/* Which run of a test this is. With the job's seed it decides all the data. */
struct pass_params {
	const struct test *test;
	uint64_t number; /* the pass, as the user counts them */
	uint64_t round;	 /* for a test that runs several times in a pass */
	uint64_t offset; /* the window that it may use */
	uint64_t bytes;
	bool is_benchmark; /* all steps count in the row of the test's name */
	bool is_silent;	   /* it is a warm-up or a self-test, of which only faults are recorded */
	bool avoids_link;  /* the host checks no sample words */
	double deadline;   /* after this, by clock_now(), it may end early; or 0 */
};

struct pass {
	struct session *session;
	struct loader *loader;
	struct pass_params params;
	uint64_t random_state;

	/* A test may change these between steps. */
	bool measuring;	      /* whether steps add bytes and rates to their rows */
	const char *count_as; /* a row for all steps in place of their own; must outlive the pass */
	uint64_t working_set_bytes;

	/* An experiment records nothing, and ends at its first mismatch. */
	bool is_experiment;
	bool skips_waits;
	uint64_t last_step; /* after which it ends; or 0 */
	uint64_t steps;
	bool over;
	bool lost_proof;
	bool saw_fault;
	struct mismatch mismatch; /* the first */
	uint64_t investigation;	  /* the one that it opened in the record, or UNKNOWN */
	uint64_t later_words;	  /* wrong in the steps after that one */
	uint64_t planted_flip;	  /* for the next check to find; see pass_plant() */
	uint64_t planted_offset;
	uint64_t unchecked_bytes;
	uint64_t bytes_moved;
	double seconds;
};

/* Parameters that cover all of the memory under test. */
struct pass_params default_params(const struct session *session, const struct test *test,
				  uint64_t number);

void pass_start(struct pass *pass, struct session *session, const struct pass_params *params);

bool pass_is_live(struct pass *pass);

/* Runs a sweep that is not a step and counts nowhere, but must still prove that it ran. */
bool pass_run_uncounted(struct pass *pass, const struct sweep *sweep);

/* Ends the pass, and rules out the verdict `pass`. */
void pass_lose_proof(struct pass *pass, const char *why);

uint64_t pass_random(struct pass *pass);
struct pattern pass_random_pattern(struct pass *pass);

/* Multiples of a random odd number: no two alike, and quick enough for any cache. */
struct pattern pass_linear_pattern(struct pass *pass);

/* The window, or the part of it that starts `start` bytes in. */
struct region pass_memory(const struct pass *pass);
struct region pass_part(const struct pass *pass, uint64_t start, uint64_t bytes);

/* The size of each of two equal parts of the window; it may leave a few words over. */
uint64_t pass_half(const struct pass *pass);

static inline bool region_has(const struct region *region, uint64_t offset)
{
	return region && offset - region->offset < region->bytes;
}

#endif
