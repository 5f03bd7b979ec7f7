/* The table of operations. To add one, write a row and, if none fits, its function. */
#ifndef GENERATOR_OPERATION_H
#define GENERATOR_OPERATION_H

#include "base/list.h"
#include "generator/features.h"
#include "generator/instruction.h"
#include "generator/target.h"

enum { CELL_BYTES = 8, OPCODE_BYTES = 64, MOST_TRIPS = 8 };

/* Each thread owns one cell, zero at first, in each of these. */
enum cell_space { CELLS_SHARED, CELLS_GLOBAL, CELLS_LOCAL, CELL_SPACES };

struct memory_cell {
	uint64_t bits;
	uint64_t unspecified_bits;
};

/* One instruction in one thread. Sources are extended to 64 bits as their types say. */
struct evaluation {
	uint64_t a, b, c, d;
	enum scalar type, other_type;
	unsigned int mode, extra;
	unsigned int thread;
	uint64_t trip; /* of the innermost loop, from 0 */
	bool carry;
	bool unspecified;		      /* set if a source is unspecified, or by the row */
	uint64_t (*sources)[PROGRAM_THREADS]; /* of all threads */
	struct memory_cell (*cells)[PROGRAM_THREADS];
};

enum operation_flag {
	OP_IF = 1 << 0,
	OP_ELSE = 1 << 1,
	OP_LOOP = 1 << 2,
	OP_BREAK = 1 << 3,
	OP_END = 1 << 4,
	OP_IN_LOOP = 1 << 5,
	OP_CARRY_IN = 1 << 6,
	OP_CARRY_OUT = 1 << 7,
	OP_BORROWS = 1 << 8,
	OP_WARP = 1 << 9,     /* reads other lanes: all must be there */
	OP_BARRIER = 1 << 10, /* stands between two barriers, and reaches the cell of a %peer */
	OP_LOADS = 1 << 11,   /* from a cell, whose space is the extra */
	OP_STORES = 1 << 12,
	OP_CONSTANT = 1 << 13,
	OP_NARROWS = 1 << 14,  /* only for pairs of types whose values may not fit */
	OP_BIT_CAST = 1 << 15, /* shows the bits of its first source, and so those of a NaN */
	/*
	 * PTX lets a 16-bit register keep the bits that overflowed it. OP_LOW_BITS passes them on.
	 * OP_TRUNCATES drops them if it stores or makes at most 16 bits; the PTX ISA promises no
	 * more.
	 */
	OP_LOW_BITS = 1 << 16,
	OP_TRUNCATES = 1 << 17,
	OP_NO_IMMEDIATES = 1 << 18, /* PTX takes none here, so they are first moved to registers */
	OP_PACKS = 1 << 19,
	OP_UNPACKS = 1 << 20,
	OP_FLOW = OP_IF | OP_ELSE | OP_LOOP | OP_BREAK | OP_END,
};

/* The modes of a loop: whether the compiler knows its trips, and whether all threads agree. */
enum loop_kind { LOOP_FIXED, LOOP_UNIFORM, LOOP_DIVERGENT };

/*
 * The name has the blanks T (the type), U (the other type), M (the mode) and X (the extra).
 *
 * The shape has a letter for the result, or '-', and one for each source:
 *	T U	of that type		W	twice as wide as T	P	a predicate
 *	I	32 bits			N	a shift count		B	a bit position
 *	Y	a byte selector
 * and these, which are literals:
 *	l	a truth table		o	an offset in a cell	c	a .const offset
 *	k	a thread number mask	g	a shuffle's segments	r	a trip count
 *	v	an offset in a cell, for a vector of two
 */
struct operation {
	const char *name;
	const char *shape;
	uint64_t (*evaluate)(struct evaluation *in);
	unsigned int types; /* a bit for each */
	unsigned int weight;
	unsigned int flags;
	unsigned int features; /* needed besides those that its types need */
	unsigned int other_types;
	const char *const *modes; /* NULL ends these lists */
	const char *const *extras;
	/* If it is more than the name and the operands: $0 is the result, $1 the first source. */
	const char *ptx;   /* a guard covers each line */
	const char *setup; /* lines before it, which no guard covers */
	enum instruction_set set;
};

#define ONLY(type) (1U << TYPE_##type)

enum type_set {
	BITS_32_64 = ONLY(B32) | ONLY(B64),
	BITS = ONLY(B16) | BITS_32_64,
	INTEGERS_8 = ONLY(U8) | ONLY(S8),
	INTEGERS_16 = ONLY(U16) | ONLY(S16),
	INTEGERS_32 = ONLY(U32) | ONLY(S32),
	INTEGERS_32_64 = INTEGERS_32 | ONLY(U64) | ONLY(S64),
	INTEGERS = INTEGERS_16 | INTEGERS_32_64,
	SIGNED = ONLY(S16) | ONLY(S32) | ONLY(S64),
	FLOATS = ONLY(F32) | ONLY(F64),
};

/* Each table ends with a row that has no name. */
extern const struct operation integer_operations[], bit_operations[], comparison_operations[],
	float_operations[], half_operations[], small_conversion_operations[], packed_operations[],
	memory_operations[], warp_operations[], flow_operations[];

/* Modes of a row that fills a vector of spare registers, and keeps one of them as its result. */
extern const char *const two_elements[];
extern const char *const four_elements[];
#define FOUR_ELEMENTS(type) "{%x_" type ", %y_" type ", %z_" type ", %w_" type "}"

/* Iterates over all the tables: NULL gives the first row, and the last gives NULL. */
const struct operation *operation_after(const struct operation *row);

/* Steps to the next legal variant of code->row. Start from all zeros, which may be illegal. */
bool opcode_next(struct opcode *code);
bool opcode_is_legal(const struct opcode *code);
unsigned int modifier_count(const char *const *modifiers);

unsigned int opcode_features(const struct opcode *code);

/* Fills the blanks of the name, or of a word of the row's PTX. */
void opcode_fill(const struct opcode *code, const char *word, size_t length,
		 char spelling[OPCODE_BYTES]);
void opcode_spell(const struct opcode *code, char spelling[OPCODE_BYTES]);
bool opcode_find(const char *spelling, struct opcode *code);

/* The name without its blanks, such as "mul.hi". */
void operation_stem(const struct operation *row, char stem[OPCODE_BYTES]);

/* TYPE_NONE if there is no such operand. */
enum scalar result_type(const struct opcode *code);
enum scalar source_type(const struct opcode *code, unsigned int source);
unsigned int source_count(const struct opcode *code);
bool source_is_literal(const struct opcode *code, unsigned int source);
bool immediate_fits(const struct opcode *code, unsigned int source, uint64_t value);

static inline bool instruction_is(const struct instruction *instruction, unsigned int flags)
{
	return instruction->code.row->flags & flags;
}

/* Defines a row's function whose result is one expression of `in`. */
#define FORMULA(name, expression) \
	static uint64_t name(struct evaluation *in) \
	{ \
		return expression; \
	}

static inline uint64_t unspecified(struct evaluation *in)
{
	in->unspecified = true;
	return 0;
}

/* What a lane of this thread's warp has as that source. */
static inline uint64_t warp_source(const struct evaluation *in, unsigned int source,
				   unsigned int lane)
{
	return in->sources[source][in->thread - in->thread % PROGRAM_WARP + lane];
}

static inline bool is_less(enum scalar type, uint64_t a, uint64_t b)
{
	return scalar_types[type].is_signed ? (int64_t)a < (int64_t)b : a < b;
}

#endif
