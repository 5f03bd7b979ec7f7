/* The operands: every pair of edge values in the first threads, and then seeded random ones. */
#include "base/number.h"
#include "kernel/instructions/cases.h"

enum { EDGES = 32 };

struct layout_of_float {
	uint32_t exponent_bits, fraction_bits, padding;
};

static struct layout_of_float layout_of(uint32_t id)
{
	if (id & (HALVES | E5M2 | E5M2X2))
		return (struct layout_of_float){5, id & HALVES ? 10 : 2};
	if (id & (E4M3 | E4M3X2))
		return (struct layout_of_float){4, 3};
	if (id == F64)
		return (struct layout_of_float){11, 52};
	return (struct layout_of_float){8,
					id & BFLOATS ? 7
					: id == TF32 ? 10
						     : 23,
					id == TF32 ? 13 : 0};
}

static uint64_t bias_of(struct layout_of_float layout)
{
	return low_bits(layout.exponent_bits - 1);
}

static uint64_t float_from(struct layout_of_float layout, uint64_t negative, uint64_t exponent,
			   uint64_t fraction)
{
	exponent = smaller(exponent, low_bits(layout.exponent_bits));
	return (((negative & 1) << layout.exponent_bits | exponent) << layout.fraction_bits |
		(fraction & low_bits(layout.fraction_bits)))
	       << layout.padding;
}

static uint64_t float_edge(struct layout_of_float layout, uint64_t number)
{
	const uint64_t one = bias_of(layout), top = 2 * one + 1, all = UINT64_MAX;
	const uint64_t half = UINT64_C(1) << (layout.fraction_bits - 1);
	const uint64_t edges[EDGES / 2][2] = {
		{0, 0},		 {0, 1},	{0, all},      {1, 0},	       {one - 1, 0},
		{one - 1, all},	 {one, 0},	{one, 1},      {one, half},    {one + 1, half / 2},
		{one + 15, all}, {one + 31, 0}, {one + 63, 0}, {top - 1, all}, {top, 0},
		{top, half},
	};

	return float_from(layout, number, edges[number / 2][0], edges[number / 2][1]);
}

/* Short fractions make ties, and exponents that are close make sums that cancel. */
static uint64_t float_at_random(struct layout_of_float layout, uint64_t *random)
{
	const uint64_t choice = random_next(random), bits = random_next(random);
	const uint64_t one = bias_of(layout), spread = smaller(one, choice >> 8 & 1 ? 4 : 32);
	const uint64_t fraction =
		choice >> 9 & 1 ? bits : bits << (choice >> 16) % layout.fraction_bits;
	uint64_t exponent = one - spread + (choice >> 32) % (2 * spread);

	if (choice % 4 == 0)
		exponent = (choice >> 32) % (2 * one + 2);
	else if (choice % 16 == 1)
		exponent = (choice >> 32) % 3;
	return float_from(layout, choice >> 10, exponent, fraction);
}

static uint64_t integer_edge(uint32_t bits, uint64_t number)
{
	const uint64_t sign = UINT64_C(1) << (bits - 1), all = UINT64_MAX;
	const uint64_t edges[EDGES] = {
		0,	  1,	2,	  3,	  7,	   8,	      15,	 16,
		24,	  31,	32,	  33,	  63,	   64,	      127,	 128,
		255,	  256,	0x7fff,	  0x8000, 0xffff,  0x800000,  0x1000001, 0x80000000,
		sign - 1, sign, sign + 1, all,	  all - 1, all - 127, all / 3,	 all / 3 * 2,
	};

	return edges[number];
}

static uint64_t integer_at_random(uint64_t *random)
{
	const uint64_t choice = random_next(random), bits = random_next(random);

	if (choice % 4 == 0)
		return bits % 40;
	return choice % 4 == 1 ? (bits >> (choice >> 8) % 64) ^ -(choice >> 16 & 1) : bits;
}

/* `edge` is EDGES for a random value. */
static uint64_t operand(struct ptx_type type, uint64_t edge, uint64_t *random)
{
	const uint32_t halves = type.id & PAIRS ? 2 : 1, bits = type.bits / halves;
	uint64_t value = 0;

	for (uint32_t half = 0; half < halves; half++) {
		const uint64_t own = (edge + UINT64_C(13) * half) % EDGES;
		uint64_t part;

		if (type.kind == KIND_FLOAT)
			part = edge < EDGES ? float_edge(layout_of(type.id), own)
					    : float_at_random(layout_of(type.id), random);
		else
			part = edge < EDGES ? integer_edge(bits, own) : integer_at_random(random);
		value |= (part & low_bits(bits)) << half * bits;
	}
	return value;
}

/* A word full of 1, 2 and 3 with either sign; or of any bits, for integers. */
static uint64_t small_numbers(struct ptx_type type, uint64_t *random)
{
	const struct layout_of_float layout = layout_of(type.id);
	uint64_t word = 0;

	if (type.kind != KIND_FLOAT)
		return random_next(random);
	for (uint32_t at = 0; at < 64; at += type.bits) {
		const uint64_t choice = random_next(random), size = choice % 3;

		word |= float_from(layout, choice >> 8, bias_of(layout) + (size > 0),
				   size / 2 << (layout.fraction_bits - 1))
			<< at;
	}
	return word;
}

uint32_t operand_row(struct ptx_type type, bool small, uint32_t position)
{
	const uint32_t by_width = type.bits == 8    ? U8
				  : type.bits == 16 ? U16
				  : type.bits == 32 ? U32
						    : U64;
	const uint32_t slot = (uint32_t)__builtin_ctz(type.id ? type.id : by_width);

	return (small * TYPE_SLOTS + slot) * POSITIONS + position;
}

void operands_fill(uint64_t *rows, uint64_t threads)
{
	uint64_t random = 1;

	for (size_t i = 0; ptx_type_name(i); i++) {
		const struct ptx_type type = ptx_type_name(i)->type;

		for (uint32_t position = 0; position < POSITIONS; position++) {
			uint64_t *any = rows + operand_row(type, false, position) * threads;
			uint64_t *small = rows + operand_row(type, true, position) * threads;

			for (uint64_t n = 0; n < threads; n++) {
				const uint64_t edge = position == 0   ? n
						      : position == 1 ? n / EDGES
								      : random_next(&random);

				any[n] = operand(type, n < threads / 2 ? edge % EDGES : EDGES,
						 &random);
				small[n] = small_numbers(type, &random);
			}
		}
	}
}
