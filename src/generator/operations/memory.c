/*
 * Loads, stores and atomics for random test programs, each with its CPU result. A thread uses only
 * its own 8-byte cell, except between barriers: there it may read another's, or join a reduction.
 */
#include "generator/edges.h"
#include "generator/operation.h"

static const char *const spaces[] = {"shared", "global", "local", NULL};
static const char *const common_spaces[] = {"shared", "global", NULL};
static const char *const shared_space[] = {"shared", NULL};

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

/* The register is wider than the type, or narrower than the usual one for a byte. */
FORMULA(load_to_other, load(in) & type_mask(in->other_type))

static uint64_t element_offset(const struct evaluation *in, unsigned int element)
{
	return element * type_bits(in->type) / 8;
}

/* A vector of four has no offset, which is then zero. */
FORMULA(load_element, read_cell(in, own_cell(in), in->a + element_offset(in, in->mode)))

static uint64_t load_swapped(struct evaluation *in)
{
	const uint64_t first = read_cell(in, own_cell(in), in->a);

	return first << type_bits(in->type) |
	       read_cell(in, own_cell(in), in->a + element_offset(in, 1));
}

/* Sixteen bytes are the cells of an even thread and the next. */
static uint64_t load_from_two_peers(struct evaluation *in)
{
	const uint64_t offset = element_offset(in, in->mode);

	return read_cell(
		in,
		&in->cells[in->extra][((in->thread ^ in->a) & ~UINT64_C(1)) + offset / CELL_BYTES],
		offset % CELL_BYTES);
}

static uint64_t store_vector(struct evaluation *in, unsigned int count, uint64_t offset)
{
	const uint64_t values[] = {in->a, in->b, in->c, in->d};

	for (unsigned int i = 0; i < count; i++)
		write_cell(in, own_cell(in), offset + element_offset(in, i), values[i]);
	return 0;
}

FORMULA(store_two, store_vector(in, 2, in->c))
FORMULA(store_four, store_vector(in, 4, 0))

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
	IN_32_BITS = INTEGERS_8 | ONLY(B32) | ONLY(F32),
	STORES_BITS = OP_STORES | OP_TRUNCATES,
	UPDATES = OP_LOADS | OP_STORES,
	REDUCES = UPDATES | OP_BARRIER,
};

#define PEER_ADDRESS "mad.wide.u32 %peer_cell, %peer, 8, %X_cells"
#define KEEP_ELEMENT(type) "\nmov." type " $0, %M_" type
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

	{"ld.into.U.X.T", "Uo", load_to_other, INTEGERS_8, 5, OP_LOADS, FEATURE_MEMORY,
	 ONLY(B16) | ONLY(B64), .extras = spaces, "ld.X.T $0, [%X_cell+$1]"},
	{"st.from.U.X.T", "-Uo", store, ONLY(U8), 4, STORES_BITS, FEATURE_MEMORY,
	 ONLY(B16) | ONLY(B64), .extras = spaces, "st.X.T [%X_cell+$2], $1"},
	{"st.from.U.X.T", "-Uo", store, ONLY(U16), 4, STORES_BITS, FEATURE_MEMORY, BITS_32_64,
	 .extras = spaces, "st.X.T [%X_cell+$2], $1"},
	{"st.X.v2.T", "-TTv", store_two, ONLY(U8) | ONLY(B16) | ONLY(B32), 10,
	 STORES_BITS | OP_NO_IMMEDIATES, FEATURE_MEMORY,
	 .extras = spaces, "st.X.v2.T [%X_cell+$3], {$1, $2}"},
	{"st.X.v4.T", "-TTTT", store_four, ONLY(U8) | ONLY(B16), 6,
	 STORES_BITS | OP_NO_IMMEDIATES, FEATURE_MEMORY,
	 .extras = spaces, "st.X.v4.T [%X_cell], {$1, $2, $3, $4}"},
	{"ld.X.v2.M.T", "Tv", load_element, IN_32_BITS, 4, OP_LOADS, FEATURE_MEMORY, 0, two_elements,
	 spaces, "ld.X.v2.T {%x_b32, %y_b32}, [%X_cell+$1]" KEEP_ELEMENT("b32")},
	{"ld.X.v2.M.T", "Tv", load_element, INTEGERS_16, 3, OP_LOADS, FEATURE_MEMORY, 0, two_elements,
	 spaces, "ld.X.v2.T {%x_b16, %y_b16}, [%X_cell+$1]" KEEP_ELEMENT("b16")},
	{"ld.X.v4.M.T", "T", load_element, INTEGERS_8, 3, OP_LOADS, FEATURE_MEMORY, 0, four_elements,
	 spaces, "ld.X.v4.T " FOUR_ELEMENTS("b32") ", [%X_cell]" KEEP_ELEMENT("b32")},
	{"ld.X.v4.M.T", "T", load_element, INTEGERS_16, 3, OP_LOADS, FEATURE_MEMORY, 0, four_elements,
	 spaces, "ld.X.v4.T " FOUR_ELEMENTS("b16") ", [%X_cell]" KEEP_ELEMENT("b16")},
	{"ld.X.v2.swapped.T", "Wv", load_swapped, ONLY(B16) | ONLY(B32), 4, OP_LOADS, FEATURE_MEMORY,
	 .extras = spaces, "ld.X.v2.T {%x_T, %y_T}, [%X_cell+$1]\nmov.W $0, {%y_T, %x_T}"},
	{"ld.peers.X.v4.M.T", "Tk", load_from_two_peers, ONLY(B32) | ONLY(F32), 3,
	 OP_LOADS | OP_BARRIER, FEATURE_MEMORY, 0, four_elements, shared_space,
	 "ld.X.v4.T " FOUR_ELEMENTS("b32") ", [%peer_cell]" KEEP_ELEMENT("b32"),
	 "xor.b32 %peer, %thread, $1\nshr.u32 %peer, %peer, 1\n"
	 "mad.wide.u32 %peer_cell, %peer, 16, %X_cells"},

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
