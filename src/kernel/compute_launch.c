#include "kernel/compute_launch.h"

#include <math.h>

#include "reference/pattern.h"

/* ptx/compute/iterations.m4 has the same layout. */
struct compute_arguments {
	uint64_t answers;
	uint64_t trace;
	uint32_t traced_sm;
	uint32_t traced_block;
	uint32_t planted_thread;
	uint32_t planted_flip;
	uint64_t stamp; /* unique to the launch, so that no old answer can pass */
	struct work work;
};

static_assert(sizeof(struct compute_arguments) == 104, "ITERATION_ARGUMENTS");

/* Bits that count in every format of a result or a sum, FP8's short sums included. */
enum { LOWEST_PLANTED_BIT = 15, PLANTED_BITS = 5 };

bool answer_buffers_open(struct answer_buffers *buffers, struct gpu *gpu)
{
	const uint64_t blocks = larger(gpu->facts->device.multiprocessors, 2);

	*buffers = (struct answer_buffers){.fewest_blocks = blocks, .most_blocks = 4 * blocks};
	return host_buffer_create(gpu, &buffers->answers,
				  buffers->most_blocks * sizeof(struct block_answer)) &&
	       host_buffer_create(gpu, &buffers->trace, sizeof(struct trace));
}

bool answer_buffers_close(struct answer_buffers *buffers, struct gpu *gpu)
{
	bool ok = path_memory_close(&buffers->paths, gpu);

	ok = host_buffer_destroy(gpu, &buffers->answers) && ok;
	return host_buffer_destroy(gpu, &buffers->trace) && ok;
}

const struct trace *calculation_trace(const struct answer_buffers *buffers)
{
	return (const struct trace *)buffers->trace.words;
}

/* Block 0's approximate results are traced for the CPU to bound, so the plant goes elsewhere. */
static bool needs_bounds(const struct compute_launch *compute)
{
	return compute->known && compute->calculation->ref->is_approximate && !compute->is_traced;
}

static uint64_t blocks_of(const struct answer_buffers *buffers,
			  const struct compute_launch *compute)
{
	const struct path *path = compute->calculation->path;
	const uint64_t cluster = path ? larger(path->cluster_blocks, 1) : 1;

	return round_up(larger(compute->blocks, buffers->fewest_blocks), cluster);
}

static bool prepare_path(struct loader *loader, struct path_memory *memory,
			 const struct compute_launch *compute, cuda_function function,
			 struct path_arguments *arguments, uint32_t *shared_bytes)
{
	const struct calculation *own = compute->calculation;
	const struct calculation *owner = compute->table_of ? compute->table_of : own;

	arguments->first_slot = (uint32_t)(compute->expected.stamp % compute->expected.blocks);
	return !own->path ||
	       (path_memory_place(memory, loader->gpu) &&
		path_fill_table(loader, memory, owner->path, &owner->kernel, compute->work.seed,
				arguments) &&
		path_prepare(loader->gpu, memory, own->path, function, arguments, shared_bytes));
}

bool calculation_start(struct loader *loader, struct answer_buffers *buffers,
		       struct compute_launch *compute)
{
	struct gpu *gpu = loader->gpu;
	const struct path *path = compute->calculation->path;
	const uint64_t blocks = blocks_of(buffers, compute);
	const uint64_t others = (blocks - 1) * COMPUTE_THREADS;
	struct compute_arguments arguments = {
		.answers = buffers->answers.address,
		.trace = buffers->trace.address,
		.traced_sm = compute->is_traced ? compute->traced_sm : NO_INDEX,
		.traced_block = needs_bounds(compute) ? 0 : NO_INDEX,
		.planted_thread = compute->plant
					  ? (uint32_t)(COMPUTE_THREADS + compute->plant % others)
					  : NO_INDEX,
		.planted_flip = UINT32_C(1)
				<< (LOWEST_PLANTED_BIT + (compute->plant >> 32) % PLANTED_BITS),
		.stamp = random_next(&loader->token_state),
		.work = compute->work,
	};
	struct path_arguments path_arguments = {0};
	void *parameters[] = {&arguments, &path_arguments};
	uint32_t shared_bytes = 0;
	struct loaded_kernel loaded;

	compute->expected = (struct expected_answers){
		.blocks = blocks,
		.cluster_blocks = path ? path->cluster_blocks : 0,
		.stamp = arguments.stamp,
		.last_iteration = compute->work.first_iteration + compute->work.iterations,
		.planted_thread = arguments.planted_thread};
	return loader_find(loader, &compute->calculation->kernel, &loaded) &&
	       prepare_path(loader, &buffers->paths, compute, loaded.function, &path_arguments,
			    &shared_bytes) &&
	       (compute->beside || gpu_start_timer(gpu)) &&
	       GPU_CALL(gpu, launch, loaded.function, (unsigned int)blocks, 1, 1, COMPUTE_THREADS,
			1, 1, shared_bytes, compute->beside ? compute->beside : gpu->stream,
			parameters, NULL) &&
	       (compute->beside || gpu_stop_timer(gpu));
}

/*
 * The CPU accepts block 0's traced results if they lie within bounds, and hashes them. Those hashes
 * are the right answer only if all blocks agree, since block 0 may be the bad one.
 */
static void check_bounds(const struct answer_buffers *buffers, const struct compute_launch *compute,
			 struct block_state *block, struct launch_results *results)
{
	const struct block_answer *answers = (const struct block_answer *)buffers->answers.words;
	struct expected_answers expected = compute->expected;

	block->trace = calculation_trace(buffers);
	reference_compute(compute->calculation->ref, block);
	expected.key = block->hashes;
	for (uint32_t thread = 0; results->alike && thread < COMPUTE_THREADS; thread++)
		if (!trace_has_hash(block, thread, answers->hashes[0][thread]))
			*results = (struct launch_results){0};
	if (results->alike)
		check_answers(answers, &expected, results);
}

bool calculation_finish(struct loader *loader, const struct answer_buffers *buffers,
			const struct compute_launch *compute, struct launch_results *results)
{
	const struct reference *ref = compute->calculation->ref;
	struct gpu *gpu = loader->gpu;
	struct expected_answers expected = compute->expected;
	struct block_state block = {compute->work};

	/* The CPU does its share while the GPU works. */
	if (compute->known && !ref->is_approximate) {
		reference_compute(ref, &block);
		expected.key = block.hashes;
	}
	if (compute->beside ? !GPU_CALL(gpu, stream_wait, compute->beside) : !gpu_wait(gpu))
		return false;
	check_answers((const struct block_answer *)buffers->answers.words, &expected, results);
	if (needs_bounds(compute))
		check_bounds(buffers, compute, &block, results);
	results->operations = block.operations / compute->work.iterations / compute->work.depth;
	results->seconds = NAN;
	return compute->beside || gpu_read_timer(gpu, &results->seconds);
}

bool calculation_run(struct loader *loader, struct answer_buffers *buffers,
		     struct compute_launch compute, struct launch_results *results)
{
	return calculation_start(loader, buffers, &compute) &&
	       calculation_finish(loader, buffers, &compute, results);
}
