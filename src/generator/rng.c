/* Picks the operations and immediates of a random test program, by the weights in their tables. */
#include "generator/rng.h"

#include <string.h>

#include "generator/edges.h"
#include "reference/pattern.h"

unsigned int pick(struct rng *rng, unsigned int count)
{
	return (unsigned int)((random_next(&rng->state) >> 32) * count >> 32);
}

bool chance(struct rng *rng, unsigned int percent)
{
	return pick(rng, 100) < percent;
}

static bool is_allowed(const struct opcode *code, unsigned int features)
{
	return opcode_is_legal(code) && !(opcode_features(code) & ~features);
}

/* A row that has no types takes TYPE_NONE. */
static unsigned int choices(unsigned int types)
{
	return types ? types : 1U << TYPE_NONE;
}

static enum scalar first_type(unsigned int types)
{
	return (enum scalar)__builtin_ctz(types);
}

/* No choice of modifier needs a feature, so only the types are tried. */
static bool row_is_allowed(const struct rng *rng, const struct operation *row,
			   unsigned int features)
{
	if (row->features & ~features || row->set > rng->set)
		return false;
	for (unsigned int types = choices(row->types); types; types &= types - 1)
		for (unsigned int others = choices(row->other_types); others; others &= others - 1)
			if (is_allowed(&(struct opcode){row, first_type(types), first_type(others)},
				       features))
				return true;
	return false;
}

/* Small floats and pairs share their registers, so the bank alone would not keep a chain on one. */
static enum scalar pick_type(struct rng *rng, unsigned int types)
{
	if (!types)
		return TYPE_NONE;
	if (type_is_packed(rng->last_type) && types >> rng->last_type & 1 && chance(rng, 70))
		return rng->last_type;
	for (unsigned int skip = pick(rng, (unsigned int)count_bits(types)); skip; skip--)
		types &= types - 1;
	return first_type(types);
}

/* The first of a list is the plainest. */
static uint8_t pick_modifier(struct rng *rng, const char *const *modifiers, unsigned int plain)
{
	return chance(rng, plain) ? 0 : (uint8_t)pick(rng, modifier_count(modifiers));
}

static bool reads_bank(const struct opcode *code, enum bank bank)
{
	for (unsigned int i = 0; i < source_count(code); i++)
		if (!source_is_literal(code, i) && scalar_types[source_type(code, i)].bank == bank)
			return true;
	return false;
}

static struct opcode pick_variant(struct rng *rng, const struct operation *row,
				  unsigned int features, enum bank bank)
{
	struct opcode code = {row};

	for (int try = 0; try < 3 && (try == 0 || !reads_bank(&code, bank)); try++) {
		do {
			code.type = pick_type(rng, row->types);
			code.other_type = pick_type(rng, row->other_types);
		} while (!is_allowed(&code, features));
	}
	code.mode = pick_modifier(rng, row->modes, 20);
	code.extra = pick_modifier(rng, row->extras, 40);
	return code;
}

static const struct operation *pick_row(struct rng *rng)
{
	unsigned int rest = pick(rng, rng->total_weight);
	unsigned int i = 0;

	for (; rest >= rng->rows[i]->weight; i++)
		rest -= rng->rows[i]->weight;
	return rng->rows[i];
}

static unsigned int pick_features(struct rng *rng)
{
	const unsigned int share = 15 + 10 * pick(rng, 5);
	unsigned int features = 0;

	for (unsigned int feature = 1; feature < FEATURES_ALL; feature *= 2)
		if (chance(rng, feature & (FEATURE_PREDICATES | FEATURE_CONVERSIONS) ? 60 : share))
			features |= feature;
	/* Real code takes pairs apart, and converts small floats to FP32 and back. */
	if (features & (FEATURE_FP16 | FEATURE_BF16 | FEATURE_PACKED) && chance(rng, 40))
		features |= FEATURE_PAIRING;
	if (features & (FEATURE_FP16 | FEATURE_BF16) && chance(rng, 30))
		features |= FEATURE_FP32 | FEATURE_CONVERSIONS;
	return features;
}

