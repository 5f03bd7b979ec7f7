/*
 * The depth is divided into groups of four. In each, a row of A has x, y, x + y and x - y, and a
 * row of B has u + v, u - v, -u and -v, of numbers drawn for that row and group. The four products
 * add up to 0. Group 0 has small weights instead, whose products are all that is left in an output.
 */
#include "reference/gemm.h"

#include <math.h>
#include <string.h>

#include "reference/pattern.h"

enum { MEMBERS = 4 };

/*
 * The members of a group lie in different stages of a kernel, and at different places in them.
 * With at most 31 steps between them, fewer than 256 groups are unfinished at any point, and each
 * has at most 2^15 in the sum. So every partial sum is an integer below 2^23, and exact.
 */
enum { FEWEST_STEPS = 17, ODD_STEPS = 8 };

static const int x_factors[][MEMBERS] = {[GEMM_A] = {1, 0, 1, 1}, [GEMM_B] = {1, 1, -1, 0}};
static const int y_factors[][MEMBERS] = {[GEMM_A] = {0, 1, 1, -1}, [GEMM_B] = {1, -1, 0, -1}};

struct gemm_data gemm_data_of(uint64_t seed)
{
	const uint64_t keys = random_next(&seed);
	const uint64_t depth = random_next(&seed);
	const uint32_t steps = FEWEST_STEPS + 2 * (uint32_t)(random_next(&seed) % ODD_STEPS);

	return (struct gemm_data){{(uint32_t)keys, (uint32_t)(keys >> 32)},
				  (uint32_t)depth,
				  (uint32_t)(depth >> 32),
				  MEMBERS * steps};
}

static uint32_t mix(uint32_t word)
{
	word *= 0x9e3779b1;
	word = (word ^ word >> 15) * 0x85ebca6b;
	return word ^ word >> 16;
}

static int signed_field(uint32_t word, unsigned int first, unsigned int bits)
{
	const uint32_t sign = 1U << (bits - 1);

	return (int)((word >> first & (2 * sign - 1)) ^ sign) - (int)sign;
}

static uint32_t line_of(const struct gemm_data *data, enum gemm_side side, uint32_t row)
{
	return mix(data->keys[side] + row);
}

static int exponent_of(uint32_t line)
{
	return signed_field(line, 4, 4);
}

/* All are odd but A's last. So an output is odd, and never 0, and at most 245 in size. */
static int weight_of(uint32_t line, enum gemm_side side, uint32_t member)
{
	const int odd = (int)(line >> 8 * member & 14) - 7;

	return side == GEMM_A && member == MEMBERS - 1 ? 2 * odd : odd;
}

/* x is odd and y is even, and not 0. So no operand is 0, and every product counts. */
static int member_of(uint32_t drawn, enum gemm_side side, uint32_t member)
{
	const int x = signed_field(drawn | 1, 0, 8);
	const int y = 2 * signed_field(drawn, 9, 7);

	return x_factors[side][member] * x + y_factors[side][member] * (y ? y : 2);
}

/* The integer has at most eight bits, so nothing is cut off. */
static uint16_t scaled(int integer, int exponent)
{
	const float value = ldexpf((float)integer, exponent);
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return (uint16_t)(bits >> 16);
}

uint16_t gemm_operand(const struct gemm_data *data, enum gemm_side side, uint32_t row, uint32_t k,
		      uint32_t depth)
{
	const uint32_t line = line_of(data, side, row);
	const uint32_t place = (k + data->shift) % depth;
	const uint32_t member = place % MEMBERS;
	const uint32_t group = (place - member * data->stride) % depth / MEMBERS;
	/* A is scaled up by as much as B is scaled down, which leaves their products alone. */
	const int scale = signed_field(mix(data->depth_key + place), 0, 6);

	return scaled(group == 0 ? weight_of(line, side, member)
				 : member_of(mix(line + group), side, member),
		      exponent_of(line) + (side == GEMM_A ? scale : -scale));
}

uint16_t gemm_output(const struct gemm_data *data, uint32_t row, uint32_t column)
{
	const uint32_t a = line_of(data, GEMM_A, row);
	const uint32_t b = line_of(data, GEMM_B, column);
	int sum = 0;

	for (uint32_t member = 0; member < MEMBERS; member++)
		sum += weight_of(a, GEMM_A, member) * weight_of(b, GEMM_B, member);
	return scaled(sum, exponent_of(a) + exponent_of(b));
}

uint64_t gemm_output_word(const struct gemm_data *data, uint32_t row, uint32_t column)
{
	uint64_t word = 0;

	for (uint32_t i = 0; i < 4; i++)
		word |= (uint64_t)gemm_output(data, row, column + i) << 16 * i;
	return word;
}
