/* Makes inputs for random test programs that favour edge cases: 0, -1, powers of two, infinity. */
#include "generator/edges.h"

#include "base/list.h"
#include "reference/pattern.h"

static uint64_t tiny_integer(uint64_t random)
{
	return random % 8 - 3;
}

/* Next to a power of two at which some type, field or shift count ends. */
static uint64_t near_a_limit(unsigned int bits, uint64_t random)
{
	static const unsigned int powers[] = {3, 4, 5, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 63};
	const unsigned int power = powers[(random >> 8) % ARRAY_LENGTH(powers)];

	return (UINT64_C(1) << (power < bits ? power : bits - 1)) + random % 3 - 1;
}

static uint64_t edge_bytes(uint64_t random)
{
	static const uint64_t bytes[] = {0, 0, 0xff, 0xff, 0x80, 0x7f, 1, 0xaa};
	uint64_t word = 0;

	for (int i = 0; i < 8; i++, random >>= 3)
		word = word << 8 | bytes[random % ARRAY_LENGTH(bytes)];
	return word;
}

static uint64_t edge_integer(unsigned int bits, uint64_t kind, uint64_t random)
{
	const uint64_t position = (random >> 8) % bits;

	switch (kind % 12) {
	case 0:
	case 1:
		return tiny_integer(random);
	case 2:
		return random % 3 - 1;
	case 3:
		return random % (bits + 2);
	case 4:
		return near_a_limit(bits, random);
	case 5:
		return 0 - near_a_limit(bits, random);
	case 6:
		return (UINT64_C(1) << (bits - 1)) - random % 2;
	case 7:
		return (UINT64_C(1) << position) - random % 2;
	case 8:
		return low_bits(1 + random % bits) << position;
	case 9:
		return edge_bytes(random);
	default:
		return random;
	}
}

/* Made of integers and exact conversions alone, so that every host gets the same bits. */
static uint64_t edge_magnitude(enum scalar type, uint64_t kind, uint64_t random)
{
	static const uint64_t whole_powers[] = {7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64};
	const unsigned int fraction_bits = type == TYPE_F32 ? 23 : 52;
	const uint64_t smallest_normal = UINT64_C(1) << fraction_bits;
	const uint64_t infinity = type_mask(type) >> 1 & ~low_bits(fraction_bits);
	const uint64_t one = real_to_bits(type, 1);
	const uint64_t limits[] = {1, smallest_normal, one, infinity};
	const uint64_t ulps = (random >> 8) % 3 - 1;

	switch (kind % 10) {
	case 0:
		return 0;
	case 1:
		return one;
	case 2:
	case 3:
		return real_to_bits(type, (double)(random % 12) / 2);
	case 4:
	case 5:
		return limits[random % ARRAY_LENGTH(limits)] + ulps;
	case 6:
		return one + whole_powers[random % ARRAY_LENGTH(whole_powers)] * smallest_normal +
		       ulps;
	case 7:
		return random >> 1 & type_mask(type) >> 1;
	default:
		return one - 8 * smallest_normal + random % (16 * smallest_normal);
	}
}

uint64_t edge_value(enum scalar type, uint64_t key)
{
	const uint64_t kind = random_next(&key);
	const uint64_t random = random_next(&key);

	if (!type_is_float(type))
		return edge_integer(type_bits(type), kind, random) & type_mask(type);
	return (kind >> 63) << (type_bits(type) - 1) | edge_magnitude(type, kind, random);
}

uint64_t edge_input(enum scalar type, uint64_t key, unsigned int thread)
{
	const uint64_t random = scramble(scramble(key) + thread);

	if (thread % 4 != 0)
		return edge_value(type, random);
	if (type_is_float(type))
		return real_to_bits(type, (double)(int64_t)tiny_integer(random));
	return tiny_integer(random) & type_mask(type);
}

uint64_t constant_word(unsigned int index)
{
	static const enum scalar types[] = {TYPE_F64, TYPE_B32, TYPE_F32, TYPE_B64};
	const enum scalar type = types[index % ARRAY_LENGTH(types)];
	const uint64_t low = edge_value(type, index);

	return type_bits(type) == 64 ? low : edge_value(type, index + CONSTANT_WORDS) << 32 | low;
}
