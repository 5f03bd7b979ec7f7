/* One decoded instruction of PTX. */
#ifndef INTERPRETER_INSTRUCTION_H
#define INTERPRETER_INSTRUCTION_H

#include "interpreter/matrix.h"
#include "interpreter/modifier.h"

enum { LANES = 32, MAX_OUTPUTS = 8, MAX_INPUTS = 10 };

/* An operand is the number of a register, or of one of the kernel's constants with this bit set. */
#define PTX_CONSTANT UINT32_C(0x80000000)
#define NO_GUARD UINT32_MAX

struct ptx_warp;
struct ptx_instruction;
struct lane_exchange;

enum ptx_flow { FLOW_ONWARD, FLOW_BRANCH, FLOW_EXIT, FLOW_CALL };

/* What kind of work an instruction does. */
enum ptx_role {
	ROLE_MOVE,
	ROLE_ARITHMETIC,
	ROLE_EXCHANGE,
	ROLE_MEMORY,
	ROLE_CONTROL,
	ROLE_WARPGROUP
};

/* What sets an instruction apart. With the last three, lanes wait for each other. */
enum ptx_effect {
	EFFECT_NONE,
	EFFECT_SPECIAL, /* it reads a special register */
	EFFECT_FENCE,
	EFFECT_BULK_GROUP, /* it commits a bulk group, or has an input and waits for some */
	EFFECT_LACKING,	   /* it stops the run; `offset` is the number of the kernel's gap */
	EFFECT_BARRIER,
	EFFECT_WARP_SYNC, /* its last input is the mask of the lanes that take part */
	EFFECT_ALIGNED,	  /* all lanes of the warp take part */
};

/* clang-format off */
/* The `variant` of an instruction that reads a special register; its `offset` is the axis. */
enum ptx_special {
	SPECIAL_THREAD, SPECIAL_BLOCK_SIZE, SPECIAL_BLOCK, SPECIAL_GRID_SIZE,
	SPECIAL_CLUSTER, SPECIAL_CLUSTER_COUNT, SPECIAL_CLUSTER_BLOCK, SPECIAL_CLUSTER_SIZE,
	/* From here on, they have no axis. */
	SPECIAL_LANE, SPECIAL_LANES_BELOW, SPECIAL_LANES_UP_TO, SPECIAL_LANE_ITSELF,
	SPECIAL_LANES_FROM, SPECIAL_LANES_ABOVE, SPECIAL_DYNAMIC_SHARED, SPECIAL_ENVIRONMENT,
	SPECIAL_RANK, SPECIAL_RANK_COUNT, SPECIAL_IN_CLUSTER,
	/* From here on, the values depend on the card or on the moment. */
	SPECIAL_WARP, SPECIAL_WARP_COUNT, SPECIAL_SM, SPECIAL_SM_COUNT, SPECIAL_TOTAL_SHARED,
	SPECIAL_CLOCK, SPECIAL_TIMER,
};
/* clang-format on */

/*
 * One way to spell an instruction, and what it does. `operands` has a letter for each:
 *
 *   result  source
 *     d       s     of the instruction's type
 *     w       W     twice as wide
 *     n       u     32-bit integer
 *     N       Q     64-bit integer
 *     P       p     predicate
 *     D       S     of its type, or a vector of them, perhaps in wider registers
 *     e       E     the vector of parts that a mov splits or joins
 *     r       R     a vector of 32-bit registers, one for each matrix
 *             m     like s, or a special register or the address of a variable or function
 *             c     of the second type, perhaps in a wider register, or a special register
 *             t     of the second type
 *     o, O          n and P, with an optional |predicate
 *             x     s as other lanes read it
 *             i     a constant from 0 to 255
 *             k     the carry flag, which is not written out
 *             a, A  address; a second one, in global memory
 *             B, G  a bulk copy's address in shared memory; in global memory
 *             T     the address of a tensor map, with the coordinates of a box
 *             X     a texture object, with coordinates of the second type
 *             M     the address of the mbarrier that counts the bytes
 *             h, H  the mask of a .multicast, and the policy of a .L2::cache_hint; else nothing
 *             z     how many bytes to read, or a predicate that says to read none
 *             l     label
 *             f     fraction
 *
 * A question mark makes the operand after it optional.
 */
