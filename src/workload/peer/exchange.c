/*
 * The owner fills and checks each source, and poisons each target. Then the data crosses, and each
 * target's owner checks it. The GPUs do each of these three stages side by side.
 */
#include "workload/peer/exchange.h"

#include <inttypes.h>

#include "base/clock.h"
#include "kernel/bench_kernels.h"
#include "kernel/catalog.h"

/* A millisecond or two. */
enum { MOST_HOPS = 1024 };

static const struct way {
	const struct kernel *kernel; /* NULL for the copy engine */
	bool pulls;		     /* the receiver moves the data */
} ways[METHOD_COUNT] = {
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
	return ways[method].pulls ? transfer->to : transfer->from;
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
	if (!end_use(end))
		return false;
	end->is_busy = end->is_busy || batch_begin(&end->batch, &end->session.loader, module);
	return end->is_busy;
}

static bool finish(struct endpoint *end)
{
	end->is_busy = false;
	return end_use(end) && batch_end(&end->batch, &end->outcome);
}

/* A failure stays in the end's session, where settle() finds it. */
static void queue_own(struct endpoint *end, const struct kernel *kernel, uint64_t offset,
		      uint64_t bytes, struct pattern pattern)
{
	const struct pattern placed = pattern_moved(pattern, 0, offset / WORD_BYTES);
	const struct sweep sweep = {kernel, offset, offset, bytes, placed, placed};

	if (end->session.error.code == CODE_NONE && begin(end, &module_core))
		(void)sweep_queue(&end->batch, &end->session.arena, &sweep);
}

static bool has_proof(const struct outcome *outcome)
{
	return outcome->proven && !outcome->misread;
}

static bool all_are_sound(const struct exchange *exchange)
{
	LIST_EACH(const struct transfer, transfer, exchange->transfers)
		if (!transfer->from->is_healthy || !transfer->to->is_healthy)
			return false;
	return true;
}

/* Waits for the work that GPUs do within themselves, and gives up each that it went wrong on. */
static void settle(struct mesh *mesh, bool data_is_own)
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
			end_give_up(mesh, end, &end->outcome);
	}
}

static void draw_data(struct mesh *mesh, enum method method, struct transfer *transfer)
{
	const uint64_t key = random_next(&mesh->random_state);

	transfer->data = method == METHOD_LATENCY ? chase_pattern(0, key) : pattern_random(key);
	/* What atomics send is the flip, so theirs must be fresh too. */
	transfer->flip =
		method == METHOD_ATOMICS ? random_next(&mesh->random_state) | 1 : UINT64_MAX;
	transfer->poison = pattern_flipped(transfer->data, transfer->flip);
	transfer->outcome = (struct outcome){.proven = true};
}

static void load(struct mesh *mesh, struct exchange *exchange)
{
	LIST_EACH(struct transfer, transfer, exchange->transfers) {
		const uint64_t bytes = transfer->bytes;

		draw_data(mesh, exchange->method, transfer);
		if (exchange->method != METHOD_ATOMICS) {
			queue_own(transfer->from, &kernel_fill, transfer->source, bytes,
				  transfer->data);
			queue_own(transfer->from, &kernel_verify, transfer->source, bytes,
				  transfer->data);
		}
		if (exchange->method != METHOD_LATENCY)
			queue_own(transfer->to, &kernel_fill, mesh->buffer_bytes + transfer->target,
				  bytes, transfer->poison);
	}
	settle(mesh, true);
}

