#include "workload/replay/staged.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/units.h"
#include "workload/replay/submit.h"

/* Where Linux puts a process's stack, libraries and heap, and the driver its allocations. */
#define PROCESS_ADDRESSES_START (UINT64_C(0x55) << 40)
#define PROCESS_ADDRESSES_END (UINT64_C(1) << 47)

static PRINTF_LIKE(2) bool refuse_launch(struct staged_launch *staged, const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	free(staged->refusal);
	staged->refusal = text;
	return false;
}

/* Only an error that ends the context is the GPU's. Any other costs this launch alone. */
static bool was_accepted(struct staged_launch *staged, cuda_status status, const char *call,
			 const char *what)
{
	struct gpu *gpu = staged->source->gpu;

	if (status == DRIVER_OK || cuda_status_is_fault(status))
		return cuda_check(gpu->cuda, status, call, gpu->error);
	return refuse_launch(staged, "the driver refused %s (%s: error %u)", what, call, status);
}

static bool may_run(struct staged_launch *staged)
{
	const struct kernel_launch *launch = staged->launch;

	if (launch->faulted)
		return refuse_launch(staged, "it faulted in the program");
	if (launch->gpu.architecture != staged->source->gpu->architecture)
		return refuse_launch(staged, "it ran on another architecture, sm_%" PRIu64,
				     launch->gpu.architecture);
	return !(launch->uses & USES_FUNCTION_POINTERS) ||
	       refuse_launch(staged, "it calls through function pointers, which do not keep their "
				     "values");
}

static bool use_mapping(struct staged_launch *staged, struct address_range *mapping)
{
	LIST_EACH(struct address_range *const, used, staged->mappings)
		if (*used == mapping)
			return true;
	if (!mapping || !mapping->is_reserved)
		return refuse_launch(staged, "the program's addresses could not be reserved");
	*LIST_ADD(staged->mappings) = mapping;
	mapping->users++;
	return address_space_map(&staged->source->space, mapping) &&
	       (mapping->is_mapped ||
		refuse_launch(staged, "the GPU has no room for %s of the program's memory",
			      size_label(mapping->end - mapping->start).text));
}

static bool add_regions(struct staged_launch *staged)
{
	const address_range_list *mappings = &staged->source->space.mappings;

	LIST_EACH(const struct launch_region, region, staged->launch->regions) {
		*LIST_ADD(staged->regions) =
			(struct staged_region){region, region->address, staged->chunk_count};
		staged->chunk_count += region_chunk_count(region);
		if (region->kind != LAUNCH_VARIABLE &&
		    !use_mapping(staged, address_range_at(mappings, region->address)))
			return false;
	}
	staged->held = allocate(staged->chunk_count, sizeof(*staged->held));
	return true;
}

/* A pointer may point just past the end of its buffer. */
static bool is_saved(const struct kernel_launch *launch, uint64_t address)
{
	LIST_EACH(const struct launch_region, region, launch->regions)
		if (address - region->allocation_address <= region->allocation_size)
			return true;
	return false;
}

/* Libraries pass pointers that only the host uses. They matter where a kernel could use them too.
 */
static bool is_usable_host_pointer(const struct gpu *gpu, uint64_t word)
{
	int reaches = 0;

	return word >= PROCESS_ADDRESSES_START && word < PROCESS_ADDRESSES_END &&
	       (gpu->cuda->device_attribute(&reaches, DEVICE_REACHES_HOST, gpu->device) !=
			DRIVER_OK ||
		reaches);
}

static bool check_pointer(struct staged_launch *staged, uint64_t word)
{
	const struct address_space *space = &staged->source->space;
	struct address_range *mapping = address_range_at(&space->mappings, word);

	if (is_saved(staged->launch, word))
		return true;
	if (mapping)
		return use_mapping(staged, mapping);
	if (address_range_at(&space->reservations, word))
		return refuse_launch(staged,
				     "it has a pointer to memory that the capture does not hold");
	return !is_usable_host_pointer(space->gpu, word) ||
	       refuse_launch(staged,
			     "it has a pointer to the host's own memory, which this GPU can reach");
}

/*
 * The recorder followed every word that the driver knew as an address. So what is left in a struct
 * is padding or a pointer for the host, and only a parameter or variable of a pointer's own size
 * is likely to be used.
 */
