/* The descriptor by which TMA moves boxes of a matrix. */
#ifndef GPU_TENSOR_MAP_H
#define GPU_TENSOR_MAP_H

#include "gpu/gpu.h"

/* The matrix lies row by row. A row of a box is 128 bytes, and has the swizzle of that width. */
struct matrix_boxes {
	cuda_address address;
	unsigned int type; /* such as TENSOR_U32 */
	uint32_t element_bytes;
	uint64_t rows, columns;
	uint32_t box_rows;
	unsigned int promotion; /* how much L2 fetches at once, such as TENSOR_PROMOTE_NONE */
};

bool tensor_map_of(struct gpu *gpu, const struct matrix_boxes *matrix, struct cuda_tensor_map *map);

#endif
