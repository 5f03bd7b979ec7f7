/* Running chosen blocks within a budget: one at a time, and more only while they wait. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "interpreter/execute/warp.h"

/* A block's turn ends when it has only polled for so many rounds, or has run for so long. */
enum { IDLE_ROUNDS = 4, INSTRUCTIONS_PER_TURN = 1 << 22 };

struct grid_run {
	const struct ptx_launch *launch;
	const uint64_t *numbers;
	uint64_t count, started;
	uint64_t most_blocks, most_instructions;
	LIST_OF(struct ptx_block *) blocks; /* the first `running` of them are in use */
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
	uint64_t blocks;

	if (!launch->kernel->is_entry || !launch->kernel->code.count)
		return "this is no kernel, or it was not decoded";
	if (launch->observer_count > PTX_MAX_OBSERVERS)
		return "there are too many observers";
	if (threads < 1 || threads > PTX_MAX_WARPS * LANES)
		return "the block is empty or too big";
	if (__builtin_mul_overflow((uint64_t)grid[0] * grid[1], grid[2], &blocks) || !blocks)
		return "the grid is empty or too big";
	for (uint64_t i = 0; run->numbers && i < run->count; i++)
		if (run->numbers[i] >= blocks)
			return "a block lies outside the grid";
	return !run->numbers && run->count > blocks ? "a block lies outside the grid" : NULL;
}

static void start_block(struct grid_run *run)
{
	if (run->running == run->blocks.count) {
		struct ptx_block *block = *LIST_ADD(run->blocks) = allocate(1, sizeof(*block));

		ptx_block_open(block, run->launch);
	}
	struct ptx_block *block = run->blocks.items[run->running++];
	block->instructions = 0;
	ptx_block_start(block, run->numbers ? run->numbers[run->started] : run->started);
	run->result.instructions += block->instructions;
	run->started++;
}

/* Returns whether the block has more to do. */
static bool take_turn(struct grid_run *run, struct ptx_block *block)
{
	struct ptx_result *result = &run->result;
	const uint64_t before = block->instructions;
	uint32_t idle_rounds = 0;
	bool goes_on = true;

	block->instruction_limit = before + smaller(run->most_instructions - result->instructions,
						    UINT64_MAX - before);
	while (goes_on && idle_rounds < IDLE_ROUNDS &&
	       block->instructions - before < INSTRUCTIONS_PER_TURN) {
		const uint64_t changes = block->changes, spins = block->spins;

		EACH_LANE(index, block->live_warps)
		{
			ptx_warp_run(&block->warps[index]);
		}
		goes_on = ptx_block_goes_on(block);
		idle_rounds = block->changes != changes ? 0 : idle_rounds + (block->spins != spins);
	}
	result->instructions += block->instructions - before;
	result->blocks_waited |= goes_on && idle_rounds == IDLE_ROUNDS;
	if (block->stop.kind)
		result->stop = block->stop;
	return goes_on || block->stop.kind;
}

static bool may_go_on(struct grid_run *run)
{
	if (!run->result.stop.kind && run->result.instructions > run->most_instructions)
		stop_run(run, PTX_OUT_OF_INSTRUCTIONS, "the budget of instructions is spent");
	return !run->result.stop.kind;
}

/* Returns how many blocks have ended. The others keep their order. */
static uint64_t give_turns(struct grid_run *run)
{
	const uint64_t running = run->running;

	run->running = 0;
	for (uint64_t i = 0; i < running; i++) {
		struct ptx_block *block = run->blocks.items[i];

		if (may_go_on(run) && !take_turn(run, block)) {
			ptx_block_end(block);
			continue;
		}
		run->blocks.items[i] = run->blocks.items[run->running];
		run->blocks.items[run->running++] = block;
	}
	return running - run->running;
}

static void run_blocks(struct grid_run *run)
{
	uint64_t wanted = 1;

	while (run->result.finished_blocks < run->count && may_go_on(run)) {
		while (run->running < wanted && run->started < run->count)
			start_block(run);
		const uint64_t ended = give_turns(run);
		const uint64_t more = run->result.blocks_waited ? run->running : 1;

		run->result.finished_blocks += ended;
		wanted = ended ? larger(run->running, 1)
			       : smaller(run->running + more, run->most_blocks);
	}
}

struct ptx_result ptx_run(const struct ptx_launch *launch, const uint64_t *blocks, uint64_t count,
			  struct ptx_budget budget)
{
	struct grid_run run = {launch, blocks, count, .most_instructions = budget.instructions};
	const char *problem = launch_problem(&run);
	const uint64_t bytes = problem ? 0 : ptx_block_bytes(launch);

	if (problem) {
		stop_run(&run, PTX_BAD_LAUNCH, problem);
	} else if (bytes > budget.bytes || bytes == UINT64_MAX) {
		stop_run(&run, PTX_OUT_OF_MEMORY, "one block needs more memory than it may have");
	} else {
		run.most_blocks = budget.bytes / bytes;
		run_blocks(&run);
	}
	for (uint64_t i = 0; i < run.blocks.count; i++) {
		if (i < run.running)
			ptx_block_end(run.blocks.items[i]);
		ptx_block_close(run.blocks.items[i]);
		free(run.blocks.items[i]);
	}
	free(run.blocks.items);
	return run.result;
}
