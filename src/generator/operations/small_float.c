#include "generator/operations/small_float.h"

#include <math.h>

const char *const roundings[] = {"rn", "rz", "rm", "rp", NULL};
const char *const whole_roundings[] = {"rni", "rzi", "rmi", "rpi", NULL};
const char *const flushing[] = {"", "ftz", NULL};
const char *const finishes[] = {"", "ftz", "sat", "ftz.sat", NULL};

double whole_number(double x, enum float_rounding rounding)
{
	static double (*const rounders[])(double) = {nearbyint, trunc, floor, ceil, round};

	return rounders[rounding](x);
}

double real_extreme(double a, double b, bool least)
{
	const bool a_is_less = a < b || (a == b && signbit(a));

	return isnan(b) || (!isnan(a) && a_is_less == least) ? a : b;
}

static double smallest_normal(enum scalar type)
{
	return power_of_two(type_least_exponent(type));
}

/* E4M3 has no infinity, and uses its highest exponent for numbers too. */
static double largest_finite(enum scalar type)
{
	const double step = power_of_two(-(int)scalar_types[type].fraction_bits);

	return type == TYPE_E4M3 ? 448 : (2 - step) * power_of_two(1 - type_least_exponent(type));
}

static double rounded(enum scalar type, double x, enum float_rounding rounding)
{
	if (x == 0 || !isfinite(x))
		return x;

	const int least = type_least_exponent(type);
	const int exponent = ilogb(x);
	const double step = power_of_two((exponent > least ? exponent : least) -
					 (int)scalar_types[type].fraction_bits);
	const double result = whole_number(x / step, rounding) * step;
	const double largest = largest_finite(type);

	if (fabs(result) <= largest)
		return result;
	return copysign(rounding == TO_ZERO || rounding == (x > 0 ? DOWN : UP) ? largest : INFINITY,
			x);
}

/*
 * The PTX ISA does not say whether a result is flushed before it is rounded up to the smallest
 * normal number, nor whether .sat and .relu keep the sign of a zero.
 */
uint64_t small_float_result(struct evaluation *in, double exact, enum float_rounding rounding,
			    unsigned int finish)
{
	const enum scalar type = type_element(in->type);
	double x = rounded(type, exact, rounding);

	if (finish & FLUSHES && fabs(exact) < smallest_normal(type)) {
		if (fabs(x) == smallest_normal(type))
			return unspecified(in);
		x = copysign(0, x);
	}
	if (finish & (SATURATES | RECTIFIES) && x == 0 && signbit(x))
		return unspecified(in);
	if (finish & SATURATES)
		x = x > 1 ? 1 : x > 0 ? x : 0;
	if (finish & RECTIFIES && x < 0)
		x = 0;
	if (finish & STAYS_FINITE && isinf(x))
		x = copysign(largest_finite(type), x);
	return isnan(x) ? unspecified(in) : real_to_bits(type, x);
}

double float_lane(enum scalar type, uint64_t bits, unsigned int lane, unsigned int finish)
{
	const enum scalar element = type_element(type);
	const double x = real_from_bits(element, type_lane(type, bits, lane));

	return finish & FLUSHES && fabs(x) < smallest_normal(element) ? copysign(0, x) : x;
}

uint64_t small_float_bits(enum scalar type, double exact)
{
	if (isnan(exact))
		return type_mask(type) >> 1;
	return small_float_result(&(struct evaluation){.type = type}, exact, TO_NEAREST, 0);
}
