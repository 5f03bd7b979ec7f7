/* Embedded PTX, compiled by the driver when it is first needed. */
#ifndef KERNEL_LOADER_H
#define KERNEL_LOADER_H

#include "gpu/gpu.h"

struct module {
	const char *ptx;		     /* or a cubin */
	const struct kernel *const *kernels; /* made by KERNELS() */
	bool has_no_sink;
};

#define KERNELS(...) \
	(const struct kernel *const[]) \
	{ \
		__VA_ARGS__, NULL \
	}

/* The numbers must match those in the PTX, or the first launch fails its proof of work. */
struct kernel {
	const struct module *module;
	const char *entry;
	uint32_t threads;
	uint32_t thread_words;
	uint32_t extra_visits;	      /* blocks beyond the first that work on each word */
	bool power_of_two_grid;	      /* the grid is rounded up */
	uint32_t halvings;	      /* halve a slow kernel's launches, to keep a display smooth */
	const struct kernel *release; /* undoes this kernel's cache hints; or NULL */
};

/* A tile is the words that one block handles. */
static inline uint64_t kernel_tile_words(const struct kernel *kernel)
{
	return (uint64_t)kernel->threads * kernel->thread_words;
}

struct loaded_kernel {
	const struct kernel *kernel;
	cuda_function function;
	cuda_module handle;
	cuda_address sink;
};

struct loader {
	struct gpu *gpu;
	uint64_t jit_level; /* UNKNOWN for the driver's default */
	LIST_OF(struct loaded_kernel) loaded;
	struct host_buffer readback; /* where results arrive */
	uint64_t token_state;
	bool was_refused; /* the driver turned down the text of the last module */
};

bool loader_open(struct loader *loader, struct gpu *gpu, uint64_t jit_level);
bool loader_close(struct loader *loader);

/* Loading takes device memory, so load what will be needed before the rest is taken. */
bool loader_load(struct loader *loader, const struct module *module);

/* Does nothing if the module is not loaded. */
bool loader_unload(struct loader *loader, const struct module *module);

/*
 * Loads a module that the GPU or driver may be too old for. That is no error: the result is false,
 * with a reason that the caller frees.
 */
bool loader_offer(struct loader *loader, const struct module *module, char **reason);

bool loader_has(const struct loader *loader, const struct kernel *kernel);
bool loader_find(struct loader *loader, const struct kernel *kernel, struct loaded_kernel *found);

#endif
