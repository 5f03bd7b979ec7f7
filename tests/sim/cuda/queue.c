/* Submitted work. It runs as late as the API allows, so that a missing wait shows. */
#include <stdlib.h>

#include "../machine/calls.h"
#include "driver.h"

/* A real driver, too, makes the caller wait when this much is outstanding. */
enum { QUEUE_LIMIT = 1024 };

static bool take_turns(const struct operation *a, const struct operation *b)
{
	const struct CUstream_st *plain = &a->context->default_stream;

	return a->context == b->context &&
	       (a->stream == b->stream || (a->stream == plain && b->stream->blocking) ||
		(b->stream == plain && a->stream->blocking));
}

cuda_status queue_submit(cuda_context context, cuda_stream stream, const struct operation *op)
{
	struct operation *queued = allocate(1, sizeof(*queued));

	*queued = *op;
	queued->context = context;
	queued->stream = stream;
	queued->number = ++driver.submitted;
	queued->ready_ns = GREATER(op->ready_ns, driver.host_ns);
	queued->idle_ns = 1e9 * (wall_seconds() - context->created_seconds - context->busy_seconds +
				 context->reckoning_seconds);
	*(driver.last_queued ? &driver.last_queued->next : &driver.queue) = queued;
	driver.last_queued = queued;
	return ++driver.queued > QUEUE_LIMIT ? queue_wait(context, driver.queue->number)
					     : DRIVER_OK;
}

static void run_copy(struct memory *memory, const struct operation *op)
{
	struct region pageable = {
		.kind = REGION_PAGEABLE, .bytes = op->bytes, .host = op->pageable};
	const struct place host = {&pageable, 0};

	memory_copy(memory, op->to.region ? op->to : host, op->from.region ? op->from : host,
		    op->bytes);
}

static cuda_status run_launch(struct memory *memory, struct operation *op)
{
	if (op->fault && op->fault->kind == FAULT_CRASH)
		crash();
	if (op->fault && op->fault->kind == FAULT_ERROR)
		return (cuda_status)op->fault->driver.code;
	cache_upset(&memory->cache, op->launch_number);
	op->launch.start_ns = memory->cache.dram.now_ns;
	return launch_run(&op->launch, memory);
}

static double occupy(cuda_context context, enum engine engine, double start_ns, double ns)
{
	double *end_ns = &context->engine_end_ns[engine];

	return *end_ns = GREATER(*end_ns, start_ns) + ns;
}

/* Returns the virtual time at which the work ends. */
static double run_work(cuda_context context, struct operation *op, double start_ns)
{
	struct memory *memory = &context->memory;
	const double began = wall_seconds();
	const uint64_t uses = memory->cache.uses;

	memory_warm(memory, context->busy_seconds);
	memory->traffic = (struct traffic){0};
	memory->cache.fills = memory->cache.write_backs = 0;
	memory->cache.dram.now_ns = GREATER(memory->cache.dram.now_ns, start_ns + op->idle_ns);
	if (op->kind == OP_LAUNCH)
		context->sticky = run_launch(memory, op);
	else if (op->kind == OP_COPY)
		run_copy(memory, op);
	else if (op->kind == OP_PEER_COPY)
		peer_copy_run(op);
	else
		memory_set(memory, op->to, op->value, op->bytes);
	context->busy_seconds += wall_seconds() - began;
	if (op->kind == OP_LAUNCH && memory->cache.uses == uses)
		context->reckoning_seconds += wall_seconds() - began;

	const struct cost cost = cost_of(context, op);
	const double end_ns = occupy(context, cost.engine, start_ns, cost.ns);

	if (op->kind == OP_LAUNCH)
		note_launch_time(&driver.settings, cost.ns, op->launch.kernel->name);
	if (op->kind != OP_PEER_COPY ||
	    (cost.engine != ENGINE_SEND && cost.engine != ENGINE_RECEIVE))
		return end_ns;
	const double far_end_ns =
		occupy(peer_far_end(op), cost.engine == ENGINE_SEND ? ENGINE_RECEIVE : ENGINE_SEND,
		       start_ns, cost.ns);
	return GREATER(end_ns, far_end_ns);
}

static bool depends_on(const struct operation *op, const struct operation *earlier)
{
	return earlier->number == op->awaited || take_turns(op, earlier);
}

static void dequeue(struct operation *op)
{
	struct operation *before = NULL;

	for (struct operation *other = driver.queue; other != op; other = other->next)
		before = other;
	*(before ? &before->next : &driver.queue) = op->next;
	if (!op->next)
		driver.last_queued = before;
	driver.queued--;
	free(op->owned);
	free(op);
}

static void run_one(struct operation *op)
{
	double end_ns = GREATER(op->ready_ns, op->stream->end_ns);

	if (op->kind != OP_RECORD && op->kind != OP_FOLLOW)
		end_ns = run_work(op->context, op, end_ns);
	if (op->kind == OP_RECORD && op->event && op->event->record == op->number) {
		op->event->done = true;
		op->event->time_ns = end_ns;
	}
	op->stream->end_ns = end_ns;
	for (struct operation *later = op->next; later; later = later->next)
		if (depends_on(later, op))
			later->ready_ns = GREATER(later->ready_ns, end_ns);
	dequeue(op);
}

/* Returns something that has to run before `op` and is itself ready; or else `op`. */
static struct operation *next_towards(struct operation *op)
{
	for (struct operation *earlier = driver.queue; earlier != op; earlier = earlier->next)
		if (depends_on(op, earlier))
			return next_towards(earlier);
	return op;
}

cuda_status queue_run(cuda_context context, uint64_t number)
{
	struct operation *goal = driver.queue;

	while (goal && goal->number != number)
		goal = goal->next;
	while (goal && context->sticky == DRIVER_OK) {
		struct operation *op = next_towards(goal);
		const struct CUstream_st *stream = op->stream;

		if (op->context->sticky != DRIVER_OK)
			return op->context->sticky;
		if (op->fault && op->fault->kind == FAULT_HANG)
			return DRIVER_NOT_READY;
		if (op == goal)
			goal = NULL;
		run_one(op);
		if (!goal)
			driver.host_ns = GREATER(driver.host_ns, stream->end_ns);
	}
	return context->sticky;
}

cuda_status queue_wait(cuda_context context, uint64_t number)
{
	const cuda_status status = queue_run(context, number);

	if (status == DRIVER_NOT_READY)
		hang();
	return status;
}

static bool concerns(const struct operation *op, cuda_context context)
{
	return op->context == context ||
	       (op->kind == OP_PEER_COPY && (op->to.region->owner == &context->memory ||
					     op->from.region->owner == &context->memory));
}

cuda_status queue_drain(cuda_context context, cuda_stream stream)
{
	cuda_status status = context->sticky;

	while (status == DRIVER_OK) {
		const struct operation *op = driver.queue;

		while (op && !(stream ? op->stream == stream : concerns(op, context)))
			op = op->next;
		if (!op)
			break;
		status = queue_wait(context, op->number);
	}
	return status;
}

void queue_discard(cuda_context context)
{
	for (struct operation *op = driver.queue, *next; op; op = next) {
		next = op->next;
		if (concerns(op, context))
			dequeue(op);
	}
}
