/*
 * What the driver's calls cost. They are repeated between two events, which see the host's time
 * too. Each call writes a piece of the memory under test, and all the pieces are then verified.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "workload/bench/measure.h"
#include "workload/compute/compute.h"

enum { PIECE_BYTES = 32, FEWEST_CALLS = 4 };

extern const char ptx_calls[];
static const struct module module_calls;
static const struct kernel kernel_fill_few = {&module_calls, "fill_few", 32, 1};
static const struct module module_calls = {ptx_calls, KERNELS(&kernel_fill_few)};

struct calls {
	bool (*call)(struct pass *pass, struct batch *batch, const struct region *piece);
	uint64_t count;
	enum unit unit;
	const char *counted;
	enum transfer_method moved_by;
	double seconds;
};

static bool fill_at(struct batch *batch, const struct kernel *kernel, cuda_address address,
		    const struct region *piece)
{
	return launch_over_words(
		batch, kernel, false,
		(struct kernel_arguments){
			address, address, piece->bytes / WORD_BYTES,
			.next = pattern_moved(piece->holds, piece->offset / WORD_BYTES, 0)});
}

static bool queue_launch(struct pass *pass, struct batch *batch, const struct region *piece)
{
	return fill_at(batch, &kernel_fill_few, region_address(pass, piece), piece);
}

/* These spin, as programs do by default. gpu_wait() sleeps, which would time the scheduler. */
static bool launch_and_wait(struct pass *pass, struct batch *batch, const struct region *piece)
{
	return queue_launch(pass, batch, piece) &&
	       gpu_spin(&pass->session->gpu, pass->session->gpu.stream);
}

static bool copy_and_wait(struct pass *pass, struct batch *batch, const struct region *piece)
{
	const struct host_buffer *host = &batch->loader->readback;

	host_fill(host, piece, &piece->holds);
	return arena_upload(&pass->session->arena, piece->offset, host->words, piece->bytes) &&
	       gpu_spin(&pass->session->gpu, pass->session->gpu.stream);
}

static uint64_t spare_bytes(const struct session *session)
{
	return smaller(64 * MIB, round_down(session->record->memory.total_bytes / 64, KIB));
}

static bool allocate_use_and_free(struct pass *pass, struct batch *batch,
				  const struct region *piece)
{
	struct gpu *gpu = &pass->session->gpu;
	cuda_address address;

	if (!GPU_CALL(gpu, memory_alloc, &address, larger(spare_bytes(pass->session) / 2, KIB)))
		return false;

	const bool ok = fill_at(batch, &kernel_fill_few, address, piece) &&
			GPU_CALL(gpu, device_copy, region_address(pass, piece), address,
				 piece->bytes, gpu->stream) &&
			gpu_spin(gpu, gpu->stream);

	return GPU_CALL(gpu, memory_free, address) && ok;
}

/* A text that the driver has never seen cannot be in its cache. */
static bool compile_and_run(struct pass *pass, struct batch *batch, const struct region *piece)
{
	struct loader loader = {.gpu = batch->loader->gpu, .jit_level = batch->loader->jit_level};
	char *ptx = text_format("%s.visible .const .u64 unique = %" PRIu64 ";\n", ptx_calls,
				random_next(&batch->loader->token_state));
	struct kernel kernel = kernel_fill_few;
	const struct module module = {ptx, KERNELS(&kernel)};

	kernel.module = &module;

	const bool ok =
		fill_at(&(struct batch){&loader}, &kernel, region_address(pass, piece), piece) &&
		gpu_spin(loader.gpu, loader.gpu->stream);

	free(ptx);
	return loader_close(&loader) && ok;
}

static bool make_calls(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	struct calls *calls = step->context;
	struct region piece = {step->writes->offset, PIECE_BYTES, step->leaves};
	struct batch batch;
	bool ok =
		loader_load(pass->loader, &module_calls) && batch_begin(&batch, pass->loader, NULL);

	for (uint64_t i = 0; ok && i < calls->count; i++, piece.offset += PIECE_BYTES)
		ok = calls->call(pass, &batch, &piece);
	if (!ok || !batch_end(&batch, outcome))
		return false;
	calls->seconds = outcome->seconds;
	return true;
}

