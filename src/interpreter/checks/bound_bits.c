/* Library functions take a float apart with integer instructions, and put it together again. */
#include "interpreter/checks/shadow.h"
#include "interpreter/instructions/real.h"

enum { FRACTION_BITS = 23 };

static const struct ptx_type single = {KIND_FLOAT, 32, F32};

/* The bits that a GPU may have, as numbers without a sign. All have the same top bit. */
struct bit_range {
	uint32_t low, high;
};

static struct shadow through_sign(enum operation_kind operation, const struct shadow *real,
				  uint64_t bits, uint64_t mask)
{
	const uint64_t magnitude = mask & INT32_MAX;
	const double bound = shadow_bound(real, single, 0);
	struct shadow result = {0};

	if (magnitude == (operation == OP_AND ? INT32_MAX : 0))
		shadow_set_bound(&result, single, 0, bound);
	else if (operation != OP_AND || magnitude ||
		 !(fabs(ptx_real_value(bits, single, 0)) > bound))
		result = unspecified_shadow;
	return result;
}

static bool range_around(uint32_t bits, double distance, struct bit_range *range)
{
	const uint32_t magnitude = bits & INT32_MAX;

	if (!(distance <= LESSER(magnitude, INT32_MAX - magnitude)))
		return false;
	*range = (struct bit_range){bits - (uint32_t)distance, bits + (uint32_t)distance};
	return true;
}

/* How far the bits may lie from ours. Floats are closest together towards zero. */
static double distance_in_bits(const struct shadow *shadow, uint32_t bits)
{
	const union single size = {.bits = bits & INT32_MAX};
	const double bound = shadow_bound(shadow, single, 0);

	if (UINT32_C(1) << shadow->format[0] == S32 && shadow->format[1] == shadow->format[0] &&
	    shadow->bound[1] == shadow->bound[0])
		return shadow->bound[0];
	if (!isfinite(size.value) || !(size.value > bound))
		return INFINITY;
	return size.bits - (union single){(float)(size.value - bound)}.bits + 1;
}

/* Adding to the exponent leaves a float. Any other sum is an integer, with a bound of its own. */
static struct shadow through_sum(uint32_t sum, uint32_t addend, double distance)
{
	const float stored = nextafterf((float)distance, INFINITY);
	const uint8_t format = (uint8_t)__builtin_ctz(S32);
	struct shadow result = {0};
	struct bit_range range;

	if (addend & low_bits(FRACTION_BITS) || !range_around(sum, distance, &range))
		return (struct shadow){.format = {format, format}, .bound = {stored, stored}};
	shadow_set_bound(
		&result, single, 0,
		fabs(ptx_real_value(range.high, single, 0) - ptx_real_value(sum, single, 0)));
	return result;
}

/* Whether the instruction gives the same for all bits in the range. */
static bool is_decided(enum operation_kind operation, struct bit_range range, uint32_t other,
		       bool is_first)
{
	const uint32_t differing = range.low ^ range.high;
	const uint32_t varying = differing ? UINT32_MAX >> __builtin_clz(differing) : 0;

	switch (operation) {
	case OP_AND:
		return !(varying & other);
	case OP_SHIFT_RIGHT:
		return is_first && other < 32 && !(varying >> other);
	case OP_COMPARE:
		return other < range.low || other > range.high;
	default:
		return false;
	}
}

struct shadow bound_bits(const struct ptx_instruction *in, enum operation_kind operation,
			 const struct shadow *const inputs[2], const uint32_t values[2])
{
	const uint32_t real = is_inexact(inputs[1]), bits = values[real], other = values[!real];
	const double distance = distance_in_bits(inputs[real], bits);
	struct bit_range range;

	if (is_inexact(inputs[!real]) || inputs[0]->unset || inputs[1]->unset)
		return unspecified_shadow;
	if (range_around(bits, distance, &range)) {
		if (is_decided(operation, range, other, !real))
			return (struct shadow){0};
		if (in->form->compute && !(in->modifiers & MOD(SAT)) &&
		    (operation == OP_ADD || (operation == OP_SUBTRACT && !real)))
			return through_sum(operation == OP_ADD ? bits + other : bits - other, other,
					   distance);
	}
	return operation == OP_AND || operation == OP_OR
		       ? through_sign(operation, inputs[real], bits, other)
		       : unspecified_shadow;
}
