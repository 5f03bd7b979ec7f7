/*
 * Runs transfers between GPUs at the same time (an "exchange"). Each GPU (an "endpoint") fills and
 * checks its sources, and poisons its targets with wrong data so that a lost write shows. Then the
 * data crosses, and each receiver checks it.
 */
#include "workload/peer/exchange.h"

#include <inttypes.h>

#include "base/clock.h"
#include "kernel/bench_kernels.h"
#include "kernel/catalog.h"

/* A millisecond or two. */
enum { MOST_HOPS = 1024 };

static const struct method_info {
	const struct kernel *kernel; /* NULL for the copy engine */
	bool pulls;		     /* the receiver moves the data */
} methods[METHOD_COUNT] = {
	[METHOD_READ_ENGINE] = {NULL, true},
	[METHOD_WRITE_KERNEL] = {&kernel_transfer},
	[METHOD_READ_KERNEL] = {&kernel_transfer, true},
	[METHOD_ATOMICS] = {&kernel_toggle},
	[METHOD_LATENCY] = {&kernel_chase, true},
	[METHOD_DUPLEX_KERNEL] = {&kernel_transfer},
	[METHOD_ONE_TO_ALL] = {NULL, true},
};

static struct endpoint *issuer_of(enum method method, const struct transfer *transfer)
{
	return methods[method].pulls ? transfer->to : transfer->from;
}

struct exchange exchange_of(enum method method, struct transfer *transfer)
{
	return (struct exchange){method, issuer_of(method, transfer), {transfer, 1}};
}

uint64_t hops_of(const struct transfer *transfer)
{
	return smaller(transfer->bytes / LINE_BYTES, MOST_HOPS);
}

static bool begin(struct endpoint *end, const struct module *module)
{
	if (!endpoint_use(end))
		return false;
	end->is_busy = end->is_busy || batch_begin(&end->batch, &end->session.loader, module);
	return end->is_busy;
}

static bool finish(struct endpoint *end)
{
	end->is_busy = false;
	return endpoint_use(end) && batch_end(&end->batch, &end->outcome);
}

/* A failure stays in the endpoint's session, where finish_local_work() finds it. */
static void queue_local(struct endpoint *end, const struct kernel *kernel, uint64_t offset,
			uint64_t bytes, struct pattern pattern)
{
	const struct pattern placed = pattern_moved(pattern, 0, offset / WORD_BYTES);
	const struct sweep sweep = sweep_over(kernel, offset, bytes, placed);

	if (end->session.error.code == CODE_NONE && begin(end, &module_core))
		(void)sweep_queue(&end->batch, &end->session.arena, &sweep);
}

static bool has_proof(const struct outcome *outcome)
{
	return outcome->proven && !outcome->misread;
}

static bool all_healthy(const struct exchange *exchange)
{
	LIST_EACH(const struct transfer, transfer, exchange->transfers)
		if (!transfer->from->is_healthy || !transfer->to->is_healthy)
			return false;
	return true;
}

/* Waits for the work that GPUs do in their own memory, and drops each GPU that failed at it. */
static void finish_local_work(struct mesh *mesh, bool data_is_own)
{
	LIST_EACH(struct endpoint, end, mesh->ends) {
		const bool was_busy = end->is_busy;

		if (was_busy)
			mesh_announce(mesh, PHASE_WORKING, end, NULL,
				      "GPU %" PRIu64 " was %s its own memory", end->record.index,
				      data_is_own ? "filling" : "checking");

		const bool is_right = !was_busy || (finish(end) && has_proof(&end->outcome) &&
						    !(data_is_own && end->outcome.bad_words > 0));

		if (end->is_healthy && !(is_right && end->session.error.code == CODE_NONE))
			endpoint_drop(mesh, end, &end->outcome);
	}
}

