/* Embedded PTX, compiled by the driver when it is first needed. */
#ifndef KERNEL_LOADER_H
#define KERNEL_LOADER_H

#include "gpu/gpu.h"

/* Its text names the PTX version and the target that it needs. */
struct module {
	const char *ptx;
	const struct kernel *const *kernels; /* NULL ends the list */
	bool has_no_sink;
};

/* The numbers repeat the PTX. If they differ, the first launch has no proof. */
struct kernel {
	const struct module *module;
	const char *entry;
	uint32_t threads;
	uint32_t thread_words;
	uint32_t extra_visits;	/* how many more blocks than one work on each word */
	bool power_of_two_grid; /* the grid is rounded up */
	uint32_t halvings; /* of a launch, for a kernel so slow that it would hold up a display */
	const struct kernel *release; /* it must follow, over the same source; or NULL */
};

/* What one block handles. */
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

/*
 * The same for a module that a GPU or driver may be too old for. That is no error, and gives a
 * reason for the caller to free.
 */
bool loader_offer(struct loader *loader, const struct module *module, char **reason);

bool loader_has(const struct loader *loader, const struct kernel *kernel);
bool loader_find(struct loader *loader, const struct kernel *kernel, struct loaded_kernel *found);

#endif
