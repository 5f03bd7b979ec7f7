/* What an mma, a wmma or a wgmma multiplies. */
#ifndef INTERPRETER_MATRIX_H
#define INTERPRETER_MATRIX_H

#include "interpreter/modifier.h"

enum { MAX_FRAGMENT = 128, WARPGROUP_WARPS = 4 };

/* Each thread's part of a matrix; or, with no registers, a matrix in shared memory. */
struct ptx_fragment {
	struct ptx_type type;
	bool negated, transposed;
	uint32_t count, registers[MAX_FRAGMENT];
};

/* D = A * B + C, where A has m rows of k, and B has k rows of n. */
struct ptx_matrix {
	uint32_t m, n, k; /* of one warp's part */
	uint32_t products;
	struct ptx_fragment a, b, c, d;
};

struct ptx_mma_shape {
	uint32_t types, m, k;
	struct ptx_since since;
};

struct ptx_wmma_shape {
	uint32_t types, m, n, k;
};

/* Every shape, for the numbers 0, 1, ... until NULL. */
const struct ptx_wmma_shape *ptx_wmma_shape(size_t number);
const struct ptx_mma_shape *ptx_mma_shape(size_t number);

static inline uint32_t elements_per_register(struct ptx_type type)
{
	return type.bits < 32 ? 32 / type.bits : 1;
}

#endif