static void choose_patterns(struct mesh *mesh, enum method method, struct transfer *transfer)
{
	const uint64_t key = random_next(&mesh->random_state);

	transfer->data = method == METHOD_LATENCY ? chase_pattern(0, key) : pattern_random(key);
	/* Atomics send only the flip, so the flip must be random too. */
	transfer->flip =
		method == METHOD_ATOMICS ? random_next(&mesh->random_state) | 1 : UINT64_MAX;
	transfer->poison = pattern_flipped(transfer->data, transfer->flip);
	transfer->outcome = (struct outcome){.proven = true};
}

static void fill_buffers(struct mesh *mesh, struct exchange *exchange)
{
	LIST_EACH(struct transfer, transfer, exchange->transfers) {
		const uint64_t bytes = transfer->bytes;

		choose_patterns(mesh, exchange->method, transfer);
		if (exchange->method != METHOD_ATOMICS) {
			queue_local(transfer->from, &kernel_fill, transfer->source, bytes,
				    transfer->data);
			queue_local(transfer->from, &kernel_verify, transfer->source, bytes,
				    transfer->data);
		}
		if (exchange->method != METHOD_LATENCY)
			queue_local(transfer->to, &kernel_fill,
				    mesh->buffer_bytes + transfer->target, bytes, transfer->poison);
	}
	finish_local_work(mesh, true);
}

static bool queue_move(const struct mesh *mesh, enum method method, const struct transfer *transfer)
{
	const struct kernel *kernel = methods[method].kernel;
	const struct session *from = &transfer->from->session;
	const struct session *to = &transfer->to->session;
	struct endpoint *issuer = issuer_of(method, transfer);
	struct gpu *gpu = &issuer->session.gpu;
	const struct kernel_arguments arguments = {
		.source = from->arena.chunks.items->address + transfer->source,
		.target = to->arena.chunks.items->address + mesh->buffer_bytes + transfer->target,
		.words = transfer->bytes / WORD_BYTES,
		.offset = transfer->source,
		.flip = transfer->flip,
		.want = transfer->data,
	};

	if (!kernel)
		return GPU_CALL(gpu, peer_copy, arguments.target, to->gpu.context, arguments.source,
				from->gpu.context, transfer->bytes, gpu->stream);
	if (method != METHOD_LATENCY)
		return launch_over_words(&issuer->batch, kernel, false, arguments);

	const struct launch chase = launch_chase(arguments, hops_of(transfer));

	return batch_launch(&issuer->batch, kernel, &chase.grid, chase.arguments);
}

static bool wait_for_event(struct endpoint *end, cuda_event event)
{
	struct gpu *gpu = &end->session.gpu;

	return endpoint_use(end) && GPU_CALL(gpu, stream_follow, gpu->stream, event, 0);
}

/* No transfer starts before the timer does, and the timer stops only when all have ended. */
static bool move_all(struct mesh *mesh, struct exchange *exchange)
{
	const struct kernel *kernel = methods[exchange->method].kernel;
	const struct module *module = kernel ? kernel->module : NULL;
	struct endpoint *timer = exchange->timer;
	bool ok = begin(timer, module);

	LIST_EACH(const struct transfer, transfer, exchange->transfers) {
		struct endpoint *issuer = issuer_of(exchange->method, transfer);
		const bool joins = !issuer->is_busy;

		ok = ok && begin(issuer, module) &&
		     (!joins || wait_for_event(issuer, timer->session.gpu.started)) &&
		     queue_move(mesh, exchange->method, transfer);
	}
	LIST_EACH(struct endpoint, end, mesh->ends)
		if (end->is_busy && end != timer)
			ok = ok && endpoint_use(end) && gpu_stop_timer(&end->session.gpu) &&
			     wait_for_event(timer, end->session.gpu.stopped);
	ok = ok && finish(timer);
	exchange->seconds = timer->outcome.seconds;
	LIST_EACH(struct endpoint, end, mesh->ends)
		if (end->is_busy)
			ok = ok && finish(end);
	return ok;
}