struct ptx_form {
	const char *name; /* in two tables, it goes on with dotted words: see decode.c */
	uint32_t types;	  /* from enum ptx_type_set */
	const char *operands;
	/* A pure function of each lane's sources, one of the sources of all lanes, or all else. */
	void (*compute)(uint64_t *restrict result, const uint64_t *const sources[],
			const struct ptx_instruction *in);
	void (*exchange)(struct lane_exchange *exchange);
	void (*execute)(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes);
	uint32_t source_types; /* of an opcode with two */
	/* The modifiers that must all be there, two sets with one of each, and those that may be.
	 */
	modifier_set needs, one_of, other_of, allows;
	struct ptx_since since;
	enum ptx_flow flow;
	enum ptx_effect effect;
};

/* A line of the program that the PTX was compiled from. Line 0 is unknown. */
struct ptx_source {
	uint32_t file, line;
};

struct ptx_instruction {
	const struct ptx_form *form;
	uint32_t number; /* in its kernel's code */
	uint32_t guard;
	modifier_set modifiers;
	struct ptx_type type, source_type;
	uint64_t variant; /* what a modifier stands for: see spelling.c */
	struct ptx_matrix
		*matrix; /* owned; the further registers of a matrix instruction, else NULL */
	enum ptx_role role;
	bool guard_negated;
	bool passes_argument; /* a load or store of a call's .param */
	bool too_new;	      /* for the module's .version or .target */
	uint32_t outputs[MAX_OUTPUTS], inputs[MAX_INPUTS];
	uint32_t output_count, input_count;
	uint32_t first_own_input; /* those before it are read from other lanes */
	uint32_t variable;	  /* that it names: its place in the kernel's list, from 1; or 0 */
	uint64_t result_mask;
	uint64_t offset, second_offset, barrier_offset; /* of its addresses */
	uint32_t target;
	/* Where lanes stand in the schedule on coming here, and on coming back; see order.c. */
	uint32_t rank, repeat_rank;

	/* In the module's text, from the guard to just past the semicolon. */
	uint32_t line;
	const char *start, *end;
	/* NULL for a step that the decoder added to carry out the statement at `start`. */
	const char *opcode;
	uint32_t opcode_length;
	/* `own_source` leaves inlined code for the nearest line in the kernel's own file. */
	struct ptx_source source, own_source;
};

/* Every form, for the tables 0, 1, ... until NULL. Each ends with a row that has no name. */
const struct ptx_form *ptx_form_table(size_t number, enum ptx_role *role);
/* The first form of that name, or NULL. */
const struct ptx_form *ptx_form_named(const char *name);

/* A copy, store or reduction that goes on by itself, until an mbarrier or a bulk group ends it. */
static inline bool is_bulk(const struct ptx_instruction *in)
{
	return in->modifiers & (MOD(COUNTS_BYTES) | MOD(BULK_GROUP));
}

/* Whether it uses shared memory through the async proxy. */
static inline bool is_asynchronous(const struct ptx_instruction *in)
{
	return is_bulk(in) || in->role == ROLE_WARPGROUP;
}

/* Whether it is an st.async or a red.async. */
static inline bool sends_registers(const struct ptx_instruction *in)
{
	return is_bulk(in) && *in->form->operands == 'a';
}

static inline bool tests_mbarrier(const struct ptx_instruction *in)
{
	return in->modifiers & (MOD(TEST_WAIT) | MOD(TRY_WAIT));
}

/* Whether it shows ordinary stores in shared memory to bulk copies and wgmma. */
static inline bool is_proxy_fence(const struct ptx_instruction *in)
{
	return (in->modifiers & (MOD(PROXY) | MOD(GLOBAL))) == MOD(PROXY) &&
	       in->form->effect != EFFECT_FENCE;
}

static inline bool is_cluster_barrier(const struct ptx_instruction *in)
{
	return in->form->effect == EFFECT_BARRIER && !in->input_count;
}

static inline bool waits_for_cluster(const struct ptx_instruction *in)
{
	return is_cluster_barrier(in) && in->form->allows & MOD(ACQUIRE);
}

/* One modifier, or 0 for a generic address. Of the two spaces of a copy, it is the shared one. */
static inline modifier_set space_of(const struct ptx_instruction *in)
{
	return in->modifiers & ANY_SHARED ? MOD(SHARED) : in->modifiers & SPACES;
}

static inline uint32_t vector_length(const struct ptx_instruction *in)
{
	if (!(in->modifiers & VECTORS))
		return 1;
	return in->modifiers & MOD(V2) ? 2 : in->modifiers & MOD(V4) ? 4 : 8;
}

#endif
