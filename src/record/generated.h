/* What the test `generated` did with its random programs. */
#ifndef RECORD_GENERATED_H
#define RECORD_GENERATED_H

#include "record/result.h"

#define DISCARD_REASONS(X) \
	X(DISCARD_REFUSAL, "refusal") \
	X(DISCARD_COMPILER_CRASH, "compiler-crash") \
	X(DISCARD_COMPILER_HANG, "compiler-hang") \
	X(DISCARD_SPILL, "spill") \
	X(DISCARD_MISCOMPILE, "miscompile") \
	X(DISCARD_WRONG_EVERYWHERE, "wrong-everywhere") \
	X(DISCARD_NOT_REBUILT, "not-rebuilt") \
	X(DISCARD_UNEXPLAINED, "unexplained")

enum discard_reason { DISCARD_NONE, DISCARD_REASONS(AS_VALUE) DISCARD_REASON_COUNT };

/* The programs that were discarded for one reason. */
struct discards {
	enum discard_reason reason;
	uint64_t count;
	LIST_OF(uint64_t) seeds; /* of the first few */
};

/* The first program whose wrong answer was the card's. */
struct failed_program {
	uint64_t seed; /* a run with this seed begins with it */
	char *ptx;
};

struct generated {
	uint64_t run; /* these were not discarded */
	uint64_t checked_by_cpu;
	uint64_t discarded;
	LIST_OF(struct discards) discards;
	struct failed_program *failed;
};

extern const char *const discard_reason_names[DISCARD_REASON_COUNT];
extern const struct schema discards_schema, failed_program_schema, generated_schema;

/* Whether it stands for a wrong answer that was not shown to be the compiler's. */
static inline bool discard_may_be_cards(enum discard_reason reason)
{
	return reason == DISCARD_WRONG_EVERYWHERE || reason == DISCARD_NOT_REBUILT ||
	       reason == DISCARD_UNEXPLAINED;
}

void generated_discard(struct generated *generated, enum discard_reason reason, uint64_t seed);

/* Such as "2 miscompile, 1 spill"; NULL if there are none. The caller frees it. */
char *discards_text(const struct generated *generated);

#endif
