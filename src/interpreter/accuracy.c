#include "interpreter/accuracy.h"

#include <string.h>

#include "interpreter/instructions/integer.h"
#include "interpreter/instructions/real.h"

static bool is_named(const struct ptx_instruction *in, const char *name)
{
	return in->form->name && strcmp(in->form->name, name) == 0;
}

/* The manual lets elect choose any lane, but always the same. It is taken to be the lowest. */
static bool is_unspecified(const struct ptx_instruction *in)
{
	if (in->form->effect == EFFECT_SPECIAL)
		return in->variant >= SPECIAL_WARP;
	if (in->role == ROLE_MEMORY)
		return is_named(in, "atom") || is_named(in, "mbarrier") ||
		       is_named(in, "createpolicy");
	return in->role >= ROLE_EXCHANGE && is_named(in, "activemask");
}

enum ptx_accuracy ptx_accuracy_of(const struct ptx_instruction *in)
{
	if (in->matrix)
		return in->role != ROLE_MEMORY && in->matrix->d.type.kind == KIND_FLOAT
			       ? PTX_OPEN_ORDER
			       : PTX_EXACT;
	if (in->modifiers & (MOD(APPROX) | MOD(FULL)))
		return PTX_APPROXIMATE;
	if (in->role == ROLE_ARITHMETIC && in->type.kind == KIND_FLOAT &&
	    !(in->modifiers & ROUNDED) &&
	    (is_named(in, "add") || is_named(in, "sub") || is_named(in, "mul")))
		return PTX_FUSIBLE;
	return is_unspecified(in) ? PTX_UNSPECIFIED : PTX_EXACT;
}

bool ptx_leaves_open(const struct ptx_instruction *in, const uint64_t inputs[])
{
	if (in->role != ROLE_ARITHMETIC || in->type.kind == KIND_FLOAT)
		return false;
	if (is_named(in, "div") || is_named(in, "rem"))
		return inputs[1] == 0 || (widen(inputs[1], in->type) == -1 &&
					  inputs[0] == UINT64_C(1) << (in->type.bits - 1));
	/* A field's position and length must fit in a byte. For 32 bits, cards just take that byte.
	 */
	if (in->type.bits == 64 && (is_named(in, "bfe") || is_named(in, "bfi")))
		return (inputs[in->input_count - 2] | inputs[in->input_count - 1]) > UINT8_MAX;
	return is_named(in, "fns") && (inputs[1] >= LANES || inputs[2] == UINT32_C(1) << 31);
}

/* Each bound is the manual's, and the interpreter's own error from approximate.c. */
static double bound_of_single(const struct ptx_instruction *in, double a, double b, double size)
{
	const double ulp = 0x1p-23 * size;

	if (is_named(in, "sin") || is_named(in, "cos")) {
		if (isfinite(a) && fabs(a) > 100 * M_PI)
			return INFINITY;
		return exp2(fabs(a) <= 2 * M_PI ? -20.5 : -14.7) + 0x1p-21;
	}
	if (is_named(in, "lg2"))
		return a > 0.5 && a < 2 ? 0x3p-23 : 3 * ulp;
	if (is_named(in, "tanh"))
		return 0x3p-12 * size;
	if (is_named(in, "div") && in->modifiers & MOD(APPROX) && b != 0 && fabs(b) < 0x1p-126)
		return INFINITY;
	return is_named(in, "rcp") || is_named(in, "sqrt") ? 2 * ulp : 3 * ulp;
}

double ptx_error_bound(const struct ptx_instruction *in, double a, double b, double result)
{
	const struct real_format format = format_of(in->type.id);
	const double size = isfinite(result) ? fabs(result) : 0;
	const double step = ldexp(1, -format.fraction_bits);
	/* A result near the least normal number may be flushed on one side only. */
	const double least = ldexp(in->modifiers & MOD(FTZ) ? 1 : 3 * step, least_exponent(format));

	if (in->type.id == F32)
		return bound_of_single(in, a, b, size) + least;
	if (in->type.id == F64)
		return (in->modifiers & MOD(FTZ) ? 0x1p-19 : 0x1p-22) * size + least;
	if (is_named(in, "tanh"))
		return (in->type.id & HALVES ? exp2(-10.987) : 0x1p-8) + step / 2 * size;
	return ((in->type.id & HALVES ? exp2(-9.9) : 0x1p-7) + step / 2) * size + least;
}

bool ptx_within_bound(const struct ptx_instruction *in, double a, double b, double result,
		      double other)
{
	const double limit = ldexp(1, 1 << (format_of(in->type.id).exponent_bits - 1));

	if (isnan(result) || isnan(other))
		return (isnan(result) && isnan(other)) || isinf(ptx_error_bound(in, a, b, 0));
	result = fmax(-limit, fmin(result, limit));
	other = fmax(-limit, fmin(other, limit));
	return result == other || fabs(result - other) <= ptx_error_bound(in, a, b, result);
}

double ptx_real_value(uint64_t bits, struct ptx_type type, uint32_t half)
{
	if (type.id == F64)
		return (union twice){.bits = bits}.value;
	return real_decode(bits >> half * type.bits / 2, format_of(type.id));
}
