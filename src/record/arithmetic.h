/* What the arithmetic tests saw of each multiprocessor, and the experiments after a wrong answer.
 */
#ifndef RECORD_ARITHMETIC_H
#define RECORD_ARITHMETIC_H

#include "record/result.h"
#include "reference/sm_unit.h"

/* A block is slow in a launch if it takes this much longer than the median one. */
#define SLOW_SM_RATIO 1.1

/* A card that was asleep may take this long under load to leave a clock below this share. */
#define WAKING_SECONDS 2.0
#define LOW_CLOCK_SHARE 0.5

/* The first step of a traced round that was wrong, with all before it right. */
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

/* One kernel, on the multiprocessor under suspicion. */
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

	uint64_t wrong_words; /* its share of the GPU's: each is one thread's hash */

	/* These count the replays too. */
	uint64_t failed_launches;
	uint64_t failed_alike; /* with the same wrong answer from every multiprocessor */
	bin_list failed_by_sm; /* the others */
	/* Those in which it was not merely outvoted: it differed from the CPU, or from itself. */
	bin_list confirmed_by_sm;

	char *failed_kernel; /* the one that was examined last */
	uint64_t replays;
	uint64_t failed_replays;
	uint64_t examined_sm;
	LIST_OF(struct sm_unit_trial) trials;
	uint64_t other_jit_level;
	uint64_t other_launches;
	uint64_t other_failed;
	enum answer failed_again; /* at the run's own level, after the other one had passed */
};

extern const char *const sm_unit_names[SM_UNIT_COUNT];
extern const struct schema wrong_operation_schema, sm_unit_trial_schema, arithmetic_schema;

#endif
