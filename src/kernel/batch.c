#include "kernel/batch.h"

#include <string.h>

enum { SINK_WORDS = sizeof(struct sink) / WORD_BYTES, REREADS = 4 };

bool batch_begin(struct batch *batch, struct loader *loader, const struct module *module)
{
	struct gpu *gpu = loader->gpu;
	struct loaded_kernel loaded = {0};

	if (module &&
	    !(loader_find(loader, module->kernels[0], &loaded) &&
	      GPU_CALL(gpu, device_set, loaded.sink, 0, sizeof(struct sink) / 4, gpu->stream)))
		return false;
	*batch = (struct batch){.loader = loader, .sink = loaded.sink};
	return gpu_start_timer(gpu);
}

bool batch_launch(struct batch *batch, const struct kernel *kernel, const struct grid *grid,
		  struct kernel_arguments arguments)
{
	struct gpu *gpu = batch->loader->gpu;
	struct loaded_kernel loaded;
	void *parameters[] = {&arguments, grid->second_parameter};

	arguments.token = random_next(&batch->loader->token_state) | 1;
	batch->expected.words += grid->words;
	batch->expected.signature += grid->words * arguments.token;
	return loader_find(batch->loader, kernel, &loaded) &&
	       (grid->shared_bytes == 0 ||
		GPU_CALL(gpu, function_set, loaded.function, FUNCTION_MAX_DYNAMIC_SHARED,
			 (int)grid->shared_bytes)) &&
	       GPU_CALL(gpu, launch, loaded.function, (unsigned int)grid->blocks,
			(unsigned int)larger(grid->repeats, 1), 1, kernel->threads, 1, 1,
			(unsigned int)grid->shared_bytes, gpu->stream, parameters, NULL);
}

static uint64_t *sink_copy(const struct batch *batch, size_t which)
{
	return batch->loader->readback.words + which * SINK_WORDS;
}

static bool fetch_sink(struct batch *batch, size_t which)
{
	struct gpu *gpu = batch->loader->gpu;

	return GPU_CALL(gpu, download, sink_copy(batch, which), batch->sink, sizeof(struct sink),
			gpu->stream);
}

static void interpret(const struct batch *batch, struct outcome *outcome)
{
	struct sink sink;

	memcpy(&sink, sink_copy(batch, 0), sizeof(sink));
	sink_interpret(&sink, &batch->expected, outcome);
}

/* The GPU may misread the sink too, so a sink that is not clean is reread and put to a vote. */
static bool read_sink_again(struct batch *batch, struct outcome *outcome)
{
	uint64_t *first = sink_copy(batch, 0);
	bool misread = false;

	for (size_t which = 1; which <= REREADS; which++)
		if (!fetch_sink(batch, which))
			return false;
	if (!gpu_wait(batch->loader->gpu))
		return false;
	for (size_t word = 0; word < SINK_WORDS; word++) {
		const uint64_t voted = majority_of(first + word, REREADS + 1, SINK_WORDS);

		misread |= voted != first[word];
		first[word] = voted;
	}
	interpret(batch, outcome);
	outcome->misread = misread;
	return true;
}

bool batch_end(struct batch *batch, struct outcome *outcome)
{
	struct gpu *gpu = batch->loader->gpu;

	*outcome = (struct outcome){.proven = true};
	if (!gpu_stop_timer(gpu) || (batch->sink && !fetch_sink(batch, 0)) || !gpu_wait(gpu))
		return false;
	if (batch->sink)
		interpret(batch, outcome);
	if ((!outcome->proven || outcome->bad_words > 0) && !read_sink_again(batch, outcome))
		return false;
	return gpu_read_timer(gpu, &outcome->seconds);
}

bool launch_run(struct loader *loader, const struct launch *launch, struct outcome *outcome)
{
	struct batch batch;

	return batch_begin(&batch, loader, launch->kernel->module) &&
	       batch_launch(&batch, launch->kernel, &launch->grid, launch->arguments) &&
	       batch_end(&batch, outcome);
}
