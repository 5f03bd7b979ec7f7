/* From wrong answers of the arithmetic tests to their cause. doc/arithmetic.md has it in words. */
#ifndef ANALYSIS_CAUSE_ARITHMETIC_H
#define ANALYSIS_CAUSE_ARITHMETIC_H

#include "record/record.h"

/* What has happened fewer times than this decides nothing. */
enum { FEWEST_FAILURES = 3 };

enum failure_pattern { FAILURES_SCATTERED, FAILURES_FOLLOW_ONE_SM, FAILURES_ALIKE };

/* Sets `sm` for the second. */
enum failure_pattern failure_pattern(const struct arithmetic *arithmetic, uint64_t sms,
				     uint64_t *sm);

#define MISCALCULATING_CAUSES \
	(SET_OF(CAUSE_ARITHMETIC) | SET_OF(CAUSE_REGISTER_FILE) | SET_OF(CAUSE_COMPILER))

struct blame {
	enum cause cause;
	uint64_t sm; /* or UNKNOWN */
	enum sm_unit unit;
	const struct sm_unit_trial *trial; /* the one that tells most, or NULL */
	bool is_by_memory_tests;
};

static inline bool has_miscalculated(const struct gpu_record *gpu)
{
	return gpu->arithmetic && gpu->arithmetic->failed_launches > 0;
}

/* The memory tests stand on integers and registers, and on none of the other units. */
static inline bool memory_fault_is_apart(const struct blame *blame)
{
	return blame->cause == CAUSE_ARITHMETIC && blame->unit != SM_UNIT_INT &&
	       blame->unit != SM_UNIT_UNKNOWN;
}

/* What all of a GPU's wrong words come down to, by its memory tests and its arithmetic together. */
struct blame blame_of(const struct gpu_record *gpu, bool injected);

/* For a GPU that has miscalculated. */
void explain_miscalculation(const struct gpu_record *gpu, const struct blame *blame,
			    text_list *evidence);

#endif