static void announce(struct mesh *mesh, const struct exchange *exchange)
{
	const struct transfer *first = exchange->transfers.items;
	const char *method = method_names[exchange->method];
	const uint64_t from = first->from->record.index;
	const uint64_t to = first->to->record.index;

	if (method_is_collective(exchange->method) && exchange->transfers.count > 1)
		mesh_announce(mesh, PHASE_WORKING, NULL, NULL, "copying %s", method);
	else if (exchange->transfers.count > 1)
		mesh_announce(mesh, PHASE_WORKING, first->from, first->to,
			      "copying between GPU %" PRIu64 " and GPU %" PRIu64 " by %s", from, to,
			      method);
	else
		mesh_announce(mesh, PHASE_WORKING, first->from, first->to,
			      "copying from GPU %" PRIu64 " to GPU %" PRIu64 " by %s", from, to,
			      method);
}

/* A driver error during a transfer counts against the mesh, not against a GPU. */
static bool run_transfers(struct mesh *mesh, struct exchange *exchange)
{
	announce(mesh, exchange);
	LIST_EACH(struct endpoint, end, mesh->ends)
		end->session.gpu.error = &mesh->error;

	const bool ok = move_all(mesh, exchange);

	LIST_EACH(struct endpoint, end, mesh->ends)
		end->session.gpu.error = &end->session.error;
	LIST_EACH(struct transfer, transfer, exchange->transfers) {
		struct endpoint *issuer = issuer_of(exchange->method, transfer);

		if (ok && issuer->is_healthy && !has_proof(&issuer->outcome))
			endpoint_drop(mesh, issuer, &(struct outcome){0});
		if (exchange->method == METHOD_LATENCY)
			transfer->outcome = issuer->outcome;
	}
	return ok;
}

static void queue_check(const struct mesh *mesh, const struct transfer *transfer)
{
	queue_local(transfer->to, &kernel_verify, mesh->buffer_bytes + transfer->target,
		    transfer->bytes, transfer->data);
}

/* A GPU checks all its transfers in one batch. Recheck each alone, to see which was wrong. */
static void check_each(struct mesh *mesh, struct exchange *exchange, struct endpoint *end)
{
	const struct outcome all = end->outcome;
	uint64_t found = 0;

	LIST_EACH(struct transfer, transfer, exchange->transfers) {
		if (transfer->to != end || !end->is_healthy)
			continue;
		queue_check(mesh, transfer);
		finish_local_work(mesh, false);
		transfer->outcome = end->outcome;
		found += end->outcome.bad_words;
	}
	/* Data that arrived wrong stays wrong, so another count means that the GPU misreads. */
	if (end->is_healthy && found != all.bad_words)
		endpoint_drop(mesh, end, found > all.bad_words ? &end->outcome : &all);
}

static void check_targets(struct mesh *mesh, struct exchange *exchange)
{
	LIST_EACH(struct endpoint, end, mesh->ends)
		end->outcome.bad_words = 0;
	LIST_EACH(const struct transfer, transfer, exchange->transfers)
		queue_check(mesh, transfer);
	finish_local_work(mesh, false);
	LIST_EACH(struct endpoint, end, mesh->ends)
		if (end->is_healthy && end->outcome.bad_words > 0)
			check_each(mesh, exchange, end);
}

static void count_load(struct mesh *mesh, const struct exchange *exchange, double seconds)
{
	LIST_EACH(struct endpoint, end, mesh->ends) {
		bool took_part = false;

		LIST_EACH(const struct transfer, transfer, exchange->transfers)
			took_part |= transfer->from == end || transfer->to == end;
		end->record.load_seconds += took_part ? seconds : 0;
	}
}

bool exchange_run(struct mesh *mesh, struct exchange *exchange)
{
	const double started = clock_now();

	if (!mesh_continues(mesh) || !all_healthy(exchange))
		return false;
	fill_buffers(mesh, exchange);
	if (!all_healthy(exchange) || !run_transfers(mesh, exchange) || !all_healthy(exchange))
		return false;
	if (exchange->method != METHOD_LATENCY)
		check_targets(mesh, exchange);
	count_load(mesh, exchange, clock_now() - started);
	return all_healthy(exchange);
}
