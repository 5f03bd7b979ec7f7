/* Tensor maps. Their bytes are the simulator's own, and like a real driver's start with the
 * address. */
#include <assert.h>
#include <string.h>

#include "driver.h"

enum { MOST_BOX = 256, MOST_STEP = 8, UNIT = 16, STRIDE_BITS = 40 };

static_assert(sizeof(struct ptx_tensor_map) <= TENSOR_MAP_BYTES - sizeof(uint64_t), "no room");

static uint64_t checksum(const uint8_t bytes[TENSOR_MAP_BYTES])
{
	uint64_t sum = 1;

	for (size_t i = 0; i < TENSOR_MAP_BYTES - sizeof(sum); i++)
		sum = junk(sum + bytes[i]);
	return sum;
}

bool tensor_map_decode(const void *context, const uint8_t bytes[TENSOR_MAP_BYTES],
		       struct ptx_tensor_map *map)
{
	const uint64_t sum = checksum(bytes);

	(void)context;
	memcpy(map, bytes, sizeof(*map));
	return memcmp(bytes + TENSOR_MAP_BYTES - sizeof(sum), &sum, sizeof(sum)) == 0;
}

static const char *map_problem(const struct ptx_tensor_map *map)
{
	static const uint8_t element_bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
	const uint64_t unit = map->interleave == TENSOR_INTERLEAVE_32 ? 2 * UNIT : UNIT;

	if (map->type >= COUNT(element_bytes) || map->interleave > TENSOR_INTERLEAVE_32 ||
	    map->swizzle > TENSOR_SWIZZLE_128 || map->fill > TENSOR_FILL_NAN)
		return "a tensor has no such type, interleave, swizzle or fill";
	if (!map->address || map->address % unit)
		return "a tensor's address is misaligned";
	for (uint32_t i = 0; i < map->rank; i++) {
		if (!map->sizes[i] || map->sizes[i] > UINT64_C(1) << 32)
			return "a tensor's size must be from 1 to 2^32";
		if (i > 0 && (map->strides[i - 1] % unit || map->strides[i - 1] >> STRIDE_BITS))
			return "a tensor's stride must be aligned, and below 2^40";
		if (!map->box[i] || map->box[i] > MOST_BOX || !map->steps[i] ||
		    map->steps[i] > MOST_STEP)
			return "a box has from 1 to 256 elements a side, in steps of 1 to 8";
	}
	const uint32_t row = map->box[0] * element_bytes[map->type];
	if (map->interleave ? map->rank < 3 || (unit > UNIT && map->swizzle != TENSOR_SWIZZLE_32)
			    : row % UNIT || (map->swizzle && row > (uint32_t)UNIT << map->swizzle))
		return "a box's rows do not fit its swizzle or interleave";
	return map->fill && map->type < TENSOR_F16 ? "only floats can be filled with NaN" : NULL;
}

cuda_status cuTensorMapEncodeTiled(struct cuda_tensor_map *encoded, unsigned int type,
				   uint32_t rank, void *address, const uint64_t *sizes,
				   const uint64_t *strides, const uint32_t *box,
				   const uint32_t *steps, unsigned int interleave,
				   unsigned int swizzle, unsigned int promotion, unsigned int fill)
{
	const cuda_status status = enter_newer(__func__);
	cuda_context context = context_current();
	uint8_t bytes[TENSOR_MAP_BYTES] = {0};
	struct ptx_tensor_map map;

	if (status != DRIVER_OK || !context)
		return status ? status
			      : misuse(DRIVER_INVALID_CONTEXT, "there is no current context");
	if (context->gpu->major < HOPPER_MAJOR)
		return misuse(DRIVER_NOT_SUPPORTED, "tensor maps need compute capability 9.0");
	if (!encoded || (uintptr_t)encoded % TENSOR_MAP_ALIGNMENT || !sizes || !strides || !box ||
	    !steps || rank < 1 || rank > MAX_TENSOR_RANK || promotion > TENSOR_PROMOTE_256)
		return misuse(DRIVER_INVALID_VALUE,
			      "a tensor map's pointers, rank or promotion are bad");
	memset(&map, 0, sizeof(map));
	map.address = (uintptr_t)address;
	map.type = tensor_byte(type);
	map.rank = tensor_byte(rank);
	map.interleave = tensor_byte(interleave);
	map.swizzle = tensor_byte(swizzle);
	map.fill = tensor_byte(fill);
	tensor_map_shape(&map, sizes, strides, box, steps);
	const char *problem = map_problem(&map);
	if (problem)
		return misuse(DRIVER_INVALID_VALUE, problem);
	memcpy(bytes, &map, sizeof(map));
	memcpy(bytes + TENSOR_MAP_BYTES - sizeof(uint64_t), &(uint64_t){checksum(bytes)},
	       sizeof(uint64_t));
	memcpy((void *)encoded, bytes, sizeof(bytes));
	return DRIVER_OK;
}
