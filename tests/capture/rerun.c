/*
 * `rerun DIR` shows that a capture is complete: it makes each launch again on the first GPU, in the
 * plainest way, and prints whether that gave the program's bits.
 */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "capture/capture.h"
#include "capture/driver_calls.h"

#define RESERVATION_UNIT (32 * MIB)

struct span {
	uint64_t start, end;
};

typedef LIST_OF(struct span) span_list;

static int by_start(const void *a, const void *b)
{
	const uint64_t first = ((const struct span *)a)->start,
		       second = ((const struct span *)b)->start;

	return (first > second) - (first < second);
}

/* All the allocations, rounded outwards and joined where they then touch. */
static span_list allocations(const struct capture *capture, uint64_t unit)
{
	span_list all = {0}, joined = {0};

	LIST_EACH(const struct kernel_launch, launch, capture->launches)
		LIST_EACH(const struct launch_region, region, launch->regions)
			if (region->kind != LAUNCH_VARIABLE)
				*LIST_ADD(all) =
					(struct span){round_down(region->allocation_address, unit),
						      divide_up(region->allocation_address +
									region->allocation_size,
								unit) *
							      unit};
	if (all.count > 0)
		qsort(all.items, all.count, sizeof(struct span), by_start);
	LIST_EACH(const struct span, span, all) {
		if (joined.count == 0 || joined.items[joined.count - 1].end < span->start)
			*LIST_ADD(joined) = *span;
		joined.items[joined.count - 1].end =
			larger(joined.items[joined.count - 1].end, span->end);
	}
	free(all.items);
	return joined;
}

static void map_memory(const struct capture *capture)
{
	const struct cuda_backing_properties properties = {BACKING_PINNED,
							   .location = {LOCATION_DEVICE}};
	const struct cuda_access access = {properties.location, ACCESS_READ_WRITE};
	cuda_address address;
	cuda_backing backing;
	size_t unit;

	MUST(cuMemGetAllocationGranularity(&unit, &properties, 0));

	const span_list reserved = allocations(capture, RESERVATION_UNIT),
			mapped = allocations(capture, unit);

	LIST_EACH(const struct span, span, reserved) {
		MUST(cuMemAddressReserve(&address, span->end - span->start, 0, span->start, 0));
		MUST(address != span->start);
	}
	LIST_EACH(const struct span, span, mapped) {
		MUST(cuMemCreate(&backing, span->end - span->start, &properties, 0));
		MUST(cuMemMap(span->start, span->end - span->start, 0, backing, 0));
		MUST(cuMemSetAccess(span->start, span->end - span->start, &access, 1));
	}
	free(reserved.items);
	free(mapped.items);
}

/* Variables come first among the regions. `places` has where each region lies now. */
static void relocate(const struct kernel_launch *launch, const cuda_address *places, bool back,
		     char *bytes, uint64_t size)
{
	for (uint64_t at = 0; at + WORD_BYTES <= size; at += WORD_BYTES) {
		uint64_t word;

		memcpy(&word, bytes + at, sizeof(word));
		for (uint64_t i = 0; (word >> 32) - 1 < UINT16_MAX && i < launch->regions.count &&
				     launch->regions.items[i].kind == LAUNCH_VARIABLE;
		     i++) {
			const struct launch_region *variable = &launch->regions.items[i];
			const uint64_t offset = word - (back ? places[i] : variable->address);

			if (offset < variable->size)
				memcpy(bytes + at,
				       &(uint64_t){(back ? variable->address : places[i]) + offset},
				       sizeof(word));
		}
	}
}

static void must_read(bool ok, const struct error *error)
{
	if (ok)
		return;
	(void)fprintf(stderr, "%s\n", error->reason);
	exit(EXIT_INCONCLUSIVE);
}

static void restore(const struct kernel_launch *launch, const cuda_address *places)
{
	struct error error = {0};

	for (uint64_t i = 0; i < launch->regions.count; i++) {
		const struct launch_region *region = &launch->regions.items[i];
		char *bytes = allocate(region->size, 1);

		must_read(launch_read(launch, region, 0, region->size, bytes, &error), &error);
		if (region->kind == LAUNCH_VARIABLE)
			relocate(launch, places, false, bytes, region->size);
		MUST(cuMemcpyHtoDAsync_v2(places[i], bytes, region->size, NULL));
		MUST(cuCtxSynchronize());
		free(bytes);
	}
}

