/* What a kernel of ptx/datapath needs beyond an arithmetic one: memory, and words to read. */
#ifndef KERNEL_PATH_H
#define KERNEL_PATH_H

#include <assert.h>

#include "gpu/arena.h"
#include "kernel/loader.h"
#include "kernel/textures.h"

enum { DESCRIPTOR_BYTES = 128, DESCRIPTORS = 2, SMALLEST_SCRATCH_BYTES = 1024 };

/* As much shared memory as a block can have. */
#define ALL_SHARED UINT32_MAX

/* ptx/datapath/moves.m4 has the same layout. */
struct path_arguments {
	_Alignas(64) union {
		uint64_t handle;
		uint8_t bytes[DESCRIPTOR_BYTES];
	} descriptors[DESCRIPTORS];
	uint64_t table;
	uint64_t scratch; /* a slot for each block, side by side */
	uint32_t table_words;
	uint32_t scratch_bytes; /* of a slot */
	uint32_t first_slot;
	uint32_t zero;
};

static_assert(sizeof(struct path_arguments) == 320, "ITERATION_ARGUMENTS");

/* The table and the scratch memory start at multiples of 1 KiB. */
struct path_memory {
	const struct arena *arena;
	cuda_address allocation; /* only if the arena is too small */
	cuda_address table;
	uint64_t table_bytes; /* a power of two, and about as large as L1 or larger */
	cuda_address scratch;
	uint64_t scratch_bytes; /* for each block */
	uint64_t slots;
	uint64_t most_shared_bytes;
	bool has_textures;
	struct textures textures; /* over the table, if a path reads them */
	struct host_buffer words; /* on their way to a table */
};

struct calculation;

/* All members are optional. */
struct path {
	uint32_t shared_bytes;	 /* dynamic; or ALL_SHARED */
	uint32_t scratch_bytes;	 /* the least for each block, a multiple of 1 KiB */
	uint32_t cluster_blocks; /* as in the kernel's .reqnctapercluster: 2 or 4 */
	/* If errors may come from either of two multiprocessors: a kernel that can tell which. */
	const struct calculation *arbiter;
	const char *variable; /* of the module, which is then the table; 64 KiB at most */
	bool reads_textures;  /* whose handles are then its descriptors */
	/* Fills in the descriptors before each launch. False for a driver error. */
	bool (*describe)(struct gpu *gpu, const struct path_memory *memory,
			 struct path_arguments *arguments);
};

/* Adds what one more path needs to `needs`, which starts as zeros. */
void path_add_needs(struct path *needs, const struct path *path);

bool path_memory_open(struct path_memory *memory, struct gpu *gpu, const struct arena *arena,
		      const struct path *needs, uint64_t slots);
/*
 * Puts the table and the scratch memory at the start of the arena, so that they keep no memory from
 * the memory tests. Each launch needs this, since a diagnosis may have allocated the arena afresh.
 */
bool path_memory_place(struct path_memory *memory, struct gpu *gpu);
bool path_memory_close(struct path_memory *memory, struct gpu *gpu);

/* Fills the table of this path and kernel with the words of the seed, on the GPU's stream. */
bool path_fill_table(struct loader *loader, const struct path_memory *memory,
		     const struct path *path, const struct kernel *kernel, uint32_t seed,
		     struct path_arguments *arguments);

/* Sets the other arguments, and lets the function have its `shared_bytes`. */
bool path_prepare(struct gpu *gpu, const struct path_memory *memory, const struct path *path,
		  cuda_function function, struct path_arguments *arguments, uint32_t *shared_bytes);

#endif