static bool check_pointers(struct staged_launch *staged)
{
	const struct kernel_launch *launch = staged->launch;
	uint64_t word;

	LIST_EACH(const struct parameter_place, place, launch->layout)
		if (place->size == sizeof(word) &&
		    !check_pointer(staged, *(uint64_t *)memcpy(
						   &word, launch->parameters.bytes + place->offset,
						   sizeof(word))))
			return false;
	LIST_EACH(const struct launch_region, region, launch->regions)
		if (region->kind == LAUNCH_VARIABLE && region->size == sizeof(word) &&
		    !(launch_read(launch, region, 0, sizeof(word), &word,
				  staged->source->gpu->error) &&
		      check_pointer(staged, word)))
			return false;
	return true;
}

bool launch_stage(struct staged_launch *staged, struct replay_source *source,
		  struct kernel_launch *launch)
{
	*staged = (struct staged_launch){.source = source, .launch = launch};
	if (!may_run(staged) || !capture_load(&source->capture, launch, source->gpu->error) ||
	    !add_regions(staged) || !check_pointers(staged))
		return false;

	const struct program_module loaded = replay_source_module(source, launch);

	staged->own_module = loaded.module;
	staged->parameters = allocate(launch->parameters.size, 1);
	return was_accepted(staged, loaded.status, cuda_symbols.module_load_with, "its code") &&
	       launch_use_module(staged, loaded.module);
}

void launch_release(struct staged_launch *staged)
{
	LIST_EACH(struct address_range *const, mapping, staged->mappings)
		(*mapping)->users--;
	if (staged->launch)
		launch_unload(staged->launch);
	free(staged->refusal);
	free(staged->regions.items);
	free((void *)staged->mappings.items);
	free(staged->held);
	free(staged->parameters);
	*staged = (struct staged_launch){0};
}

static void extend_variables(struct staged_launch *staged, bool is_now, uint64_t address,
			     uint64_t size)
{
	staged->variables_start[is_now] = smaller(staged->variables_start[is_now], address);
	staged->variables_end[is_now] = larger(staged->variables_end[is_now], address + size);
}

/* Another build may have dropped a variable that the kernel does not use. */
static bool find_variable(struct staged_launch *staged, struct staged_region *region,
			  cuda_module module)
{
	const struct launch_region *saved = region->saved;
	size_t bytes = 0;
	const cuda_status status = staged->source->gpu->cuda->module_global(
		&region->address, &bytes, module, saved->name);

	if (status == DRIVER_NOT_FOUND && module != staged->own_module) {
		region->address = 0;
		return true;
	}
	if (!was_accepted(staged, status, cuda_symbols.module_global, "one of its variables"))
		return false;
	extend_variables(staged, false, saved->address, saved->size);
	extend_variables(staged, true, region->address, saved->size);
	/* No chunk has this hash, so the next restore sets the variable. */
	memset(staged->held + region->first_chunk, 0,
	       region_chunk_count(saved) * sizeof(*staged->held));
	return bytes >= saved->size ||
	       refuse_launch(staged, "its variable %s has another size", saved->name);
}

bool launch_use_module(struct staged_launch *staged, cuda_module module)
{
	const struct kernel_launch *launch = staged->launch;

	for (size_t i = 0; i < ARRAY_LENGTH(staged->variables_start); i++) {
		staged->variables_start[i] = UINT64_MAX;
		staged->variables_end[i] = 0;
	}
	if (!was_accepted(staged,
			  staged->source->gpu->cuda->module_function(&staged->function, module,
								     launch->name),
			  cuda_symbols.module_function, "its name"))
		return false;
	LIST_EACH(struct staged_region, region, staged->regions)
		if (region->saved->kind == LAUNCH_VARIABLE &&
		    !find_variable(staged, region, module))
			return false;
	memcpy(staged->parameters, launch->parameters.bytes, launch->parameters.size);
	launch_relocate(staged, false, staged->parameters, launch->parameters.size);
	return true;
}

bool launch_move(struct staged_launch *staged, bool *moved)
{
	*moved = staged->mappings.count > 0;
	staged->knows_memory = false;
	LIST_EACH(struct address_range *const, mapping, staged->mappings)
		if (*moved && !address_space_move(&staged->source->space, *mapping, moved))
			return false;
	return true;
}

bool launch_submit(struct staged_launch *staged)
{
	const cuda_status status = submit_kernel(staged->source->gpu, staged->launch,
						 staged->function, staged->parameters);

	staged->knows_memory = false;
	return was_accepted(staged, status, cuda_symbols.launch, "the launch");
}