static uint64_t count_other_chunks(const struct kernel_launch *launch, const cuda_address *places)
{
	uint64_t count = 0;

	for (uint64_t i = 0; i < launch->regions.count; i++) {
		const struct launch_region *region = &launch->regions.items[i];
		struct digest *digests = allocate(region_chunk_count(region), sizeof(*digests));
		char *bytes = allocate(region->size, 1);

		MUST(cuMemcpyDtoHAsync_v2(bytes, places[i], region->size, NULL));
		MUST(cuCtxSynchronize());
		if (region->kind == LAUNCH_VARIABLE)
			relocate(launch, places, true, bytes, region->size);
		digest_chunks(bytes, region->size, digests);
		for (uint64_t chunk = 0; chunk < region_chunk_count(region); chunk++)
			count += !digest_equal(digests[chunk], region->chunks[chunk].after);
		free(digests);
		free(bytes);
	}
	return count;
}

static void make_launch(const struct kernel_launch *launch, cuda_function function)
{
	struct cuda_launch_attribute *attributes =
		allocate(launch->attributes.count, sizeof(*attributes));
	void **arguments = allocate(launch->layout.count, sizeof(*arguments));
	const struct launch_shape grid = launch->grid, block = launch->block;
	struct cuda_launch_config config = {
		.grid = {(uint32_t)grid.x, (uint32_t)grid.y, (uint32_t)grid.z},
		.block = {(uint32_t)block.x, (uint32_t)block.y, (uint32_t)block.z},
		.shared_bytes = (uint32_t)launch->shared_bytes,
		.attributes = attributes,
	};

	LIST_EACH(const struct launch_setting, setting, launch->attributes)
		attributes[config.attribute_count++] = (struct cuda_launch_attribute){
			(uint32_t)setting->id,
			{{(uint32_t)setting->x, (uint32_t)setting->y, (uint32_t)setting->z}}};
	/* A cluster's size that was compiled in cannot be set again, and need not be. */
	LIST_EACH(const struct launch_setting, setting, launch->function_attributes)
		(void)cuFuncSetAttribute(function, (uint32_t)setting->id, (int)setting->x);
	for (uint64_t i = 0; i < launch->layout.count; i++)
		arguments[i] = launch->parameters.bytes + launch->layout.items[i].offset;
	MUST(cuLaunchKernelEx(&config, function, arguments, NULL));
	MUST(cuCtxSynchronize());
	free(arguments);
	free(attributes);
}

static uint64_t rerun(const struct kernel_launch *launch)
{
	cuda_address *places = allocate(launch->regions.count, sizeof(*places));
	cuda_module module;
	cuda_function function;

	MUST(cuModuleLoadData(&module, launch->code.bytes));
	MUST(cuModuleGetFunction(&function, module, launch->name));
	for (uint64_t i = 0; i < launch->regions.count; i++) {
		places[i] = launch->regions.items[i].address;
		if (launch->regions.items[i].kind == LAUNCH_VARIABLE)
			MUST(cuModuleGetGlobal_v2(&places[i], NULL, module,
						  launch->regions.items[i].name));
	}
	relocate(launch, places, false, launch->parameters.bytes, launch->parameters.size);
	restore(launch, places);
	make_launch(launch, function);

	const uint64_t others = count_other_chunks(launch, places);

	MUST(cuModuleUnload(module));
	free(places);
	return others;
}

static void rerun_and_print(const struct capture *capture, struct kernel_launch *launch)
{
	const bool is_safe = !launch->faulted && !(launch->uses & USES_FUNCTION_POINTERS);
	char *name = readable_name(launch->name);
	struct error error = {0};

	must_read(capture_load(capture, launch, &error), &error);

	const uint64_t others = is_safe ? rerun(launch) : 0;

	MUST(printf("%s %.150s: %" PRIu64 " other chunks, %" PRIu64 " bytes in %" PRIu64
		    " regions\n",
		    !is_safe ? "skipped"
		    : others ? "differs"
			     : "same",
		    name, others, launch_memory_size(launch), launch->regions.count) < 0 ||
	     fflush(stdout) != 0);
	launch_unload(launch);
	free(name);
}

int main(int argc, char **argv)
{
	struct capture capture;
	struct error error = {0};
	cuda_context context;

	must_read(capture_open(argc == 2 ? argv[1] : ".", &capture, &error) &&
			  capture_verify(&capture, &error),
		  &error);
	MUST(cuInit(0));
	MUST(cuCtxCreate_v2(&context, 0, 0));
	map_memory(&capture);
	LIST_EACH(struct kernel_launch, launch, capture.launches)
		rerun_and_print(&capture, launch);
	capture_close(&capture);
	return EXIT_SUCCESS;
}
