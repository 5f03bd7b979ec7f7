#include "workload/datapath/tensor_maps.h"

#include <string.h>

#include "gpu/tensor_map.h"

/* A box's row is 128 bytes, the width of its swizzle. */
enum { BOX_COLUMNS = 32, TABLE_COLUMNS = 64, LARGE_BOX_ROWS = 32, SMALL_BOX_ROWS = 8 };

struct word_matrix {
	cuda_address address;
	uint64_t bytes, columns;
};

static bool describe_matrix(struct gpu *gpu, struct word_matrix matrix, uint32_t box_rows,
			    uint8_t descriptor[DESCRIPTOR_BYTES])
{
	const uint64_t rows = matrix.bytes / matrix.columns / sizeof(uint32_t);
	const struct matrix_boxes boxes = {matrix.address, TENSOR_U32, sizeof(uint32_t),   rows,
					   matrix.columns, box_rows,   TENSOR_PROMOTE_NONE};
	struct cuda_tensor_map map;

	if (!tensor_map_of(gpu, &boxes, &map))
		return false;
	memcpy(descriptor, &map, DESCRIPTOR_BYTES);
	return true;
}

static struct word_matrix table_of(const struct path_memory *memory)
{
	return (struct word_matrix){memory->table, memory->table_bytes, TABLE_COLUMNS};
}

bool describe_tma(struct gpu *gpu, const struct path_memory *memory,
		  struct path_arguments *arguments)
{
	const struct word_matrix scratch = {memory->scratch, memory->slots * memory->scratch_bytes,
					    BOX_COLUMNS};

	return describe_matrix(gpu, table_of(memory), LARGE_BOX_ROWS,
			       arguments->descriptors[0].bytes) &&
	       describe_matrix(gpu, scratch, LARGE_BOX_ROWS, arguments->descriptors[1].bytes);
}

bool describe_multicast(struct gpu *gpu, const struct path_memory *memory,
			struct path_arguments *arguments)
{
	return describe_matrix(gpu, table_of(memory), SMALL_BOX_ROWS,
			       arguments->descriptors[0].bytes);
}
