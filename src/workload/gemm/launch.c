/* Launches the kernels of a matrix product. ptx/gemm/product.m4 has the layout of the arguments. */
#include "gpu/tensor_map.h"
#include "workload/gemm/product.h"

/* A warp stores this many rows at once. */
enum { STORED_ROWS = 16 };

enum { CHECKED_OUTPUTS = 64 * 64 };

extern const char ptx_gemm_operands[], ptx_gemm_mma[], ptx_gemm_wgmma[];

static const struct kernel make_operand = {&module_gemm_operands, "make_operand", 256, 1};
static const struct kernel check_product = {&module_gemm_operands, "check_product", 128};
const struct module module_gemm_operands = {ptx_gemm_operands,
					    KERNELS(&make_operand, &check_product)};

static const struct module module_mma = {ptx_gemm_mma,
					 KERNELS(&gemm_mma.kernel, &gemm_mma_small.kernel)};
static const struct module module_wgmma = {ptx_gemm_wgmma, KERNELS(&gemm_wgmma.kernel)};

const struct product_kernel gemm_wgmma = {
	{&module_wgmma, "gemm_wgmma", 384},
	.tile_rows = 128,
	.tile_columns = 256,
	.stage_depth = 64,
	.fewest_stages = 2,
	.cluster = 2,
	/* The stages, the warps' buffers, and room for the barriers and for aligning it all. */
	.shared_bytes = (4 * 48 + 8 * 2 * 2 + 2) * KIB,
	.uses_tma = true,
};

const struct product_kernel gemm_mma = {
	{&module_mma, "gemm_mma", 256},
	.tile_rows = 128,
	.tile_columns = 256,
	.stage_depth = 32,
	.fewest_stages = 1,
	.cluster = 1,
	.shared_bytes = 96 * KIB,
};

const struct product_kernel gemm_mma_small = {
	{&module_mma, "gemm_mma_small", 128},
	.tile_rows = 64,
	.tile_columns = 64,
	.stage_depth = 32,
	.fewest_stages = 1,
	.cluster = 1,
	.shared_bytes = 16 * KIB,
};

cuda_address product_address(const struct arena *arena, const struct matrix_product *product,
			     enum product_part part)
{
	return arena_piece(arena, product_offset(product, part), WORD_BYTES).address;
}

/* The logarithm of each in a byte. */
static uint64_t packed_sizes(const struct matrix_product *product)
{
	const struct product_kernel *kernel = product->kernel;
	const uint64_t sizes[] = {product->rows, product->columns, product->depth,
				  kernel->tile_rows, kernel->tile_columns};
	uint64_t packed = 0;

	for (size_t i = 0; i < ARRAY_LENGTH(sizes); i++)
		packed |= count_bits(sizes[i] - 1) << 8 * i;
	return packed;
}

static uint64_t pair_of(uint32_t first, uint32_t second)
{
	return (uint64_t)second << 32 | first;
}

static bool queue_operand(struct batch *batch, const struct arena *arena,
			  const struct matrix_product *product, enum gemm_side side)
{
	const struct gemm_data *data = &product->data;
	const uint64_t words = (side == GEMM_A ? product->rows : product->columns) *
			       product->depth / WORD_ELEMENTS;

	return batch_launch(
		batch, &make_operand,
		&(struct grid){divide_up(words, make_operand.threads), .words = words},
		(struct kernel_arguments){
			.target = product_address(arena, product, side == GEMM_A ? PART_A : PART_B),
			.words = words,
			.flip = side == GEMM_B,
			.shape = {pair_of(data->keys[side], data->depth_key),
				  pair_of(data->shift, data->stride), packed_sizes(product)},
		});
}

bool product_make_operands(struct loader *loader, const struct arena *arena,
			   const struct matrix_product *product, struct outcome *outcome)
{
	struct batch batch;

	return batch_begin(&batch, loader, &module_gemm_operands) &&
	       queue_operand(&batch, arena, product, GEMM_A) &&
	       queue_operand(&batch, arena, product, GEMM_B) && batch_end(&batch, outcome);
}

static bool map_matrix(struct gpu *gpu, struct cuda_tensor_map *map, cuda_address address,
		       uint64_t rows, uint64_t columns, uint32_t box_rows)
{
	const struct matrix_boxes boxes = {address, TENSOR_BF16, BF16_BYTES,	    rows,
					   columns, box_rows,	 TENSOR_PROMOTE_128};

	return tensor_map_of(gpu, &boxes, map);
}

static bool queue_repeat(struct batch *batch, const struct arena *arena,
			 const struct matrix_product *product, uint64_t repeat)
{
	struct gpu *gpu = batch->loader->gpu;
	const struct product_kernel *kernel = product->kernel;
	const uint64_t outputs = product->rows * product->columns;
	const uint64_t tiles = product_tiles(product);
	const uint64_t clusters = larger(gpu->facts->device.multiprocessors / kernel->cluster, 1);
	const cuda_address a = product_address(arena, product, PART_A);
	const cuda_address b = product_address(arena, product, PART_B);
	const cuda_address c =
		product_address(arena, product, PART_OUTPUTS) + repeat * outputs * BF16_BYTES;
	const cuda_address makers =
		product_address(arena, product, PART_MAKERS) + repeat * tiles * sizeof(uint32_t);
	struct cuda_tensor_map maps[3];
	/* The proof counts the stages that were multiplied. */
	struct grid grid = {tiles, kernel->shared_bytes,
			    tiles * product->depth / kernel->stage_depth};

	if (kernel->uses_tma) {
		grid.blocks = smaller(tiles, clusters * kernel->cluster);
		grid.second_parameter = maps;
		if (!map_matrix(gpu, &maps[0], a, product->rows, product->depth,
				kernel->tile_rows) ||
		    !map_matrix(gpu, &maps[1], b, product->columns, product->depth,
				kernel->tile_columns / kernel->cluster) ||
		    !map_matrix(gpu, &maps[2], c, product->rows, product->columns, STORED_ROWS))
			return false;
	}
	return batch_launch(batch, &kernel->kernel, &grid,
			    (struct kernel_arguments){
				    a, c, .first_tile = product->first_tile + (uint32_t)repeat,
				    .shape = {b, makers, packed_sizes(product)}});
}

bool product_multiply(struct loader *loader, const struct arena *arena,
		      const struct matrix_product *product, struct outcome *outcome)
{
	struct batch batch;
	bool ok = batch_begin(&batch, loader, product->kernel->kernel.module);

	for (uint64_t repeat = 0; ok && repeat < product->repeats; repeat++)
		ok = queue_repeat(&batch, arena, product, repeat);
	return ok && batch_end(&batch, outcome);
}

bool product_check(struct loader *loader, const struct arena *arena,
		   const struct matrix_product *product, struct outcome *outcome)
{
	const uint64_t outputs = product->rows * product->columns * product->repeats;
	const struct launch launch = {
		&check_product,
		{outputs / CHECKED_OUTPUTS, .words = outputs / WORD_ELEMENTS},
		{.source = product_address(arena, product, PART_OUTPUTS),
		 .offset = product_offset(product, PART_OUTPUTS),
		 .shape = {pair_of(product->data.keys[GEMM_A], product->data.keys[GEMM_B]),
			   product_address(arena, product, PART_MAKERS), packed_sizes(product)}},
	};

	return launch_run(loader, &launch, outcome);
}
