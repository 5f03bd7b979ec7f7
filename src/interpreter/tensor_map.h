/* What a CUtensorMap stands for. Its bytes are opaque, so only the caller of a run can tell. */
#ifndef INTERPRETER_TENSOR_MAP_H
#define INTERPRETER_TENSOR_MAP_H

#include <stdbool.h>
#include <stdint.h>

enum { TENSOR_MAP_BYTES = 128, TENSOR_MAP_ALIGNMENT = 64, MAX_TENSOR_RANK = 5 };

/* The arguments of cuTensorMapEncodeTiled, with the driver's numbers for its enums. */
struct ptx_tensor_map {
	uint64_t address;
	uint64_t sizes[MAX_TENSOR_RANK];
	uint64_t strides[MAX_TENSOR_RANK - 1]; /* in bytes, from the second dimension on */
	uint16_t box[MAX_TENSOR_RANK];
	uint8_t steps[MAX_TENSOR_RANK];
	uint8_t type, rank, interleave, swizzle, fill;
};

/* A number that is too large for its member stays too large to be valid. */
static inline uint8_t tensor_byte(uint64_t value)
{
	return value < UINT8_MAX ? (uint8_t)value : UINT8_MAX;
}

/* `map` arrives with its address and enums, and with a rank that is valid. */
static inline void tensor_map_shape(struct ptx_tensor_map *map, const uint64_t *sizes,
				    const uint64_t *strides, const uint32_t *box,
				    const uint32_t *steps)
{
	for (uint32_t i = 0; i < map->rank; i++) {
		map->sizes[i] = sizes[i];
		map->box[i] = box[i] < UINT16_MAX ? (uint16_t)box[i] : UINT16_MAX;
		map->steps[i] = tensor_byte(steps[i]);
		if (i > 0)
			map->strides[i - 1] = strides[i - 1];
	}
}

struct ptx_tensor_maps {
	const void *context;
	/* False unless it knows what these very bytes were made from. May be NULL. */
	bool (*find)(const void *context, const uint8_t bytes[TENSOR_MAP_BYTES],
		     struct ptx_tensor_map *map);
};

#endif
