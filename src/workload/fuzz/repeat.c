#include "workload/fuzz/repeat.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCKS_EACH = 2, STEADY_RUNS = 3, TRACING_RUNS = 12, MOST_NEIGHBOURS = 8 };

/* Wrong blocks on one multiprocessor point to it if their chance is below this. */
#define NEGLIGIBLE 1e-6

struct fuzz_mismatch mismatch_of(const struct wrong_value *wrong)
{
	return (struct fuzz_mismatch){wrong->output, wrong->thread, wrong->expected, wrong->actual};
}

struct fuzz_mismatch *mismatch_new(const struct wrong_value *wrong)
{
	struct fuzz_mismatch *mismatch = wrong->found ? schema_new(&fuzz_mismatch_schema) : NULL;

	if (mismatch)
		*mismatch = mismatch_of(wrong);
	return mismatch;
}

static bool in_same_place(const struct wrong_value *a, const struct wrong_value *b)
{
	return a->found == b->found && a->output == b->output && a->thread == b->thread;
}

/*
 * Compares the thread and output but not the value, since code that reads an unwritten register
 * gives any value. A bad multiprocessor spoils too few blocks, and a bad memory cell moves.
 */
static struct wrong_value majority_value(const block_result_list *blocks)
{
	const struct wrong_value *leader = &blocks->items[0].wrong;
	uint64_t lead = 0;
	uint64_t same = 0;

	/* This is the Boyer-Moore majority vote. */
	LIST_EACH(const struct block_result, block, *blocks) {
		leader = lead == 0 ? &block->wrong : leader;
		lead = in_same_place(leader, &block->wrong) ? lead + 1 : lead - 1;
	}
	LIST_EACH(const struct block_result, block, *blocks)
		same += in_same_place(leader, &block->wrong);
	return 3 * same > 2 * blocks->count ? *leader : (struct wrong_value){0};
}

static bool all_gave(const block_result_list *blocks, const struct wrong_value *value)
{
	LIST_EACH(const struct block_result, block, *blocks)
		if (!in_same_place(value, &block->wrong) || block->wrong.actual != value->actual)
			return false;
	return true;
}

bool are_uniform(const struct repeats *a, const struct repeats *b)
{
	return a->is_uniform && b->is_uniform && in_same_place(&a->wrong, &b->wrong) &&
	       a->wrong.actual == b->wrong.actual;
}

static bool add_repeat(struct compile_worker *worker, struct rerun rerun, block_result_list *blocks,
		       struct repeats *repeats)
{
	const uint64_t first = blocks->count;
	uint64_t wrong = 0;

	rerun.blocks = BLOCKS_EACH * worker->multiprocessors;
	if (!programs_rerun(worker, &rerun, blocks))
		return false;
	for (uint64_t i = first; i < blocks->count; i++) {
		wrong += blocks->items[i].wrong.found;
		if (!repeats->wrong.found)
			repeats->wrong = blocks->items[i].wrong;
	}
	repeats->is_widespread |= wrong > UINT64_C(2) * BLOCKS_EACH;
	return true;
}

bool repeat_everywhere(struct compile_worker *worker, const struct program *programs, size_t entry,
		       struct repeats *repeats)
{
	struct rerun rerun = {.programs = programs, .entry = entry, .before = entry};
	block_result_list blocks = {0};
	bool ok = true;

	*repeats = (struct repeats){0};
	for (; ok && rerun.round < STEADY_RUNS; rerun.round++)
		ok = add_repeat(worker, rerun, &blocks, repeats);

	const struct wrong_value steady = ok ? majority_value(&blocks) : (struct wrong_value){0};

	if (steady.found)
		*repeats = (struct repeats){.wrong = steady,
					    .is_steady = true,
					    .is_widespread = true,
					    .is_uniform = all_gave(&blocks, &steady)};
	free(blocks.items);
	return ok;
}

bool repeat_among_neighbours(const struct fuzz_module *module, size_t entry,
			     struct repeats *repeats)
{
	const size_t count = module->count;
	struct rerun rerun = {.programs = module->programs, .entry = entry};
	block_result_list blocks = {0};
	bool ok = repeat_everywhere(module->worker, module->programs, entry, repeats);

	while (ok && !repeats->is_steady && ++rerun.round < count &&
	       rerun.round <= MOST_NEIGHBOURS) {
		rerun.before = (entry + count - rerun.round) % count;
		ok = add_repeat(module->worker, rerun, &blocks, repeats);
	}
	free(blocks.items);
	return ok;
}

static bool repeat_at(const struct fuzz_module *module, size_t entry, uint64_t level,
		      struct repeats *repeats)
{
	return programs_compile(module->worker, module->programs, module->count, level,
				COMPILE_NO_LIMIT) &&
	       repeat_among_neighbours(module, entry, repeats);
}

bool follows_level(const struct fuzz_module *module, size_t entry, bool *follows)
{
	struct repeats other;
	struct repeats again;

	if (!repeat_at(module, entry, module->level > 0 ? 0 : module->top_level, &other) ||
	    !repeat_at(module, entry, module->level, &again))
		return false;
	*follows = !other.wrong.found && again.is_widespread;
	return true;
}

static uint64_t count_sms(const block_result_list *blocks, bool only_wrong)
{
	number_list seen = {0};

	LIST_EACH(const struct block_result, block, *blocks)
		if ((block->wrong.found || !only_wrong) && !numbers_contain(&seen, block->sm))
			*LIST_ADD(seen) = block->sm;
	free(seen.items);
	return seen.count;
}

static void count_repeats(const block_result_list *blocks, struct fuzz_glitch *glitch)
{
	uint64_t sm = UNKNOWN;

	glitch->repeats = blocks->count;
	glitch->wrong_sms = count_sms(blocks, true);
	LIST_EACH(const struct block_result, block, *blocks) {
		glitch->wrong_repeats += block->wrong.found;
		sm = block->wrong.found ? block->sm : sm;
	}

	const double chance =
		pow((double)count_sms(blocks, false), 1 - (double)glitch->wrong_repeats);

	glitch->sm = glitch->wrong_sms == 1 && chance < NEGLIGIBLE ? sm : UNKNOWN;
}

static bool locate(struct compile_worker *worker, const struct program *program, uint64_t level,
		   struct fuzz_glitch *glitch)
{
	block_result_list blocks = {0};
	bool ok = programs_compile(worker, program, 1, level, COMPILE_NAMES_SM | COMPILE_NO_LIMIT);

	for (uint64_t round = 0; ok && round < TRACING_RUNS; round++)
		ok = add_repeat(worker, (struct rerun){program, .round = round}, &blocks,
				&(struct repeats){0});
	count_repeats(&blocks, glitch);
	free(blocks.items);
	return ok;
}

bool trace_glitch(struct compile_worker *worker, const struct program *program, uint64_t level,
		  struct fuzz_glitch *glitch)
{
	struct fuzz_glitch control = {0};

	if (!locate(worker, program, level, glitch))
		return false;
	if (glitch->sm == UNKNOWN)
		return true;
	if (!locate(worker, &copy_program, level, &control))
		return false;
	if (control.wrong_repeats == 0 || control.sm == glitch->sm)
		glitch->misreads = answer_of(control.wrong_repeats > 0);
	return true;
}
