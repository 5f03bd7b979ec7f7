#include "interpreter/instructions/real.h"

#include <string.h>

SPECIALISED void decode_row(double *restrict values, const uint64_t *restrict row, uint32_t shift,
			    struct real_format format)
{
	for (size_t lane = 0; lane < LANES; lane++)
		values[lane] = real_decode(row[lane] >> shift, format);
}

void reals_read(double *restrict values, const uint64_t *restrict row, struct ptx_type type,
		uint32_t half, modifier_set modifiers)
{
	const struct real_format format = format_of(type.id);
	const uint32_t shift = half * type.bits / 2;

	if (type.id == F64)
		memcpy(values, row, LANES * sizeof(*values));
	else if (type.id == F32)
		for (size_t lane = 0; lane < LANES; lane++)
			values[lane] = (union single){.bits = (uint32_t)row[lane]}.value;
	else if (type.id & HALVES)
		decode_row(values, row, shift, format_of(F16));
	else if (type.id & BFLOATS)
		decode_row(values, row, shift, format_of(BF16));
	else
		decode_row(values, row, shift, format);
	for (size_t lane = 0; modifiers & MOD(FTZ) && lane < LANES; lane++)
		if (fabs(values[lane]) < power_of_two(least_exponent(format)))
			values[lane] = copysign(0, values[lane]);
}

SPECIALISED uint64_t encode(double value, struct real_format format, modifier_set modifiers)
{
	const int width = format.exponent_bits + format.fraction_bits;
	const enum rounding rounding = rounding_of(modifiers);
	const uint64_t bits = (union twice){value}.bits, largest = largest_finite(format);
	const int field = (int)(bits >> 52 & 0x7ff);
	const bool negative = bits >> 63;

	if (isnan(value))
		return low_bits((uint64_t)width) << format.padding;
	if (modifiers & MOD(RELU) && negative)
		return 0;
	const uint64_t significand = (bits & low_bits(52)) | (uint64_t)(field != 0) << 52;
	const int exponent = GREATER(field, 1) - 1075;
	uint64_t magnitude = real_round(negative, significand, exponent, format, rounding);
	if (magnitude > largest)
		magnitude =
			largest + (!(modifiers & MOD(SATFINITE)) &&
				   (isinf(value) || rounds_up(rounding, negative, 0, UINT64_MAX)));
	/* A card flushes what is subnormal when rounded to the full precision, as its double is. */
	if (modifiers & MOD(FTZ) &&
	    real_round(negative, significand, exponent + 1, format, rounding) >>
		    format.fraction_bits < 2)
		magnitude = 0;
	return ((negative ? UINT64_C(1) << width : 0) | magnitude) << format.padding;
}

SPECIALISED void encode_row(uint64_t *restrict row, const double *restrict values, uint32_t shift,
			    struct real_format format, modifier_set modifiers)
{
	for (size_t lane = 0; lane < LANES; lane++)
		row[lane] = (shift ? row[lane] : 0) | encode(values[lane], format, modifiers)
							      << shift;
}

void reals_write(uint64_t *restrict row, const double *restrict values, struct ptx_type type,
		 uint32_t half, modifier_set modifiers)
{
	const struct real_format format = format_of(type.id);
	const uint32_t shift = half * type.bits / 2;
	const bool plain = !(modifiers & (DIRECTED | MOD(FTZ) | MOD(RELU) | MOD(SATFINITE)));
	double saturated[LANES];
	const double *from = modifiers & MOD(SAT) ? saturated : values;

	for (size_t lane = 0; from == saturated && lane < LANES; lane++)
		saturated[lane] = values[lane] > 0 ? LESSER(values[lane], 1) : 0;
	if (type.id == F64) {
		memcpy(row, from, LANES * sizeof(*row));
	} else if (type.id == F32 && plain) {
		for (size_t lane = 0; lane < LANES; lane++) {
			const union single number = {(float)from[lane]};

			row[lane] =
				(number.bits & INT32_MAX) > 0x7f800000 ? INT32_MAX : number.bits;
		}
	} else if (type.id & HALVES && plain) {
		encode_row(row, from, shift, format_of(F16), 0);
	} else if (type.id & BFLOATS && plain) {
		encode_row(row, from, shift, format_of(BF16), 0);
	} else {
		encode_row(row, from, shift, format, modifiers);
	}
}

void reals_compute(uint64_t *restrict result, const uint64_t *const sources[],
		   const struct ptx_instruction *in, real_function *function)
{
	double operands[3][LANES], values[LANES];
	const double *rows[] = {operands[0], operands[0], operands[0]};

	for (uint32_t half = 0; half < halves_of(in->type); half++) {
		for (size_t i = 0; i == 0 || i < LESSER(in->input_count, ARRAY_LENGTH(rows)); i++) {
			reals_read(operands[i], sources[i], in->type, half, in->modifiers);
			rows[i] = operands[i];
		}
		function(values, rows[0], rows[1], rows[2], in);
		reals_write(result, values, in->type, half, in->modifiers);
	}
}