static bool queue_move(const struct mesh *mesh, enum method method, const struct transfer *transfer)
{
	const struct kernel *kernel = ways[method].kernel;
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

static bool follow(struct endpoint *end, cuda_event event)
{
	struct gpu *gpu = &end->session.gpu;

	return end_use(end) && GPU_CALL(gpu, stream_follow, gpu->stream, event, 0);
}

/* None starts before the timer does, and that stops only when all have. */
static bool move_all(struct mesh *mesh, struct exchange *exchange)
{
	const struct kernel *kernel = ways[exchange->method].kernel;
	const struct module *module = kernel ? kernel->module : NULL;
	struct endpoint *timer = exchange->timer;
	bool ok = begin(timer, module);

	LIST_EACH(const struct transfer, transfer, exchange->transfers) {
		struct endpoint *issuer = issuer_of(exchange->method, transfer);
		const bool joins = !issuer->is_busy;

		ok = ok && begin(issuer, module) &&
		     (!joins || follow(issuer, timer->session.gpu.started)) &&
		     queue_move(mesh, exchange->method, transfer);
	}
	LIST_EACH(struct endpoint, end, mesh->ends)
		if (end->is_busy && end != timer)
			ok = ok && end_use(end) && gpu_stop_timer(&end->session.gpu) &&
			     follow(timer, end->session.gpu.stopped);
	ok = ok && finish(timer);
	exchange->seconds = timer->outcome.seconds;
	LIST_EACH(struct endpoint, end, mesh->ends)
		if (end->is_busy)
			ok = ok && finish(end);
	return ok;
}

static void announce_crossing(struct mesh *mesh, const struct exchange *exchange)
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

/* Whatever the driver calls an error here is not held against a GPU. */
static bool cross(struct mesh *mesh, struct exchange *exchange)
{
	announce_crossing(mesh, exchange);
	LIST_EACH(struct endpoint, end, mesh->ends)
		end->session.gpu.error = &mesh->error;

	const bool ok = move_all(mesh, exchange);

	LIST_EACH(struct endpoint, end, mesh->ends)
		end->session.gpu.error = &end->session.error;
	LIST_EACH(struct transfer, transfer, exchange->transfers) {
		struct endpoint *issuer = issuer_of(exchange->method, transfer);

		if (ok && issuer->is_healthy && !has_proof(&issuer->outcome))
			end_give_up(mesh, issuer, &(struct outcome){0});
		if (exchange->method == METHOD_LATENCY)
			transfer->outcome = issuer->outcome;
	}
	return ok;
}

static void queue_check(const struct mesh *mesh, const struct transfer *transfer)
{
	queue_own(transfer->to, &kernel_verify, mesh->buffer_bytes + transfer->target,
		  transfer->bytes, transfer->data);
}

/* All that a GPU received was checked in one go, so now each is by itself, to tell whose it is. */
static void share_out(struct mesh *mesh, struct exchange *exchange, struct endpoint *end)
{
	const struct outcome all = end->outcome;
	uint64_t found = 0;

	LIST_EACH(struct transfer, transfer, exchange->transfers) {
		if (transfer->to != end || !end->is_healthy)
			continue;
		queue_check(mesh, transfer);
		settle(mesh, false);
		transfer->outcome = end->outcome;
		found += end->outcome.bad_words;
	}
	/* What has arrived wrong stays as it is, so the GPU has misread its own memory. */
	if (end->is_healthy && found != all.bad_words)
		end_give_up(mesh, end, found > all.bad_words ? &end->outcome : &all);
}

static void unload(struct mesh *mesh, struct exchange *exchange)
{
	LIST_EACH(struct endpoint, end, mesh->ends)
		end->outcome.bad_words = 0;
	LIST_EACH(const struct transfer, transfer, exchange->transfers)
		queue_check(mesh, transfer);
	settle(mesh, false);
	LIST_EACH(struct endpoint, end, mesh->ends)
		if (end->is_healthy && end->outcome.bad_words > 0)
			share_out(mesh, exchange, end);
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

	if (!mesh_continues(mesh) || !all_are_sound(exchange))
		return false;
	load(mesh, exchange);
	if (!all_are_sound(exchange) || !cross(mesh, exchange) || !all_are_sound(exchange))
		return false;
	if (exchange->method != METHOD_LATENCY)
		unload(mesh, exchange);
	count_load(mesh, exchange, clock_now() - started);
	return all_are_sound(exchange);
}
