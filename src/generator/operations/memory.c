/*
 * Loads, stores and atomics for random test programs, each with its CPU result. A thread uses only
 * its own 8-byte cell, except between barriers: there it may read another's, or join a reduction.
 */
#include "generator/edges.h"
#include "generator/operation.h"

static const char *const spaces[] = {"shared", "global", "local", NULL};
static const char *const common_spaces[] = {"shared", "global", NULL};

static const char *const logic[] = {"and", "or", "xor", "exch", NULL};
static const char *const commuting_logic[] = {"and", "or", "xor", NULL};
static const char *const extremes[] = {"min", "max", NULL};
static const char *const counting[] = {"inc", "dec", NULL};

static struct memory_cell *own_cell(const struct evaluation *in)
{
	return &in->cells[in->extra][in->thread];
}

static uint64_t read_cell(struct evaluation *in, const struct memory_cell *cell, uint64_t offset)
{
	in->unspecified |= (cell->unspecified_bits >> 8 * offset & type_mask(in->type)) != 0;
	return type_extend(in->type, cell->bits >> 8 * offset);
}

static void write_cell(const struct evaluation *in, struct memory_cell *cell, uint64_t offset,
		       uint64_t value)
{
	const uint64_t mask = type_mask(in->type) << 8 * offset;

	cell->bits = (cell->bits & ~mask) | (value << 8 * offset & mask);
	cell->unspecified_bits =
		in->unspecified ? cell->unspecified_bits | mask : cell->unspecified_bits & ~mask;
}

FORMULA(load, read_cell(in, own_cell(in), in->a))
FORMULA(load_from_peer, read_cell(in, &in->cells[in->extra][in->thread ^ in->b], in->a))

static uint64_t store(struct evaluation *in)
{
	write_cell(in, own_cell(in), in->b, in->a);
	return 0;
}

static uint64_t read_constant(const struct evaluation *in, uint64_t offset)
{
	return type_extend(in->type, constant_word((unsigned int)offset / 8) >> offset % 8 * 8);
}

FORMULA(load_constant, read_constant(in, in->a))

static uint64_t load_constant_by_thread(struct evaluation *in)
{
	return read_constant(in, in->a + in->thread % (CONSTANT_WORDS / 2) * sizeof(uint64_t));
}

/* An atomic has its value, its offset, and then what else it needs. */
typedef uint64_t combiner(const struct evaluation *in, uint64_t old);

static uint64_t sum(const struct evaluation *in, uint64_t old)
{
	return old + in->a;
}

static uint64_t extreme(const struct evaluation *in, uint64_t old)
{
	return is_less(in->type, old, in->a) == (in->mode == 0) ? old : in->a;
}

static uint64_t logical(const struct evaluation *in, uint64_t old)
{
	const uint64_t results[] = {old & in->a, old | in->a, old ^ in->a, in->a};

	return results[in->mode];
}

static uint64_t counted(const struct evaluation *in, uint64_t old)
{
	if (in->mode == 0)
		return old >= in->a ? 0 : old + 1;
	return old == 0 || old > in->a ? in->a : old - 1;
}

static uint64_t swapped(const struct evaluation *in, uint64_t old)
{
	return old == in->a ? in->c : old;
}

static uint64_t update(struct evaluation *in, struct memory_cell *cell, combiner *combine)
{
	const uint64_t old = read_cell(in, cell, in->b);

	write_cell(in, cell, in->b, combine(in, old));
	return old;
}

static struct memory_cell *leader_cell(const struct evaluation *in)
{
	return &in->cells[in->extra][in->thread & in->c];
}

FORMULA(atomic_add, update(in, own_cell(in), sum))
FORMULA(atomic_extreme, update(in, own_cell(in), extreme))
FORMULA(atomic_logic, update(in, own_cell(in), logical))
FORMULA(atomic_count, update(in, own_cell(in), counted))
FORMULA(atomic_swap, update(in, own_cell(in), swapped))
FORMULA(reduce_add, update(in, leader_cell(in), sum))
FORMULA(reduce_extreme, update(in, leader_cell(in), extreme))
FORMULA(reduce_logic, update(in, leader_cell(in), logical))

