#include "gpu/tensor_map.h"

#include <string.h>

enum { SWIZZLE_BYTES = 128 };

bool tensor_map_of(struct gpu *gpu, const struct matrix_boxes *matrix, struct cuda_tensor_map *map)
{
	const uint64_t stride = matrix->columns * matrix->element_bytes;
	const uint64_t sizes[] = {matrix->columns, matrix->rows};
	const uint32_t box[] = {SWIZZLE_BYTES / matrix->element_bytes, matrix->box_rows};
	const uint32_t steps[] = {1, 1};
	void *address;

	if (!gpu->cuda->tensor_map_encode)
		return fail(gpu->error, CODE_NO_DRIVER, "the NVIDIA driver lacks %s",
			    cuda_symbols.tensor_map_encode);
	memcpy(&address, &matrix->address, sizeof(address));
	return GPU_CALL(gpu, tensor_map_encode, map, matrix->type, 2, address, sizes, &stride, box,
			steps, TENSOR_INTERLEAVE_NONE, TENSOR_SWIZZLE_128, matrix->promotion,
			TENSOR_FILL_ZERO);
}
