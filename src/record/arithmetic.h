/* What the arithmetic tests and their experiments saw of each multiprocessor. */
#ifndef RECORD_ARITHMETIC_H
#define RECORD_ARITHMETIC_H

#include "record/result.h"
#include "reference/sm_unit.h"

/* The group of tests whose observations have the same form, and count words as operations. */
#define DATAPATH_GROUP "datapath"

/* A block is slow in a launch if it takes this much longer than the median one. */
#define SLOW_SM_RATIO 1.1

/* An idle card may need this long under load to rise above this share of its clock. */
#define WAKING_SECONDS 2.0
#define LOW_CLOCK_SHARE 0.5

/* The first wrong step in the trace of a kernel. */
struct wrong_operation {
	char *instruction;
	enum sm_unit unit;
	bool composite; /* the hardware builds it from the operations of several units */
	uint64_t thread;
	uint64_t repeats; /* how often it was applied to its own result */
	text_list operands;
	uint64_t expected;
	uint64_t actual;
};

/* The launches of one kernel on the multiprocessor under investigation. */
struct sm_unit_trial {
	char *kernel;
	enum sm_unit unit;
	uint64_t launches;
	uint64_t failed;
	uint64_t only_thread; /* if one and the same thread was wrong each time, and no other */
	struct wrong_operation *operation;
};

struct arithmetic {
	double operations; /* an hour has more than 64 bits can count */
	uint64_t launches;

	/* Launches in which each multiprocessor had one block, so that their times compare. */
	uint64_t timed_launches;
	double core_mhz;		/* the highest that their blocks counted */
	double fp32_per_cycle;		/* fused multiply-adds of one multiprocessor, at best */
	bin_list slow_launches;		/* of the multiprocessors that were slow in most */
	LIST_OF(double) relative_times; /* by multiprocessor; 1 is the median's */

	uint64_t wrong_words; /* part of the GPU's count; each is one thread's hash */

	/* These counts include the reruns. */
	uint64_t failed_launches;
	uint64_t failed_alike; /* with the same wrong answer from every multiprocessor */
	bin_list failed_by_sm; /* the other failed launches */
	/* Failures against the CPU or the same multiprocessor, not only against the majority. */
	bin_list confirmed_by_sm;

	char *failed_kernel; /* the one that was examined last */
	uint64_t replays;
	uint64_t failed_replays;
	uint64_t examined_sm;
	LIST_OF(struct sm_unit_trial) trials;
	uint64_t other_jit_level;
	uint64_t other_launches;
	uint64_t other_failed;
	enum answer
		failed_again; /* loaded anew at the run's own level, once the other had passed */
};

static inline bool result_is_of_path(const struct result *result)
{
	return text_equal(result->group, DATAPATH_GROUP);
}

extern const char *const sm_unit_names[SM_UNIT_COUNT];
extern const struct schema wrong_operation_schema, sm_unit_trial_schema, arithmetic_schema;

#endif
