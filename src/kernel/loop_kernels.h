/* The kernels that run around a captured launch. ptx/loop.m4 has the same layouts. */
#ifndef KERNEL_LOOP_KERNELS_H
#define KERNEL_LOOP_KERNELS_H

#include "kernel/loader.h"

/* A piece of a launch's memory, and a copy of what it held before the launch or afterwards. */
struct chunk_entry {
	cuda_address live, copy;
	uint32_t bytes, vector_bytes;
	uint64_t check;
};

/* What the kernels of one run leave. It starts as zeros. */
struct run_slot {
	uint64_t proof;
	uint64_t bad_words;
	cuda_address bad_address; /* of one of them */
	uint32_t arrived;	  /* blocks of the occupying kernel */
	uint32_t arrived_before;  /* the launch */
	uint32_t released;
	uint32_t stayed; /* until after the launch */
	uint64_t padding[3];
};

/* A table of entries on the GPU, of which a kernel takes the first `count`. */
struct chunk_table {
	cuda_address entries;
	uint64_t count;
	uint64_t weight; /* the sum of their chunk_weight() */
};

extern const struct module module_loop;
extern const struct kernel kernel_restore_chunks, kernel_compare_chunks, kernel_occupy,
	kernel_await_arrivals, kernel_release_occupy;

/* The copy must be aligned to 16 bytes. */
struct chunk_entry chunk_entry_of(cuda_address live, cuda_address copy, uint64_t bytes);

static inline uint64_t chunk_weight(const struct chunk_entry *entry)
{
	return entry->live + entry->bytes;
}

bool loop_kernel_queue(struct loader *loader, const struct kernel *kernel, uint64_t blocks,
		       cuda_stream stream, void **arguments);

/* Queues a kernel over a table, and adds to `proof` what it must add to the slot's. */
bool chunk_kernel_queue(struct loader *loader, const struct kernel *kernel,
			struct chunk_table table, cuda_address slot, uint64_t *proof);

#endif