static void add_sample(struct pass *pass, const struct calls *calls)
{
	struct result_table *table = &pass->session->results;
	const struct test *test = pass->params.test;
	struct result *row = result_row(table, test->name);
	const double each = calls->seconds / (double)calls->count;

	text_set(&row->group, test->group);
	text_set(&row->counted, calls->counted);
	row->unit = calls->unit;
	row->flags = RESULT_BENCHMARK | RESULT_HOST_BOUND;
	row->seconds += calls->seconds;
	sampler_add(result_samples(table, test->name),
		    calls->unit == UNIT_NANOSECONDS ? each * 1e9 : 1 / each);
}

/* Allocations and new code need memory that is not under test. */
static bool free_spare(struct pass *pass)
{
	struct session *session = pass->session;
	const uint64_t spare = spare_bytes(session);
	size_t free_bytes;
	size_t total_bytes;

	if (!pass_is_live(pass) || !GPU_CALL(&session->gpu, memory_info, &free_bytes, &total_bytes))
		return false;
	if (free_bytes >= spare - spare / 4 || session->arena.bytes < 2 * spare ||
	    pass->is_experiment)
		return true;

	const enum phase before = session_enter(session, PHASE_PREPARING);
	const bool ok = arena_retake(&session->arena, session->arena.bytes - spare);

	(void)session_enter(session, before);
	pass->params.bytes = smaller(pass->params.bytes, session->arena.bytes);
	return ok;
}

static void time_calls(struct pass *pass, struct calls calls)
{
	const uint64_t wanted = (uint64_t)((double)calls.count * size_share(pass->session));
	const bool counts = !pass->is_experiment && !pass->params.is_silent;

	/* These few bytes are no test of the memory. */
	pass->params.is_silent = true;
	pass->over |= !free_spare(pass);
	calls.count = smaller(larger(wanted, smaller(calls.count, FEWEST_CALLS)),
			      pass->params.bytes / PIECE_BYTES);

	struct region region = pass_part(pass, 0, calls.count * PIECE_BYTES);

	pass_step(pass, &(struct step){
				.name = pass->params.test->name,
				.writes = &region,
				.leaves = pass_random_pattern(pass),
				.moved_by = calls.moved_by,
				.bytes_pending = region.bytes,
				.run = make_calls,
				.context = &calls,
			});
	pass_verify(pass, &region);
	if (!pass->over && !pass->saw_fault && counts)
		add_sample(pass, &calls);
}

#define DRIVER_BENCHMARK(id, name, summary, ...) \
	static void id##_run(struct pass *pass) \
	{ \
		time_calls(pass, (struct calls){__VA_ARGS__}); \
	} \
	DEFINE_TEST(id, name, "driver", summary, .run = id##_run, .module = &module_calls, \
		    .needs_no_memory = true)

DRIVER_BENCHMARK(bench_launch, "launch", "launching a tiny kernel and waiting for it",
		 launch_and_wait, 512, UNIT_NANOSECONDS, "launch + wait");
DRIVER_BENCHMARK(bench_launch_rate, "launch-rate", "launching tiny kernels without waiting",
		 queue_launch, 2048, UNIT_PER_SECOND, "launches");
DRIVER_BENCHMARK(bench_small_copy, "small-copy", "sending 32 bytes and waiting for them",
		 copy_and_wait, 512, UNIT_NANOSECONDS, "copy + wait", MOVED_BY_UPLOAD);
DRIVER_BENCHMARK(bench_allocate, "allocate", "allocating 32 MiB, using it and freeing it",
		 allocate_use_and_free, 16, UNIT_NANOSECONDS, "allocate, use, free");
DRIVER_BENCHMARK(bench_jit, "jit", "compiling a small module, and its first launch",
		 compile_and_run, 1, UNIT_NANOSECONDS, "compile, load, run");
