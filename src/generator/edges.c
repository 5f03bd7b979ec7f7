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

/* Within the range of FP16, and often just between two numbers of a type with fewer bits. */
static uint64_t few_bits(enum scalar type, unsigned int fraction_bits, uint64_t random)
{
	static const unsigned int lengths[] = {3, 4, 8, 11};
	const unsigned int length =
		(unsigned int)smaller(lengths[random % ARRAY_LENGTH(lengths)], fraction_bits);
	const uint64_t fraction = (random & 4 ? UINT64_MAX : random >> 16 | 1) & low_bits(length);

	return real_to_bits(type, power_of_two((int)((random >> 32) % 30) - 14)) |
	       fraction << (fraction_bits - length);
}

/* Made of integers and exact conversions alone, so that every host gets the same bits. */
static uint64_t edge_magnitude(enum scalar type, uint64_t kind, uint64_t random)
{
	static const uint64_t whole_powers[] = {7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64};
	const unsigned int fraction_bits = type_bits(type) - 1 - scalar_types[type].exponent_bits;
	const uint64_t smallest_normal = UINT64_C(1) << fraction_bits;
	const uint64_t infinity = type_mask(type) >> 1 & ~low_bits(fraction_bits);
	const uint64_t one = real_to_bits(type, 1);
	const uint64_t limits[] = {1, smallest_normal, one, infinity};
	const uint64_t ulps = (random >> 8) % 3 - 1;
	const uint64_t power = whole_powers[random % ARRAY_LENGTH(whole_powers)];

	switch (kind % 11) {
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
		return one + smaller(power, one / smallest_normal) * smallest_normal + ulps;
	case 7:
		return random >> 1 & type_mask(type) >> 1;
	case 8:
		return few_bits(type, fraction_bits, random);
	default:
		return one - 8 * smallest_normal + random % (16 * smallest_normal);
	}
}

/* Any byte is near an edge of FP8. */
static uint64_t edge_element(enum scalar type, uint64_t *state)
{
	const uint64_t kind = random_next(state);
	const uint64_t random = random_next(state);

	if (!type_is_real(type))
		return edge_integer(type_bits(type), kind, random) & type_mask(type);
	if (type_bits(type) == 8)
		return random & UINT8_MAX;
	return (kind >> 63) << (type_bits(type) - 1) | edge_magnitude(type, kind, random);
}

uint64_t edge_value(enum scalar type, uint64_t key)
{
	const uint64_t low = edge_element(type_element(type), &key);

	if (type_lanes(type) == 1)
		return low;
	return low |
	       type_in_lane(type,
			    random_next(&key) % 4 ? edge_element(type_element(type), &key) : low,
			    1);
}

uint64_t edge_input(enum scalar type, uint64_t key, unsigned int thread)
{
	const uint64_t random = scramble(scramble(key) + thread);

	return thread % 4 ? edge_value(type, random)
			  : type_number(type, (int)(int64_t)tiny_integer(random));
}

uint64_t constant_word(unsigned int index)
{
	static const enum scalar types[] = {TYPE_F64, TYPE_B32, TYPE_F32, TYPE_B64};
	const enum scalar type = types[index % ARRAY_LENGTH(types)];
	const uint64_t low = edge_value(type, index);

	return type_bits(type) == 64 ? low : edge_value(type, index + CONSTANT_WORDS) << 32 | low;
}
