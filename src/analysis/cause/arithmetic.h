/* Finds the cause of wrong answers in the arithmetic tests. See doc/arithmetic.md. */
#ifndef ANALYSIS_CAUSE_ARITHMETIC_H
#define ANALYSIS_CAUSE_ARITHMETIC_H

#include "record/record.h"

/* Fewer failures than this decide nothing. */
enum { FEWEST_FAILURES = 3 };

enum failure_pattern { FAILURES_SCATTERED, FAILURES_FOLLOW_ONE_SM, FAILURES_ALIKE };

/* Sets `sm` for FAILURES_FOLLOW_ONE_SM. */
enum failure_pattern failure_pattern(const struct arithmetic *arithmetic, uint64_t sms,
				     uint64_t *sm);

#define MISCALCULATING_CAUSES \
	(SET_OF(CAUSE_ARITHMETIC) | SET_OF(CAUSE_REGISTER_FILE) | SET_OF(CAUSE_COMPILER))

struct blame {
	enum cause cause;
	uint64_t sm; /* or UNKNOWN */
	enum sm_unit unit;
	const struct sm_unit_trial *trial; /* the clearest, or NULL */
	bool is_by_memory_tests;
};

static inline bool has_miscalculated(const struct gpu_record *gpu)
{
	return gpu->arithmetic && gpu->arithmetic->failed_launches > 0;
}

static inline bool has_path_failed(const struct gpu_record *gpu)
{
	return gpu->datapath && gpu->datapath->failed_launches > 0;
}

/* Such wrong words have no address, and no investigation under `inquiries`. */
static inline bool has_wrong_answers(const struct gpu_record *gpu)
{
	return has_miscalculated(gpu) || has_path_failed(gpu);
}

static inline bool failed_only_once(const struct arithmetic *arithmetic)
{
	return arithmetic->failed_launches == 1 && arithmetic->replays >= FEWEST_FAILURES;
}

/* The cause of one wrong answer from all multiprocessors, by the trial at another JIT level. */
enum cause cause_of_alike(const struct arithmetic *arithmetic);

/* The memory tests use integers and registers, but no other functional unit. */
static inline bool memory_fault_is_apart(const struct blame *blame)
{
	return (blame->cause == CAUSE_ARITHMETIC || blame->cause == CAUSE_DATAPATH) &&
	       blame->unit != SM_UNIT_INT && blame->unit != SM_UNIT_UNKNOWN;
}

/* From the arithmetic tests alone. */
struct blame blame_arithmetic(const struct gpu_record *gpu);

void explain_miscalculation(const struct gpu_record *gpu, const struct blame *blame,
			    text_list *evidence);
/* Parts of that. `sm` is the one that is blamed, or UNKNOWN. */
void explain_who_failed(const struct arithmetic *arithmetic, uint64_t sms, uint64_t sm,
			text_list *evidence);
void explain_other_level(const struct arithmetic *arithmetic, text_list *evidence);

#endif
