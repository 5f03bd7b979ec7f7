/* Running chosen blocks within a budget: a cluster at a time, and more only while they wait. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "interpreter/execute/shape.h"
#include "interpreter/execute/warp.h"

/* A block's turn ends when it has only polled for so many rounds, or has run for so long. */
enum { IDLE_ROUNDS = 4, INSTRUCTIONS_PER_TURN = 1 << 22 };

struct grid_run {
	const struct ptx_launch *launch;
	const uint64_t *numbers; /* of blocks, until the run begins; then of clusters */
	uint64_t count, started;
	uint64_t most_clusters, most_instructions;
	uint32_t size;			      /* of a cluster */
	LIST_OF(struct ptx_block *) clusters; /* the first `running` of them are in use */
	uint64_t running;
	struct ptx_result result;
};

static void stop_run(struct grid_run *run, enum ptx_stop_kind kind, const char *why)
{
	struct ptx_stop *stop = &run->result.stop;

	stop->kind = kind;
	memcpy(stop->text, why, strlen(why) + 1);
}

static const char *launch_problem(const struct grid_run *run)
{
	const struct ptx_launch *launch = run->launch;
	const uint32_t *block = launch->block, *grid = launch->grid;
	const double threads = (double)block[0] * block[1] * block[2];
	const uint64_t blocks = blocks_in(grid);

	if (!launch->kernel->is_entry || !launch->kernel->code.count)
		return "this is no kernel, or it was not decoded";
	if (launch->observer_count > PTX_MAX_OBSERVERS)
		return "there are too many observers";
	if (threads < 1 || threads > PTX_MAX_WARPS * LANES)
		return "the block is empty or too big";
	if (!blocks)
		return "the grid is empty or too big";
	if (ptx_cluster_size(launch) > PTX_MAX_CLUSTER)
		return "the cluster is too big";
	for (size_t axis = 0; axis < 3; axis++)
		if (grid[axis] % ptx_cluster_side(launch, axis))
			return "the grid is no whole number of clusters";
	for (uint64_t i = 0; run->numbers && i < run->count; i++)
		if (run->numbers[i] >= blocks)
			return "a block lies outside the grid";
	return !run->numbers && run->count > blocks ? "a block lies outside the grid" : NULL;
}

struct listed_cluster {
	uint64_t number, place;
};

static int by_place(const void *a, const void *b)
{
	const struct listed_cluster *first = a, *second = b;

	return ORDER_OF(first->place, second->place);
}

static int by_number(const void *a, const void *b)
{
	const struct listed_cluster *first = a, *second = b;

	return first->number == second->number ? by_place(a, b)
					       : ORDER_OF(first->number, second->number);
}

/* Turns the list of blocks into one of their clusters, each once. The caller frees it. */
static uint64_t *list_clusters(struct grid_run *run)
{
	struct listed_cluster *listed = allocate(run->count, sizeof(*listed));
	uint64_t *numbers = allocate(run->count, sizeof(*numbers)), count = 0;

	for (uint64_t i = 0; i < run->count; i++)
		listed[i] =
			(struct listed_cluster){cluster_of_block(run->launch, run->numbers[i]), i};
	qsort(listed, run->count, sizeof(*listed), by_number);
	for (uint64_t i = 0; i < run->count; i++)
		if (!count || listed[i].number != listed[count - 1].number)
			listed[count++] = listed[i];
	qsort(listed, count, sizeof(*listed), by_place);
	for (uint64_t i = 0; i < count; i++)
		numbers[i] = listed[i].number;
	free(listed);
	run->numbers = numbers;
	run->count = count;
	return numbers;
}

static struct ptx_block *open_cluster(const struct grid_run *run)
{
	struct ptx_block *blocks = allocate(run->size, sizeof(*blocks)), *members[PTX_MAX_CLUSTER];

	for (uint32_t rank = 0; rank < run->size; rank++)
		ptx_block_open(members[rank] = &blocks[rank], run->launch);
	ptx_cluster_join(members, run->size);
	return blocks;
}

static void start_cluster(struct grid_run *run)
{
	const uint64_t number = run->numbers ? run->numbers[run->started] : run->started;

	if (run->running == run->clusters.count)
		*LIST_ADD(run->clusters) = open_cluster(run);
	struct ptx_block *blocks = run->clusters.items[run->running++];
	for (uint32_t rank = 0; rank < run->size; rank++) {
		blocks[rank].instructions = 0;
		ptx_block_start(&blocks[rank], ptx_cluster_block(run->launch, number, rank));
		run->result.instructions += blocks[rank].instructions;
	}
	run->started++;
}

