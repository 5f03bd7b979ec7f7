#include "kernel/loop_kernels.h"

#include <assert.h>
#include <stddef.h>

#include "base/number.h"
#include "reference/pattern.h"

enum { VECTOR_BYTES = 16 };

static_assert(sizeof(struct chunk_entry) == 32, "CHUNK_KERNEL");
static_assert(offsetof(struct run_slot, stayed) == 36, "STAYED");

extern const char ptx_loop[];

const struct kernel kernel_restore_chunks = {&module_loop, "restore_chunks", 256};
const struct kernel kernel_compare_chunks = {&module_loop, "compare_chunks", 256};
/* Every GPU's multiprocessors hold a multiple of so many threads. */
const struct kernel kernel_occupy = {&module_loop, "occupy", 512};
const struct kernel kernel_await_arrivals = {&module_loop, "await_arrivals", 1};
const struct kernel kernel_release_occupy = {&module_loop, "release", 1};

const struct module module_loop = {ptx_loop,
				   KERNELS(&kernel_restore_chunks, &kernel_compare_chunks,
					   &kernel_occupy, &kernel_await_arrivals,
					   &kernel_release_occupy),
				   .has_no_sink = true};

struct chunk_entry chunk_entry_of(cuda_address live, cuda_address copy, uint64_t bytes)
{
	const uint64_t vector_bytes = live % VECTOR_BYTES ? 0 : round_down(bytes, VECTOR_BYTES);

	return (struct chunk_entry){.live = live,
				    .copy = copy,
				    .bytes = (uint32_t)bytes,
				    .vector_bytes = (uint32_t)vector_bytes,
				    .check = 3 * live + 5 * copy +
					     17 * (vector_bytes << 32 | bytes)};
}

bool loop_kernel_queue(struct loader *loader, const struct kernel *kernel, uint64_t blocks,
		       cuda_stream stream, void **arguments)
{
	struct loaded_kernel loaded;

	return loader_find(loader, kernel, &loaded) &&
	       GPU_CALL(loader->gpu, launch, loaded.function, (uint32_t)blocks, 1, 1,
			kernel->threads, 1, 1, 0, stream, arguments, NULL);
}

bool chunk_kernel_queue(struct loader *loader, const struct kernel *kernel,
			struct chunk_table table, cuda_address slot, uint64_t *proof)
{
	uint64_t token = random_next(&loader->token_state) | 1;

	*proof += table.weight * token;
	return table.count == 0 ||
	       loop_kernel_queue(loader, kernel, table.count, loader->gpu->stream,
				 (void *[]){&table.entries, &slot, &token});
}
