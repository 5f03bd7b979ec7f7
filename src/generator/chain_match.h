/* Helpers for the tables of known families. A link is one instruction of a family's chain. */
#ifndef GENERATOR_CHAIN_MATCH_H
#define GENERATOR_CHAIN_MATCH_H

#include "generator/evaluate.h"
#include "generator/operation.h"

enum { VIA_GUARD = PROGRAM_MOST_SOURCES, VIA_CARRY };

struct chain_link {
	const struct instruction *instruction;
	unsigned int via;		/* the source by which it reads the link before */
	struct traced_instruction seen; /* its latest values; not set for fits() */
};

/* Instructions that match a family's chain. */
struct chain_match {
	const struct program *program;
	struct chain_link links[MOST_LINKS];
	const struct chain_link *last;
	unsigned int alternative; /* which of the family's mistakes is asked for */
	uint64_t actual;
	/* The wrong thread's right values, by instruction. NULL in a user's kernel. */
	const struct traced_instruction *trace;
};

/* The link's result with one source changed. Not for memory, warps or carries. */
uint64_t link_with(const struct chain_link *link, unsigned int source, uint64_t value);

/* The same, as if the link had another opcode. */
uint64_t link_as(const struct chain_link *link, struct opcode code, unsigned int source,
		 uint64_t value);

/* Its result if the link before had given this value, which it may read by several sources. */
uint64_t link_reading(const struct chain_link *link, uint64_t value);

/* The last link's result if the first link had given `first_result`. */
uint64_t chain_with(const struct chain_match *match, uint64_t first_result);

/* False for a link without an instruction. */
bool link_is(const struct chain_link *link, const char *patterns);

/* Whether any of its instructions is such a link. */
bool program_has_link(const struct program *program, const char *patterns);

/* Whether such an instruction, anywhere in the program, reads the link's register. */
bool link_is_read_by(const struct chain_match *match, const struct chain_link *link,
		     const char *patterns);

/* The nearest instruction before the link that writes this source. Its instruction may be NULL. */
struct chain_link link_producer(const struct chain_match *match, const struct chain_link *link,
				unsigned int source);

static inline bool same_operand(struct operand a, struct operand b)
{
	return a.is_register == b.is_register && a.value == b.value;
}

/* Whether the program compares the register with a constant, and so may know its value. */
bool is_tested(const struct program *program, struct operand operand);

static inline bool link_has_immediate(const struct chain_link *link, unsigned int source)
{
	return !link->instruction->sources[source].is_register;
}

/* Whether either of its first two sources is an immediate. */
static inline bool link_has_constant(const struct chain_link *link)
{
	return link_has_immediate(link, 0) || link_has_immediate(link, 1);
}

/* Whether the last link has such an immediate. */
bool compares_with_constant(const struct chain_match *match);

/* Of its first two sources, one reads the link before, and the other's bits in the mask are these.
 */
bool link_meets_constant(const struct chain_link *link, uint64_t mask, uint64_t bits);

/* Whether it reads no register, memory, carry or other lane, so that the compiler may know it. */
bool link_is_constant(const struct chain_link *link);

/* Whether the source is an immediate, or the result of such a link. */
bool link_source_is_constant(const struct chain_match *match, const struct chain_link *link,
			     unsigned int source);

bool ends_in_loop(const struct chain_match *match);

/* The mistake of a comparison that gives the opposite. */
uint64_t inverted(const struct chain_match *match);

/* The mistake of a min or max that always gives the source which is not of the chain. */
uint64_t other_source(const struct chain_match *match);

/* The mistake of an instruction that leaves its register as it was. */
uint64_t not_written(const struct chain_match *match);

/* The mistake of a comparison or conversion that takes its 32-bit sources for signed. */
uint64_t read_as_signed(const struct chain_match *match);

/*
 * The mistake of a bug whose value cannot be predicted. It explains any value, so it applies only
 * to programs that have little besides the chain.
 */
uint64_t any_value(const struct chain_match *match);

#define OPTIONAL "| "

/* Each of these takes a half of a pair. */
#define LOW_HALF_MOVES "unpack.lo.b16 cvt.[su]16.[su]32"
#define HALF_MOVES LOW_HALF_MOVES " unpack.hi.b16"

/* The compiler makes an fma of each of these. */
#define BF16_ARITHMETIC "fma.*bf16* mul.*bf16* add.*bf16* sub.*bf16* neg.bf16* abs.bf16*"

#define ON_PAIRS "add.*x2 sub.*x2 mul.*x2 fma.*x2 m[ia][nx].*x2 set.*x2"
#define SHIFTS_16 "sh[lr].?16"

/* The compiler makes a negation of each of these, given the right operands. */
#define NEGATIONS "neg.s32 sub.[su]32 cnot.b32 m??.lo.[su]32"
#define NEGATIONS_64 "neg.s64 sub.[su]64"

#endif
