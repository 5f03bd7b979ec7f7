/* The kernels of ptx/gemm, the size and place of a matrix product, and its launches. */
#ifndef WORKLOAD_GEMM_PRODUCT_H
#define WORKLOAD_GEMM_PRODUCT_H

#include "gpu/arena.h"
#include "kernel/batch.h"
#include "reference/gemm.h"

enum { BF16_BYTES = 2, WORD_ELEMENTS = WORD_BYTES / BF16_BYTES };

struct product_kernel {
	struct kernel kernel;
	uint32_t tile_rows, tile_columns;
	uint32_t stage_depth;
	uint32_t fewest_stages; /* that make up the depth */
	uint32_t cluster;	/* blocks, whose tiles lie one below the other */
	uint32_t shared_bytes;
	bool uses_tma; /* and has one block for each multiprocessor, not for each tile */
};

extern const struct module module_gemm_operands;
extern const struct product_kernel gemm_wgmma, gemm_mma, gemm_mma_small;

/*
 * In memory lie A, B, the outputs of each repeat, and for each of their tiles the number of the
 * multiprocessor that made it. All of that is within one arena_piece().
 */
struct matrix_product {
	const struct product_kernel *kernel;
	uint64_t rows, columns, depth; /* powers of two */
	uint64_t repeats;
	uint64_t offset; /* in the memory under test, a multiple of 128 */
	struct gemm_data data;
	uint32_t first_tile; /* block 0 starts with this one, modulo their number */
};

struct product_limits {
	uint64_t bytes;
	uint64_t tiles;	   /* it has at least so many if the memory allows, whatever the work */
	double work;	   /* multiply-adds of one repeat */
	double total_work; /* and of all */
};

struct matrix_product product_smallest(const struct product_kernel *kernel);

/* At most 8192 cubed. The smallest product is the result even if that is beyond the limits. */
struct matrix_product product_largest(const struct product_kernel *kernel,
				      const struct product_limits *limits);

/* In the order of the memory. */
enum product_part { PART_A, PART_B, PART_OUTPUTS, PART_MAKERS, PART_END };

uint64_t product_offset(const struct matrix_product *product, enum product_part part);
cuda_address product_address(const struct arena *arena, const struct matrix_product *product,
			     enum product_part part);

/* Of one repeat. */
uint64_t product_tiles(const struct matrix_product *product);

static inline uint64_t product_bytes(const struct matrix_product *product)
{
	return product_offset(product, PART_END) - product->offset;
}

/* The multiply-adds of one repeat. */
static inline double product_work(const struct matrix_product *product)
{
	return (double)(product->rows * product->columns * product->depth);
}

/* These return false only for a driver error. */
bool product_make_operands(struct loader *loader, const struct arena *arena,
			   const struct matrix_product *product, struct outcome *outcome);
bool product_multiply(struct loader *loader, const struct arena *arena,
		      const struct matrix_product *product, struct outcome *outcome);

/* A wrong word counts for the multiprocessor that made it. */
bool product_check(struct loader *loader, const struct arena *arena,
		   const struct matrix_product *product, struct outcome *outcome);

#endif