static void end_cluster(const struct grid_run *run, struct ptx_block *blocks)
{
	for (uint32_t rank = 0; rank < run->size; rank++)
		ptx_block_end(&blocks[rank]);
}

/* Returns whether the turn has ended because the block only polls. */
static bool take_turn(struct grid_run *run, struct ptx_block *block)
{
	struct ptx_result *result = &run->result;
	const uint64_t before = block->instructions;
	uint32_t idle_rounds = 0;

	block->instruction_limit = before + smaller(run->most_instructions - result->instructions,
						    UINT64_MAX - before);
	while (ptx_block_goes_on(block) && ptx_block_can_run(block) && idle_rounds < IDLE_ROUNDS &&
	       block->instructions - before < INSTRUCTIONS_PER_TURN) {
		const uint64_t changes = block->changes, spins = block->spins;

		EACH_LANE(index, block->live_warps)
		{
			ptx_warp_run(&block->warps[index]);
		}
		idle_rounds = block->changes != changes ? 0 : idle_rounds + (block->spins != spins);
	}
	result->instructions += block->instructions - before;
	if (block->stop.kind)
		result->stop = block->stop;
	return block->live_warps && idle_rounds == IDLE_ROUNDS;
}

static bool may_go_on(struct grid_run *run)
{
	if (!run->result.stop.kind && run->result.instructions > run->most_instructions)
		stop_run(run, PTX_OUT_OF_INSTRUCTIONS, "the budget of instructions is spent");
	return !run->result.stop.kind;
}

/* Its blocks take turns for as long as they help each other. Returns whether all have ended. */
static bool run_cluster(struct grid_run *run, struct ptx_block *blocks)
{
	const uint64_t before = run->result.instructions;
	bool changed, polls, lives;

	do {
		changed = polls = lives = false;
		for (struct ptx_block *block = blocks; block < blocks + run->size; block++) {
			const uint64_t changes = block->changes;

			polls |= may_go_on(run) && take_turn(run, block);
			changed |= run->size > 1 && block->changes != changes;
			lives |= block->live_warps || block->stop.kind;
		}
	} while (lives && changed && run->result.instructions - before < INSTRUCTIONS_PER_TURN);
	run->result.blocks_waited |= polls && !changed;
	return !lives;
}

/* Returns how many clusters have ended. The others keep their order. */
static uint64_t give_turns(struct grid_run *run)
{
	const uint64_t running = run->running;

	run->running = 0;
	for (uint64_t i = 0; i < running; i++) {
		struct ptx_block *blocks = run->clusters.items[i];

		if (run_cluster(run, blocks)) {
			end_cluster(run, blocks);
			continue;
		}
		run->clusters.items[i] = run->clusters.items[run->running];
		run->clusters.items[run->running++] = blocks;
	}
	return running - run->running;
}

static void run_clusters(struct grid_run *run)
{
	uint64_t *listed = run->numbers && run->size > 1 ? list_clusters(run) : NULL;
	uint64_t wanted = 1;

	if (!run->numbers)
		run->count = divide_up(run->count, run->size);
	while (run->result.finished_blocks < run->count * run->size && may_go_on(run)) {
		while (run->running < wanted && run->started < run->count)
			start_cluster(run);
		const uint64_t ended = give_turns(run);
		const uint64_t more = run->result.blocks_waited ? run->running : 1;

		run->result.finished_blocks += ended * run->size;
		wanted = ended ? larger(run->running, 1)
			       : smaller(run->running + more, run->most_clusters);
	}
	free(listed);
}

struct ptx_result ptx_run(const struct ptx_launch *launch, const uint64_t *blocks, uint64_t count,
			  struct ptx_budget budget)
{
	struct grid_run run = {launch, blocks, count, .most_instructions = budget.instructions};
	const char *problem = launch_problem(&run);
	const uint64_t bytes = problem ? 0 : ptx_block_bytes(launch);

	run.size = problem ? 1 : (uint32_t)ptx_cluster_size(launch);
	if (problem) {
		stop_run(&run, PTX_BAD_LAUNCH, problem);
	} else if (bytes > budget.bytes / run.size || bytes == UINT64_MAX) {
		stop_run(&run, PTX_OUT_OF_MEMORY, "one block needs more memory than it may have");
	} else {
		run.most_clusters = budget.bytes / run.size / bytes;
		run_clusters(&run);
	}
	for (uint64_t i = 0; i < run.clusters.count; i++) {
		if (i < run.running)
			end_cluster(&run, run.clusters.items[i]);
		for (uint32_t rank = 0; rank < run.size; rank++)
			ptx_block_close(&run.clusters.items[i][rank]);
		free(run.clusters.items[i]);
	}
	free(run.clusters.items);
	return run.result;
}
