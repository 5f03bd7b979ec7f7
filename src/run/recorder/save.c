/* Saving one launch: its description, its memory before, and the hashes of its memory after. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "run/recorder/recording.h"

/*
 * A kernel's first launch may take half of the room that is left, so that however greedy it is,
 * others have some. Later launches get less, and nothing once half of all the room is gone.
 */
enum { FIRST_PARTS = 2, LATER_PARTS = 16, MOST_PER_GPU = 8 };

static void copy_settings(launch_setting_list *to, const struct shared_settings *from)
{
	for (const struct shared_setting *item = from->items;
	     item < from->items + smaller(from->count, MOST_SETTINGS); item++)
		*LIST_ADD(*to) = (struct launch_setting){item->id, item->x, item->y, item->z};
}

static struct launch_gpu gpu_of(const struct launch_description *description)
{
	char *file = text_head(description->driver_file, sizeof(description->driver_file));
	const char *version = text_starts(file, "libcuda.so.") ? file + strlen("libcuda.so.") : "";
	struct launch_gpu gpu = {
		.name = text_head(description->gpu_name, sizeof(description->gpu_name)),
		.uuid = text_of_uuid("GPU", description->uuid),
		.architecture = description->architecture,
		.multiprocessors = description->multiprocessors,
		/* Some systems have only libcuda.so.1 or libcuda.so.1.1. */
		.driver = strcspn(version, ".") >= 3 ? text_copy(version) : NULL,
		.cuda_version = description->cuda_version,
	};

	free(file);
	return gpu;
}

static enum unsaved_reason describe(struct recorded_process *process, struct kernel_launch *launch)
{
	const enum unsaved_reason omission = process_ask(process, REQUEST_DESCRIBE, 0);

	if (omission)
		return omission;

	const struct launch_description told = process->area->description;

	launch->gpu = gpu_of(&told);
	launch->grid = (struct dim3){told.grid[0], told.grid[1], told.grid[2]};
	launch->block = (struct dim3){told.block[0], told.block[1], told.block[2]};
	launch->shared_bytes = told.shared_bytes;
	copy_settings(&launch->attributes, &told.attributes);
	copy_settings(&launch->function_attributes, &told.function_attributes);
	copy_settings(&launch->jit_options, &told.jit_options);
	for (uint64_t i = 0; i < smaller(told.parameter_count, MOST_ITEMS); i++)
		*LIST_ADD(launch->layout) = (struct parameter_place){
			process->area->places[i].address, process->area->places[i].size};
	return NOT_OMITTED;
}

static bool read_facts(struct cached_code *code, const struct kernel_launch *launch,
		       struct kernel_facts *facts)
{
	if (code->architecture != launch->gpu.architecture) {
		gpu_code_close(&code->opened);
		code->architecture = launch->gpu.architecture;
		if (!gpu_code_open((struct byte_view){code->image.bytes, code->image.size},
				   code->architecture, &code->opened, &(struct error){0}))
			gpu_code_close(&code->opened);
	}
	return gpu_code_kernel(&code->opened, launch->name, facts);
}

static enum unsaved_reason omission_by_uses(uint32_t uses)
{
	if (uses & USES_MANAGED_VARIABLES)
		return OMITTED_FOR_MANAGED;
	if (uses & USES_TEXTURES)
		return OMITTED_FOR_TEXTURES;
	if (uses & USES_HEAP)
		return OMITTED_FOR_HEAP;
	return uses & USES_DEVICE_RUNTIME ? OMITTED_FOR_CHILDREN : NOT_OMITTED;
}

/* Drivers before 550 do not tell the layout, and then the code must. */
static enum unsaved_reason fetch_parameters(struct recorded_process *process,
					    struct kernel_launch *launch,
					    const struct kernel_facts *facts)
{
	struct shared_area *area = process->area;

	if (launch->layout.count == 0)
		LIST_EACH(const struct parameter_place, place, facts->layout)
			*LIST_ADD(launch->layout) = *place;
	if (launch->layout.count > MOST_ITEMS)
		return OMITTED_FOR_CODE;
	for (uint64_t i = 0; i < launch->layout.count; i++)
		area->places[i] = (struct shared_place){launch->layout.items[i].offset,
							launch->layout.items[i].size};

	const enum unsaved_reason omission =
		process_ask(process, REQUEST_PARAMETERS, launch->layout.count);
	const uint64_t size = smaller(area->description.parameter_bytes, PARAMETER_BYTES);

	launch->parameters = (struct contents){copy_of_bytes(area->staging, size), size};
	return omission;
}

static void add_tensor_map(struct kernel_launch *launch, const struct shared_tensor_map *told)
{
	const struct ptx_tensor_map *map = &told->meaning;
	struct launch_tensor_map *saved = LIST_ADD(launch->tensor_maps);

	*saved = (struct launch_tensor_map){.address = map->address,
					    .type = map->type,
					    .interleave = map->interleave,
					    .swizzle = map->swizzle,
					    .fill = map->fill};
	for (size_t at = 0; at < sizeof(told->bytes); at += sizeof(uint64_t))
		memcpy(LIST_ADD(saved->words), told->bytes + at, sizeof(uint64_t));
	for (size_t i = 0; i < smaller(map->rank, MAX_TENSOR_RANK); i++) {
		*LIST_ADD(saved->sizes) = map->sizes[i];
		*LIST_ADD(saved->box) = map->box[i];
		*LIST_ADD(saved->steps) = map->steps[i];
		if (i > 0)
			*LIST_ADD(saved->strides) = map->strides[i - 1];
	}
}

