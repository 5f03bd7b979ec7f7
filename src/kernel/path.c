#include "kernel/path.h"

#include "reference/moves.h"

/* The constant bank is the largest table that is a variable. */
enum { ALIGNMENT = 1024, SMALLEST_TABLE_BYTES = 16 * KIB, MOST_VARIABLE_BYTES = 64 * KIB };

void path_add_needs(struct path *needs, const struct path *path)
{
	needs->scratch_bytes = (uint32_t)larger(needs->scratch_bytes, path->scratch_bytes);
	needs->reads_textures |= path->reads_textures;
}

bool path_memory_open(struct path_memory *memory, struct gpu *gpu, const struct arena *arena,
		      const struct path *needs, uint64_t slots)
{
	*memory = (struct path_memory){.arena = arena,
				       .table_bytes = SMALLEST_TABLE_BYTES,
				       .scratch_bytes =
					       larger(needs->scratch_bytes, SMALLEST_SCRATCH_BYTES),
				       .slots = slots,
				       .has_textures = needs->reads_textures};
	if (!gpu_shared_bytes(gpu, &memory->most_shared_bytes))
		return false;
	/* L1 and shared memory are two parts of one array. */
	while (memory->table_bytes < memory->most_shared_bytes)
		memory->table_bytes *= 2;
	/* A first texture lets the driver allocate what textures need while there is room. */
	return host_buffer_create(gpu, &memory->words,
				  larger(memory->table_bytes, MOST_VARIABLE_BYTES)) &&
	       (!memory->has_textures ||
		textures_create(&memory->textures, gpu, memory->words.address,
				memory->table_bytes));
}

/* The first aligned place for so many bytes that does not overlap `taken`; or 0. */
static cuda_address room_in(const struct arena *arena, uint64_t bytes, struct chunk taken)
{
	LIST_EACH(const struct chunk, chunk, arena->chunks) {
		cuda_address start = round_up(chunk->address, ALIGNMENT);

		if (start == taken.address)
			start += taken.bytes;
		if (start + bytes <= chunk->address + chunk->bytes)
			return start;
	}
	return 0;
}

bool path_memory_place(struct path_memory *memory, struct gpu *gpu)
{
	const uint64_t scratch_bytes = memory->slots * memory->scratch_bytes;
	cuda_address table = room_in(memory->arena, memory->table_bytes, (struct chunk){0});

	memory->scratch =
		room_in(memory->arena, scratch_bytes, (struct chunk){table, memory->table_bytes});
	if (!table || !memory->scratch) {
		if (!memory->allocation &&
		    !GPU_CALL(gpu, memory_alloc, &memory->allocation,
			      ALIGNMENT + memory->table_bytes + scratch_bytes))
			return false;
		table = round_up(memory->allocation, ALIGNMENT);
		memory->scratch = table + memory->table_bytes;
	}
	if (table == memory->table)
		return true;
	memory->table = table;
	return !memory->has_textures ||
	       (textures_destroy(&memory->textures, gpu) &&
		textures_create(&memory->textures, gpu, table, memory->table_bytes));
}

bool path_memory_close(struct path_memory *memory, struct gpu *gpu)
{
	bool ok = textures_destroy(&memory->textures, gpu);

	ok = (!memory->allocation || GPU_CALL(gpu, memory_free, memory->allocation)) && ok;
	ok = host_buffer_destroy(gpu, &memory->words) && ok;
	*memory = (struct path_memory){0};
	return ok;
}

bool path_fill_table(struct loader *loader, const struct path_memory *memory,
		     const struct path *path, const struct kernel *kernel, uint32_t seed,
		     struct path_arguments *arguments)
{
	struct gpu *gpu = loader->gpu;
	cuda_address table = memory->table;
	size_t bytes = memory->table_bytes;
	struct loaded_kernel loaded;

	if (path->variable &&
	    !(loader_find(loader, kernel, &loaded) &&
	      GPU_CALL(gpu, module_global, &table, &bytes, loaded.handle, path->variable)))
		return false;
	if (bytes > memory->words.bytes)
		return fail(gpu->error, CODE_NO_PROOF, "the kernels do not belong to this program");
	for (uint32_t i = 0; i < bytes / sizeof(uint64_t); i++)
		memory->words.words[i] =
			(uint64_t)table_word(seed, 2 * i + 1) << 32 | table_word(seed, 2 * i);
	arguments->table = table;
	arguments->table_words = (uint32_t)(bytes / sizeof(uint32_t));
	return GPU_CALL(gpu, upload, table, memory->words.words, bytes, gpu->stream);
}

bool path_prepare(struct gpu *gpu, const struct path_memory *memory, const struct path *path,
		  cuda_function function, struct path_arguments *arguments, uint32_t *shared_bytes)
{
	arguments->scratch = memory->scratch;
	arguments->scratch_bytes = (uint32_t)memory->scratch_bytes;
	if (path->reads_textures) {
		arguments->descriptors[0].handle = memory->textures.line;
		arguments->descriptors[1].handle = memory->textures.plane;
	}
	*shared_bytes = path->shared_bytes == ALL_SHARED ? (uint32_t)memory->most_shared_bytes
							 : path->shared_bytes;
	return (*shared_bytes == 0 || GPU_CALL(gpu, function_set, function,
					       FUNCTION_MAX_DYNAMIC_SHARED, (int)*shared_bytes)) &&
	       (!path->describe || path->describe(gpu, memory, arguments));
}
