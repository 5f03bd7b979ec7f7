/*
 * The operands of the matrix product C = A B', and its outputs in closed form. Elements are the
 * bits of BF16 numbers. doc/gemm.md explains the construction.
 */
#ifndef REFERENCE_GEMM_H
#define REFERENCE_GEMM_H

#include <stdint.h>

enum gemm_side { GEMM_A, GEMM_B };

struct gemm_data {
	uint32_t keys[2]; /* by side */
	uint32_t depth_key;
	uint32_t shift;	 /* of all groups along the depth */
	uint32_t stride; /* a group's members lie this far apart, and one more */
};

struct gemm_data gemm_data_of(uint64_t seed);

/* The depth is a power of two. A row of B belongs to the column of C that has its number. */
uint16_t gemm_operand(const struct gemm_data *data, enum gemm_side side, uint32_t row, uint32_t k,
		      uint32_t depth);

uint16_t gemm_output(const struct gemm_data *data, uint32_t row, uint32_t column);

/* The four outputs from this column on, as they lie in memory. */
uint64_t gemm_output_word(const struct gemm_data *data, uint32_t row, uint32_t column);

#endif