void rng_init(struct rng *rng, uint64_t seed, unsigned int features, enum instruction_set set)
{
	*rng = (struct rng){scramble(seed), .set = set};
	rng->features = pick_features(rng) & features;
	for (const struct operation *row = operation_after(NULL); row; row = operation_after(row)) {
		if (row_is_allowed(rng, row, rng->features) && rng->row_count < MOST_ROWS) {
			rng->rows[rng->row_count++] = row;
			rng->total_weight += row->weight;
		}
	}
	rng->favourite_count = 2 + pick(rng, MOST_FAVOURITES - 1);
	for (unsigned int i = 0; i < rng->favourite_count; i++)
		rng->favourites[i] = pick_variant(rng, pick_row(rng), rng->features, BANK_COUNT);
}

static bool continues_chain(const struct rng *rng, const struct opcode *code, enum bank bank)
{
	if (bank == scalar_types[rng->last_type].bank && type_is_packed(rng->last_type))
		return source_type(code, 0) == rng->last_type;
	return reads_bank(code, bank);
}

struct opcode pick_opcode(struct rng *rng, enum bank bank)
{
	struct opcode code = {0};

	for (int try = 0; try < 3 && (try == 0 || !continues_chain(rng, &code, bank)); try++) {
		code = rng->favourites[pick(rng, rng->favourite_count)];
		if (chance(rng, 40))
			code = pick_variant(rng, pick_row(rng), rng->features, bank);
		else if (chance(rng, 40))
			code = pick_variant(rng, code.row, rng->features, bank);
	}
	return code;
}

struct opcode pick_flagged(struct rng *rng, unsigned int wanted, unsigned int unwanted,
			   enum bank bank)
{
	const struct operation *chosen = NULL;
	unsigned int total = 0;

	for (const struct operation *row = operation_after(NULL); row; row = operation_after(row)) {
		if ((row->flags & (wanted | unwanted)) != wanted ||
		    !row_is_allowed(rng, row, rng->features | row->features))
			continue;
		total += row->weight + 1;
		if (pick(rng, total) <= row->weight)
			chosen = row;
	}
	return pick_variant(rng, chosen, rng->features | (chosen ? chosen->features : 0), bank);
}

struct opcode pick_comparison(struct rng *rng, enum bank bank)
{
	const struct operation *row = comparison_operations;

	while (strcmp(row->shape, "PUU") != 0 ||
	       ((row->other_types & FLOATS) != 0) != type_is_float(register_banks[bank].type))
		row++;
	return pick_variant(rng, row, rng->features | FEATURE_PREDICATES, bank);
}

static uint64_t pick_count(struct rng *rng, unsigned int bits)
{
	if (chance(rng, 40))
		return pick(rng, bits);
	if (chance(rng, 30))
		return pick(rng, 4);

	const unsigned int boundary = 8 * (1 + pick(rng, bits / 8));

	return chance(rng, 60) ? boundary : boundary + pick(rng, 3) - 1;
}

static uint64_t pick_data(struct rng *rng, enum scalar type)
{
	if (type_is_real(type) || chance(rng, 80))
		rng->last_immediate = edge_value(type, random_next(&rng->state));
	else if (chance(rng, 30))
		rng->last_immediate = ~rng->last_immediate + pick(rng, 2);
	return rng->last_immediate & type_mask(type);
}

static uint64_t pick_any_immediate(struct rng *rng, const struct opcode *code, unsigned int source)
{
	const unsigned int bits = code->type ? type_bits(code->type) : 32;

	switch (code->row->shape[source + 1]) {
	case 'N':
	case 'B':
		return chance(rng, 95) ? pick_count(rng, bits) : pick_data(rng, TYPE_U32);
	case 'Y':
		return chance(rng, 50) ? pick(rng, 0x10000) & 0x7777 : pick(rng, 0x10000);
	case 'g': {
		const unsigned int segments = 0x1e0U >> pick(rng, 4) & 0x1f;

		return segments << 8 | (chance(rng, 70) ? PROGRAM_WARP - 1 : 0);
	}
	case 'o':
	case 'v':
		return chance(rng, 50) ? 0 : pick(rng, CELL_BYTES);
	case 'r':
		return pick(rng, chance(rng, 70) ? 5 : MOST_TRIPS + 1);
	case 'k':
		return chance(rng, 20) ? 0 : pick(rng, PROGRAM_THREADS);
	case 'l':
	case 'c':
		return pick(rng, 256);
	default:
		return pick_data(rng, source_type(code, source));
	}
}

uint64_t pick_immediate(struct rng *rng, const struct opcode *code, unsigned int source)
{
	uint64_t value;

	do
		value = pick_any_immediate(rng, code, source);
	while (!immediate_fits(code, source, value));
	return value;
}