static void add_tensor_maps(struct kernel_launch *launch, const struct shared_area *area)
{
	for (size_t i = 0; i < smaller(area->tensor_map_count, MOST_TENSOR_MAPS); i++) {
		const struct shared_tensor_map told = area->tensor_maps[i];
		bool is_reached = false;

		LIST_EACH(const struct launch_region, region, launch->regions)
			is_reached |= told.meaning.address - region->address < region->size;
		if (is_reached)
			add_tensor_map(launch, &told);
	}
}

/* Into how many parts the room is divided for this launch; 0 if the capture can do without it. */
static uint64_t parts_of_room(struct recording *recording, const struct kernel_launch *launch)
{
	uint64_t on_this_gpu = 0;

	(void)pthread_mutex_lock(&recording->lock);

	const bool is_half_full =
		recording->writer.written.data_size > recording->writer.max_size / 2;

	LIST_EACH(char *const, uuid, recording->kernels.items[launch->kernel].gpus)
		on_this_gpu += text_equal(*uuid, launch->gpu.uuid);
	(void)pthread_mutex_unlock(&recording->lock);
	if (on_this_gpu == 0)
		return FIRST_PARTS;
	return is_half_full || on_this_gpu >= MOST_PER_GPU ? 0 : LATER_PARTS;
}

struct launch_saving {
	struct recorded_process *process;
	struct kernel_launch *launch;
	const struct cached_code *code;
	struct kernel_facts facts;
	uint64_t parts;
	uint64_t store; /* the recording's count as this launch began to be stored */
	uint64_t *sources;
};

static enum unsaved_reason store_before(struct launch_saving *saving)
{
	struct recording *recording = saving->process->recording;
	struct capture_writer *writer = &recording->writer;
	struct kernel_launch *launch = saving->launch;
	enum unsaved_reason omission;

	launch->stored_code = (struct stored_piece){.size = saving->code->image.size,
						    .digest = saving->code->digest};
	(void)pthread_mutex_lock(&recording->lock);
	saving->store = ++recording->stores;
	capture_begin_launch(writer, saving->parts);
	omission = recording->kernels.items[launch->kernel].is_listed
			   ? capture_store(writer, saving->code->image.bytes, &launch->stored_code)
			   : OMITTED_FOR_SIZE;
	if (!omission)
		omission =
			capture_store_whole(writer, launch->parameters, &launch->stored_parameters);
	if (!omission)
		omission = store_regions(saving->process, launch, &saving->facts.variables,
					 &saving->sources);
	if (omission)
		capture_drop_launch(writer);
	(void)pthread_mutex_unlock(&recording->lock);
	return omission;
}

/* A launch that faulted is kept, for the interpreter. */
static enum unsaved_reason finish(const struct launch_saving *saving, enum unsaved_reason omission)
{
	struct recording *recording = saving->process->recording;
	struct kernel_launch *launch = saving->launch;

	launch->doubts |= saving->process->area->description.is_concurrent ? DOUBT_CONCURRENT : 0;
	(void)pthread_mutex_lock(&recording->lock);
	if (!omission || launch->faulted) {
		const enum unsaved_reason unsaved = capture_add_launch(&recording->writer, launch);

		recording->stores++;
		omission = omission ? omission : unsaved;
	} else if (saving->store == recording->stores) {
		/* Otherwise a launch of another process may have come to share the data. */
		capture_drop_launch(&recording->writer);
	}
	if (!omission)
		texts_add(&recording->kernels.items[launch->kernel].gpus, "%s", launch->gpu.uuid);
	(void)pthread_mutex_unlock(&recording->lock);
	return omission;
}

static enum unsaved_reason save(struct launch_saving *saving)
{
	struct recorded_process *process = saving->process;
	struct kernel_launch *launch = saving->launch;
	enum unsaved_reason omission = omission_by_uses(launch->uses = saving->facts.uses);

	if (!omission)
		omission = fetch_parameters(process, launch, &saving->facts);
	if (!omission)
		omission = process_ask(process, REQUEST_SETTLE, 0);
	if (!omission)
		omission = store_before(saving);
	if (omission)
		return omission;
	add_tensor_maps(launch, process->area);
	omission = process_ask(process, REQUEST_RUN, 0);
	launch->faulted = omission == OMITTED_BY_FAULT;
	if (!omission)
		omission = transfer_regions(process, launch, saving->sources, 0, NULL);
	return finish(saving, omission);
}

enum unsaved_reason save_launch(struct recorded_process *process, struct kernel_launch *launch)
{
	struct launch_saving saving = {.process = process, .launch = launch};
	enum unsaved_reason omission = describe(process, launch);

	if (omission || !(saving.parts = parts_of_room(process->recording, launch)))
		return omission;

	struct cached_code *code =
		process->area->offer.code_number
			? code_of_offer(process)
			: code_from_files(process, launch->name, launch->gpu.architecture);

	saving.code = code;
	omission =
		code && read_facts(code, launch, &saving.facts) ? save(&saving) : OMITTED_FOR_CODE;
	kernel_facts_free(&saving.facts);
	free(saving.sources);
	return omission;
}
