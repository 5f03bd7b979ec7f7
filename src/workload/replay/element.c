#include "workload/replay/element.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "generator/type.h"
#include "reference/numbers.h"

const char *const element_type_names[] = {
	NULL, "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64",
};

static const struct number_format number_int16 = {16}, number_int64 = {64};

static const struct number_format *const formats[ELEMENT_TYPE_COUNT] = {
	[ELEMENT_NONE] = &number_int64, [ELEMENT_U8] = &number_int8,
	[ELEMENT_U16] = &number_int16,	[ELEMENT_U32] = &number_int32,
	[ELEMENT_U64] = &number_int64,	[ELEMENT_I8] = &number_int8,
	[ELEMENT_I16] = &number_int16,	[ELEMENT_I32] = &number_int32,
	[ELEMENT_I64] = &number_int64,	[ELEMENT_F16] = &number_fp16,
	[ELEMENT_BF16] = &number_bf16,	[ELEMENT_F32] = &number_fp32,
	[ELEMENT_F64] = &number_fp64,
};

static bool is_signed(enum element_type type)
{
	return type >= ELEMENT_I8;
}

static uint64_t sign_of(enum element_type type)
{
	return UINT64_C(1) << (formats[type]->bits - 1);
}

static uint64_t mask_of(enum element_type type)
{
	return low_bits(formats[type]->bits);
}

/* The least normal float, which is also one step of the exponent. */
static uint64_t min_normal(enum element_type type)
{
	return UINT64_C(1) << fraction_bits(formats[type]);
}

static uint64_t infinity_of(enum element_type type)
{
	return sign_of(type) - min_normal(type);
}

enum element_type element_named(const char *name, size_t length)
{
	for (enum element_type type = ELEMENT_U8; type < ELEMENT_TYPE_COUNT; type++) {
		const char *own = element_type_names[type];
		const bool as_in_ptx = own[0] == 'i' && (name[0] == 's' || name[0] == 'S');

		if (length == strlen(own) &&
		    strncasecmp(name + as_in_ptx, own + as_in_ptx, length - as_in_ptx) == 0)
			return type;
	}
	return ELEMENT_NONE;
}

uint64_t element_bytes(enum element_type type)
{
	return formats[type]->bits / 8;
}

double element_epsilon(enum element_type type)
{
	return ldexp(1, -(int)fraction_bits(formats[type]));
}

double element_value(enum element_type type, uint64_t bits)
{
	const uint64_t magnitude = bits & ~sign_of(type);

	/* Buffers hold up to hundreds of millions of these two types, so use the CPU's own. */
	if (type == ELEMENT_F32 || type == ELEMENT_F64)
		return real_from_bits(type == ELEMENT_F32 ? TYPE_F32 : TYPE_F64, bits);
	if (magnitude < infinity_of(type))
		return number_value(formats[type], bits);
	return copysign(magnitude == infinity_of(type) ? INFINITY : NAN,
			bits == magnitude ? 1 : -1);
}

uint64_t element_nearest(enum element_type type, double value)
{
	if (isfinite(value))
		return number_bits(formats[type], value);
	return (signbit(value) ? sign_of(type) : 0) | infinity_of(type) |
	       (isnan(value) ? min_normal(type) / 2 : 0);
}

static bool parse_integer(enum element_type type, const char *text, uint64_t *bits,
			  struct error *error)
{
	const uint64_t lowest = is_signed(type) ? sign_of(type) : 0;
	const uint64_t highest = mask_of(type) - lowest;
	const bool is_negative = text[0] == '-' && lowest > 0;
	uint64_t magnitude;

	if (!parse_count(text + (is_negative || text[0] == '+'), &magnitude) ||
	    magnitude > (is_negative ? lowest : highest))
		return fail(error, CODE_NONE, "give a whole number from %s%" PRIu64 " to %" PRIu64,
			    lowest > 0 ? "-" : "", lowest, highest);
	*bits = is_negative ? -magnitude : magnitude;
	return true;
}

static bool parse_float(enum element_type type, const char *text, uint64_t *bits,
			struct error *error)
{
	char *end;

	errno = 0;

	/* Parsing a float as a double would round it twice. */
	const double value = type == ELEMENT_F32 ? strtof(text, &end) : strtod(text, &end);
	const bool is_infinite = isinf(value) && errno != ERANGE;

	*bits = element_nearest(type, value);
	/* C programmers write 1.5f. */
	return (end != text && (!*end || strcasecmp(end, "f") == 0) &&
		(is_infinite || !isinf(element_value(type, *bits)))) ||
	       fail(error, CODE_NONE, "give a number that %s can hold, such as 1.5 or -2e-3",
		    element_type_names[type]);
}

bool element_parse(enum element_type type, const char *text, uint64_t *bits, struct error *error)
{
	return (element_is_float(type) ? parse_float : parse_integer)(type, text, bits, error);
}

static struct label float_label(enum element_type type, uint64_t bits)
{
	const double value = element_value(type, bits);
	struct label label;

	/* With fewer digits than stand before the point, 100 would be shown as 1e+02. */
	for (int digits = fabs(value) >= 1 && fabs(value) < 1e9 ? (int)log10(fabs(value)) + 1 : 1;
	     digits <= DBL_DECIMAL_DIG; digits++) {
		text_fit(label.text, sizeof(label.text), "%.*g", digits, value);
		if (element_nearest(type, strtod(label.text, NULL)) == bits)
			return label;
	}
	text_fit(label.text, sizeof(label.text), "nan(0x%" PRIx64 ")", bits);
	return label;
}

struct label element_label(enum element_type type, uint64_t bits)
{
	const bool is_negative = is_signed(type) && bits & sign_of(type);
	struct label label;

	if (element_is_float(type))
		return float_label(type, bits);
	if (type == ELEMENT_NONE)
		text_fit(label.text, sizeof(label.text), "0x%016" PRIx64, bits);
	else
		text_fit(label.text, sizeof(label.text), "%s%" PRIu64, is_negative ? "-" : "",
			 (is_negative ? -bits : bits) & mask_of(type));
	return label;
}

uint64_t element_edge(enum element_type type, uint64_t random)
{
	const uint64_t step = min_normal(type);
	const uint64_t one = (uint64_t)exponent_bias(formats[type]) * step;
	const uint64_t whole = one + (uint64_t)fraction_bits(formats[type]) * step;
	const uint64_t infinity = infinity_of(type);
	const uint64_t floats[] = {
		0,	 1,	     step - 1,	step,  one - step,   one - 1,  one,
		one + 1, one + step, whole - 1, whole, infinity - 1, infinity, infinity | step / 2,
	};
	const uint64_t power = UINT64_C(1) << (random >> 32) % formats[type]->bits;
	const uint64_t integers[] = {
		0, 1, 2, power - 1, power, power + 1, sign_of(type) - 1, sign_of(type),
	};
	const bool is_negative = random & 1;
	const uint64_t pick = random >> 8 & UINT16_MAX;

	if (element_is_float(type))
		return floats[pick % ARRAY_LENGTH(floats)] | (is_negative ? sign_of(type) : 0);

	const uint64_t magnitude = integers[pick % ARRAY_LENGTH(integers)];

	return (is_negative ? -magnitude : magnitude) & mask_of(type);
}
