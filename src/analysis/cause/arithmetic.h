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

/* The memory tests use integers and registers, but no other functional unit. */
static inline bool memory_fault_is_apart(const struct blame *blame)
{
	return blame->cause == CAUSE_ARITHMETIC && blame->unit != SM_UNIT_INT &&
	       blame->unit != SM_UNIT_UNKNOWN;
}

/* The cause of a GPU's wrong words, from its memory and arithmetic tests together. */
struct blame blame_of(const struct gpu_record *gpu, bool injected);

void explain_miscalculation(const struct gpu_record *gpu, const struct blame *blame,
			    text_list *evidence);

#endif
