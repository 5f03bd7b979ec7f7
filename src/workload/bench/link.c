/* The host link. The CPU writes what is sent and checks what arrives; a kernel checks the rest. */
#include "workload/bench/link_buffers.h"
#include "workload/bench/measure.h"
#include "workload/engine/link_lock.h"

enum direction { TO_DEVICE = 1, TO_HOST = 2, BOTH_WAYS = TO_DEVICE | TO_HOST };
enum mode { BY_ENGINE, BY_KERNEL, PAGEABLE, ALL_GPUS };

struct transfer {
	enum direction direction;
	enum mode mode;
	const struct link_buffers *buffers;
	const struct host_buffer *outgoing; /* goes to the region `up` */
	const struct host_buffer *incoming; /* comes from the region `down` */
	struct region up;
	struct region down;
};

static bool queue_kernel(const struct pass *pass, struct batch *batch,
			 const struct transfer *transfer)
{
	const uint64_t words = transfer->up.bytes / WORD_BYTES;
	const struct kernel_arguments down = {.source = region_address(pass, &transfer->down),
					      .target = transfer->incoming->address,
					      .words = words};
	const struct kernel_arguments up = {.source = transfer->outgoing->address,
					    .target = region_address(pass, &transfer->up),
					    .words = words,
					    .shape = {down.source, down.target}};

	return launch_over_words(
		batch, transfer->direction == BOTH_WAYS ? &kernel_exchange : &kernel_transfer,
		false, transfer->direction == TO_HOST ? down : up);
}

static bool queue_upload(struct pass *pass, const struct transfer *transfer)
{
	return arena_upload(&pass->session->arena, transfer->up.offset, transfer->outgoing->words,
			    transfer->up.bytes);
}

static bool queue_download(struct pass *pass, const struct transfer *transfer, cuda_stream stream)
{
	return GPU_CALL(&pass->session->gpu, download, transfer->incoming->words,
			region_address(pass, &transfer->down), transfer->down.bytes, stream);
}

static bool queue_engine(struct pass *pass, const struct transfer *transfer)
{
	struct gpu *gpu = &pass->session->gpu;
	const struct link_buffers *buffers = transfer->buffers;

	if (transfer->direction == TO_DEVICE)
		return queue_upload(pass, transfer);
	if (transfer->direction == TO_HOST)
		return queue_download(pass, transfer, gpu->stream);
	/* The second stream forks off after the timer starts, and joins before it stops. */
	return GPU_CALL(gpu, stream_follow, buffers->second_stream, gpu->started, 0) &&
	       queue_download(pass, transfer, buffers->second_stream) &&
	       queue_upload(pass, transfer) &&
	       GPU_CALL(gpu, event_record, buffers->second_done, buffers->second_stream) &&
	       GPU_CALL(gpu, stream_follow, gpu->stream, buffers->second_done, 0);
}

/* An untimed copy to the other half of the window wakes the link before the timer starts. */
static bool wake_link(struct pass *pass, const struct transfer *transfer)
{
	const struct region *up = &transfer->up;

	return transfer->direction != TO_DEVICE || transfer->mode == PAGEABLE ||
	       arena_upload(&pass->session->arena, up->offset + up->bytes,
			    transfer->outgoing->words, up->bytes);
}

static bool time_transfer(struct pass *pass, const struct transfer *transfer,
			  struct outcome *outcome)
{
	struct batch batch;

	if (transfer->mode == BY_KERNEL)
		return batch_begin(&batch, pass->loader, &module_bench) &&
		       queue_kernel(pass, &batch, transfer) && batch_end(&batch, outcome);
	return wake_link(pass, transfer) && batch_begin(&batch, pass->loader, NULL) &&
	       queue_engine(pass, transfer) && batch_end(&batch, outcome);
}

static bool run_transfer(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct transfer *transfer = step->context;
	struct session *session = pass->session;
	int lock = NO_LINK_LOCK;

	if (step->writes)
		host_fill(transfer->outgoing, step->writes, &step->leaves);
	session_heartbeat(session);
	/* A request to stop ends the pass after this step, as after any other. */
	if (transfer->mode == ALL_GPUS && !pass->is_experiment)
		(void)session_barrier(session, NAN);
	else
		lock = link_lock(session);

	const bool ok = time_transfer(pass, transfer, outcome);

	link_unlock(lock);
	if (ok && outcome->proven && step->checks)
		host_check(transfer->incoming, step->checks, outcome);
	return ok;
}

