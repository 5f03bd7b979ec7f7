#include "capture/launch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/parallel.h"

char *region_name(const struct launch_region *region)
{
	return region->name ? readable_name(region->name)
			    : text_format("the memory at 0x%" PRIx64, region->address);
}

uint64_t region_chunk_count(const struct launch_region *region)
{
	return divide_up(region->size, CHUNK_BYTES);
}

uint64_t region_chunk_size(const struct launch_region *region, uint64_t chunk)
{
	return smaller(CHUNK_BYTES, region->size - chunk * CHUNK_BYTES);
}

uint64_t launch_memory_size(const struct kernel_launch *launch)
{
	uint64_t size = 0;

	LIST_EACH(const struct launch_region, region, launch->regions)
		size += region->size;
	return size;
}

struct hashing {
	const char *bytes;
	uint64_t size;
	struct digest *digests;
};

static void digest_some(uint64_t task, void *context)
{
	const struct hashing *hashing = context;
	const uint64_t end = smaller((task + 1) * CHUNKS_PER_TASK * CHUNK_BYTES, hashing->size);

	for (uint64_t at = task * CHUNKS_PER_TASK * CHUNK_BYTES; at < end; at += CHUNK_BYTES)
		hashing->digests[at / CHUNK_BYTES] =
			digest_of(hashing->bytes + at, smaller(CHUNK_BYTES, end - at));
}

void digest_chunks(const void *bytes, uint64_t size, struct digest *digests)
{
	parallel_for(divide_up(size, CHUNKS_PER_TASK * CHUNK_BYTES), digest_some,
		     &(struct hashing){bytes, size, digests});
}

void launch_unload(struct kernel_launch *launch)
{
	LIST_EACH(struct launch_region, region, launch->regions) {
		free(region->bytes);
		free(region->chunks);
		region->bytes = NULL;
		region->chunks = NULL;
	}
	free(launch->code.bytes);
	free(launch->parameters.bytes);
	launch->code = launch->parameters = (struct contents){0};
	launch->source = NULL;
}
