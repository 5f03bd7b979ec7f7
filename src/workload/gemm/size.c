/* How large a matrix product is, and where its parts lie. */
#include "workload/gemm/product.h"

enum { LARGEST_SIZE = 8192, MOST_REPEATS = 16 };

uint64_t product_tiles(const struct matrix_product *product)
{
	return product->rows / product->kernel->tile_rows *
	       (product->columns / product->kernel->tile_columns);
}

uint64_t product_offset(const struct matrix_product *product, enum product_part part)
{
	const uint64_t bytes[PART_END] = {
		[PART_A] = BF16_BYTES * product->rows * product->depth,
		[PART_B] = BF16_BYTES * product->columns * product->depth,
		[PART_OUTPUTS] = BF16_BYTES * product->rows * product->columns * product->repeats,
		[PART_MAKERS] = sizeof(uint32_t) * product_tiles(product) * product->repeats,
	};
	uint64_t offset = product->offset;

	for (size_t before = 0; before < part; before++)
		offset += bytes[before];
	return offset;
}

struct matrix_product product_smallest(const struct product_kernel *kernel)
{
	return (struct matrix_product){
		kernel, (uint64_t)kernel->tile_rows * kernel->cluster, kernel->tile_columns,
		(uint64_t)kernel->stage_depth * kernel->fewest_stages, .repeats = 1};
}

static struct matrix_product doubled(struct matrix_product product, bool needs_tiles)
{
	uint64_t *size = product.columns < product.rows ? &product.columns : &product.rows;

	if (product.depth < *size && !needs_tiles)
		size = &product.depth;
	*size *= 2;
	return product;
}

struct matrix_product product_largest(const struct product_kernel *kernel,
				      const struct product_limits *limits)
{
	struct matrix_product product = product_smallest(kernel);

	for (;;) {
		const bool needs_tiles = product_tiles(&product) < limits->tiles;
		const struct matrix_product next = doubled(product, needs_tiles);

		if (larger(larger(next.rows, next.columns), next.depth) > LARGEST_SIZE ||
		    product_bytes(&next) > limits->bytes ||
		    (product_work(&next) > limits->work && !needs_tiles))
			break;
		product = next;
	}
	for (struct matrix_product next = product; ++next.repeats <= MOST_REPEATS; product = next)
		if (product_bytes(&next) > limits->bytes ||
		    product_work(&next) * (double)next.repeats > limits->total_work)
			break;
	return product;
}
