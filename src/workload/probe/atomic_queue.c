/* The inputs and the reference of ptx/probes/atomic-queue.ptx. */
#include "workload/probe/probe.h"

enum { BLOCK_QUEUES = 4, REPORTED_MARK = 111 };

struct queue {
	uint32_t tail;
	uint32_t count;
	uint32_t slots[2];
};

struct shape {
	const char *name;
	uint32_t blocks;
	uint32_t threads;
	uint32_t mark;
	uint32_t shared_turn;
	bool starts_empty;
};

extern const char ptx_atomic_queue[];

static void push(struct queue *queue, uint32_t item)
{
	queue->slots[queue->tail] = item + queue->tail;
	queue->tail ^= 1;
	queue->count++;
}

static struct plan_buffer *plan_queues(struct plan *plan, const struct shape *shape, uint32_t item)
{
	const uint64_t count = (uint64_t)shape->blocks * BLOCK_QUEUES;
	struct plan_buffer *buffer = plan_buffer(plan, USE_BOTH, count * sizeof(struct queue),
						 "queues (%s)", shape->name);
	struct queue *before = buffer->initial;
	struct queue *after = buffer->expected;

	if (!shape->starts_empty)
		plan_fill_random(plan, before, buffer->bytes);
	for (uint64_t i = 0; i < count; i++) {
		before[i].tail &= 1;
		after[i] = before[i];
		for (uint32_t thread = 0; thread < shape->threads; thread++)
			push(&after[i], item);
	}
	return buffer;
}

static void plan_shape(struct plan *plan, const struct shape *shape)
{
	const uint32_t count = shape->blocks * shape->threads;
	const uint32_t item = 1 + plan_pick(plan, INT32_MAX);
	struct plan_buffer *copies = plan_buffer(plan, USE_OUTPUT, count * sizeof(struct queue),
						 "copies (%s)", shape->name);
	struct plan_buffer *marks =
		plan_buffer(plan, USE_OUTPUT, count * sizeof(uint32_t), "marks (%s)", shape->name);
	struct plan_launch *launch =
		plan_launch(plan, "atomic_queue", (struct dim3){shape->blocks, 1, 1},
			    (struct dim3){shape->threads, 1, 1});
	struct queue *copy = copies->expected;
	uint32_t *mark = marks->expected;

	for (uint32_t i = 0; i < count; i++) {
		copy[i] = (struct queue){i & 1, i, {shape->mark, shape->mark}};
		push(&copy[i], item);
		mark[i] = shape->mark;
	}
	launch_pass_buffer(launch, plan_queues(plan, shape, item), 0);
	launch_pass_buffer(launch, copies, 0);
	launch_pass_buffer(launch, marks, 0);
	launch_pass_value(launch, shape->mark);
	launch_pass_value(launch, item);
	launch_pass_value(launch, shape->shared_turn);
}

static void make_plan(struct plan *plan)
{
	const uint32_t mark = plan_pick(plan, UINT32_MAX);
	/* The count is odd, so that every tail moves, and spans several warps. */
	const uint32_t threads = 65 + 2 * plan_pick(plan, 32);

	plan_shape(plan, &(struct shape){.name = "one thread",
					 .blocks = 1,
					 .threads = 1,
					 .mark = REPORTED_MARK,
					 .starts_empty = true});
	plan_shape(plan, &(struct shape){.name = "many threads",
					 .blocks = 3,
					 .threads = threads,
					 .mark = mark,
					 .shared_turn = 1});
}

const struct builtin_probe probe_atomic_queue = {
	.name = "atomic-queue",
	.summary = "atomics on a queue in global and shared memory, and by generic addresses",
	.ptx = ptx_atomic_queue,
	.plan = make_plan,
};