static void transfer_step(struct pass *pass, struct transfer *transfer)
{
	static const char *const counted[] = {
		[TO_DEVICE] = "sent", [TO_HOST] = "received", [BOTH_WAYS] = "sent + received"};
	const bool is_host_bound = transfer->mode == PAGEABLE || transfer->mode == ALL_GPUS;
	struct step step = {
		.name = transfer->direction == BOTH_WAYS ? kernel_exchange.entry
							 : kernel_transfer.entry,
		.counted = counted[transfer->direction],
		.flags = (transfer->direction == BOTH_WAYS ? RESULT_BOTH_WAYS : 0) |
			 (is_host_bound ? RESULT_HOST_BOUND : 0),
		.reach = REACH_LINK,
		.host = transfer->incoming,
		.run = run_transfer,
		.context = transfer,
	};

	if (transfer->direction & TO_DEVICE) {
		step.writes = &transfer->up;
		step.leaves = pass_random_pattern(pass);
		step.moved_by = MOVED_BY_UPLOAD;
		step.bytes_pending = transfer->up.bytes;
	}
	if (transfer->direction & TO_HOST) {
		step.checks = &transfer->down;
		step.bytes_checked = transfer->down.bytes;
	}
	pass_step(pass, &step);
	/* A step records one host buffer, and a duplex transfer has two. */
	transfer->up.host = transfer->outgoing;
}

static void link_run(struct pass *pass, enum direction direction, enum mode mode)
{
	struct link_buffers *buffers = pass->session->link;

	if (!pass_is_live(pass) || !link_buffers_choose_size(buffers, pass->session)) {
		pass->over = true;
		return;
	}

	const uint64_t bytes = bench_window(pass, 2 * buffers->bytes).bytes / 2;
	struct transfer transfer = {
		.direction = direction,
		.mode = mode,
		.buffers = buffers,
		.outgoing = mode == PAGEABLE ? &buffers->pageable : &buffers->outgoing,
		.incoming = mode == PAGEABLE ? &buffers->pageable : &buffers->incoming,
		.up = pass_part(pass, 0, bytes),
		.down = pass_part(pass, direction == BOTH_WAYS ? bytes : 0, bytes),
	};

	pass->working_set_bytes = direction == BOTH_WAYS ? 2 * bytes : bytes;
	/* The source is checked first, so that a fault in what arrives is the transfer's own. */
	if (direction & TO_HOST) {
		bench_prepare(pass, &transfer.down, pass_random_pattern(pass));
		bench_check(pass, &transfer.down);
	}
	transfer_step(pass, &transfer);
	if (direction & TO_DEVICE)
		bench_check(pass, &transfer.up);
}

#define LINK_BENCHMARK(id, name, direction, mode, summary) \
	static void id##_run(struct pass *pass) \
	{ \
		link_run(pass, direction, mode); \
	} \
	DEFINE_TEST(id, name, "link", summary, .run = id##_run, \
		    .module = (mode) == BY_KERNEL ? &module_bench : NULL, \
		    .open = link_buffers_open, .close = link_buffers_close)

LINK_BENCHMARK(bench_h2d, "h2d", TO_DEVICE, BY_ENGINE, "pinned host memory to the GPU");
LINK_BENCHMARK(bench_d2h, "d2h", TO_HOST, BY_ENGINE, "the GPU to pinned host memory");
LINK_BENCHMARK(bench_duplex, "duplex", BOTH_WAYS, BY_ENGINE, "both ways at once");
LINK_BENCHMARK(bench_h2d_kernel, "h2d-kernel", TO_DEVICE, BY_KERNEL,
	       "h2d by a kernel, not the copy engine");
LINK_BENCHMARK(bench_d2h_kernel, "d2h-kernel", TO_HOST, BY_KERNEL, "d2h by a kernel");
LINK_BENCHMARK(bench_duplex_kernel, "duplex-kernel", BOTH_WAYS, BY_KERNEL, "duplex by a kernel");
LINK_BENCHMARK(bench_h2d_pageable, "h2d-pageable", TO_DEVICE, PAGEABLE,
	       "h2d from ordinary, pageable memory");
LINK_BENCHMARK(bench_d2h_pageable, "d2h-pageable", TO_HOST, PAGEABLE, "d2h to pageable memory");
LINK_BENCHMARK(bench_h2d_all, "h2d-all-gpus", TO_DEVICE, ALL_GPUS,
	       "h2d on all GPUs at once, which shows a shared link");
LINK_BENCHMARK(bench_d2h_all, "d2h-all-gpus", TO_HOST, ALL_GPUS, "d2h on all GPUs at once");
