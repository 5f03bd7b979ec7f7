/* A tensor map is opaque, so the interpreter can follow only those that were seen being made. */
#include <string.h>

#include "capture/preload/hooks.h"

enum { REMEMBERED = 1024 };

static struct shared_tensor_map latest[REMEMBERED];
static uint64_t made;

cuda_status cuTensorMapEncodeTiled(struct cuda_tensor_map *map, unsigned int type, uint32_t rank,
				   void *address, const uint64_t *sizes, const uint64_t *strides,
				   const uint32_t *box, const uint32_t *steps,
				   unsigned int interleave, unsigned int swizzle,
				   unsigned int promotion, unsigned int fill)
{
	const cuda_status status =
		PASS_ON(cuTensorMapEncodeTiled, map, type, rank, address, sizes, strides, box,
			steps, interleave, swizzle, promotion, fill);
	struct shared_tensor_map seen = {.meaning = {.address = (uintptr_t)address,
						     .type = tensor_byte(type),
						     .rank = tensor_byte(rank),
						     .interleave = tensor_byte(interleave),
						     .swizzle = tensor_byte(swizzle),
						     .fill = tensor_byte(fill)}};

	if (status != DRIVER_OK || rank > MAX_TENSOR_RANK || !connection_area())
		return status;
	memcpy(seen.bytes, (const void *)map, sizeof(seen.bytes));
	tensor_map_shape(&seen.meaning, sizes, strides, box, steps);
	tables_lock();
	latest[made++ % REMEMBERED] = seen;
	tables_unlock();
	return status;
}

static void list_once(struct shared_area *area, const struct shared_tensor_map *map)
{
	for (uint32_t i = 0; i < area->tensor_map_count; i++)
		if (memcmp(area->tensor_maps[i].bytes, map->bytes, sizeof(map->bytes)) == 0)
			return;
	if (area->tensor_map_count < MOST_TENSOR_MAPS)
		area->tensor_maps[area->tensor_map_count++] = *map;
}

void describe_tensor_maps(struct shared_area *area)
{
	area->tensor_map_count = 0;
	tables_lock();
	for (int pass = 0; pass < 2; pass++) {
		for (uint64_t age = 1; age <= made && age <= REMEMBERED; age++) {
			const struct shared_tensor_map *map = &latest[(made - age) % REMEMBERED];

			if (pass > 0 || memmem(area->staging, area->description.parameter_bytes,
					       map->bytes, sizeof(map->bytes)))
				list_once(area, map);
		}
	}
	tables_unlock();
}
