/* The number formats of a GPU, as bits. */
#ifndef REFERENCE_NUMBERS_H
#define REFERENCE_NUMBERS_H

#include <stdint.h>

/* A format narrower than 32 bits fills a register with several numbers. */
struct number_format {
	uint32_t bits;
	uint32_t exponent_bits; /* 0 for a signed integer */
	uint32_t unused_bits;	/* at the low end */
};

extern const struct number_format number_fp64, number_fp32, number_tf32, number_fp16, number_bf16,
	number_fp8, number_int32, number_int8;

uint32_t fraction_bits(const struct number_format *format);
int32_t exponent_bias(const struct number_format *format);

/* Reads the number in the lowest bits, which must be finite. */
double number_value(const struct number_format *format, uint64_t bits);

/* Rounds to the nearest, and a tie to even. An integer wraps. */
uint64_t number_bits(const struct number_format *format, double value);

#endif