enum {
	STORED = INTEGERS_8 | INTEGERS | FLOATS,
	ADDED = INTEGERS_32 | ONLY(U64),
	UPDATES = OP_LOADS | OP_STORES,
	REDUCES = UPDATES | OP_BARRIER,
};

#define PEER_ADDRESS "mad.wide.u32 %peer_cell, %peer, 8, %X_cells"
#define LEADER_ADDRESS "and.b32 %peer, %thread, $3\n" PEER_ADDRESS

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation memory_operations[] = {
	{"ld.const.T", "Tc", load_constant, STORED, 30, OP_CONSTANT, FEATURE_CONSTANT,
	 .ptx = "ld.const.T $0, [constants+$1]"},
	{"ld.const.indexed.T", "Tc", load_constant_by_thread, STORED, 8, OP_CONSTANT,
	 FEATURE_CONSTANT, .ptx = "ld.const.T $0, [%constant+$1]"},

	{"st.X.T", "-To", store, STORED, 30, OP_STORES | OP_BIT_CAST | OP_TRUNCATES, FEATURE_MEMORY,
	 .extras = spaces, "st.X.T [%X_cell+$2], $1"},
	{"ld.X.T", "To", load, STORED, 12, OP_LOADS, FEATURE_MEMORY,
	 .extras = spaces, "ld.X.T $0, [%X_cell+$1]"},
	{"ld.wide.X.T", "Wo", load, INTEGERS_16 | INTEGERS_32, 4, OP_LOADS, FEATURE_MEMORY,
	 .extras = spaces, "ld.X.T $0, [%X_cell+$1]"},
	{"ld.peer.X.T", "Tok", load_from_peer, STORED, 8, OP_LOADS | OP_BARRIER, FEATURE_MEMORY,
	 .extras = common_spaces, "ld.X.T $0, [%peer_cell+$1]",
	 "xor.b32 %peer, %thread, $2\n" PEER_ADDRESS},

	{"atom.X.add.T", "TTo", atomic_add, ADDED, 6, UPDATES, FEATURE_ATOMICS,
	 .extras = common_spaces, "atom.X.add.T $0, [%X_cell+$2], $1"},
	{"atom.X.M.T", "TTo", atomic_extreme, INTEGERS_32_64, 6, UPDATES, FEATURE_ATOMICS,
	 .modes = extremes, common_spaces, "atom.X.M.T $0, [%X_cell+$2], $1"},
	{"atom.X.M.T", "TTo", atomic_logic, BITS_32_64, 6, UPDATES, FEATURE_ATOMICS,
	 .modes = logic, common_spaces, "atom.X.M.T $0, [%X_cell+$2], $1"},
	{"atom.X.M.T", "TTo", atomic_count, ONLY(U32), 5, UPDATES, FEATURE_ATOMICS,
	 .modes = counting, common_spaces, "atom.X.M.T $0, [%X_cell+$2], $1"},
	{"atom.X.cas.T", "TToT", atomic_swap, BITS_32_64, 4, UPDATES, FEATURE_ATOMICS,
	 .extras = common_spaces, "atom.X.cas.T $0, [%X_cell+$2], $1, $3"},
	{"red.X.add.T", "-Tok", reduce_add, ADDED, 6, REDUCES, FEATURE_ATOMICS,
	 .extras = common_spaces, "red.X.add.T [%peer_cell+$2], $1", LEADER_ADDRESS},
	{"red.X.M.T", "-Tok", reduce_extreme, INTEGERS_32_64, 4, REDUCES, FEATURE_ATOMICS,
	 .modes = extremes, common_spaces, "red.X.M.T [%peer_cell+$2], $1", LEADER_ADDRESS},
	{"red.X.M.T", "-Tok", reduce_logic, BITS_32_64, 4, REDUCES, FEATURE_ATOMICS,
	 .modes = commuting_logic, common_spaces, "red.X.M.T [%peer_cell+$2], $1", LEADER_ADDRESS},
	{0},
};
/* clang-format on */
