#include "workload/fuzz/repeat.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCKS_EACH = 2, STEADY_RUNS = 3, TRACING_RUNS = 12, MOST_NEIGHBOURS = 8 };

/* That so many wrong blocks fall on one multiprocessor by chance. */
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
 * Places are compared and not values, since code that reads a stray register gives whatever lay
 * there. A bad multiprocessor spoils too few blocks, and a bad cell other places in each run.
 */
static struct wrong_value commonest_value(const block_result_list *verdicts)
{
	const struct wrong_value *leader = &verdicts->items[0].wrong;
	uint64_t lead = 0;
	uint64_t alike = 0;

	/* A majority survives when each vote cancels one that differs. */
	LIST_EACH(const struct block_result, verdict, *verdicts) {
		leader = lead == 0 ? &verdict->wrong : leader;
		lead = in_same_place(leader, &verdict->wrong) ? lead + 1 : lead - 1;
	}
	LIST_EACH(const struct block_result, verdict, *verdicts)
		alike += in_same_place(leader, &verdict->wrong);
	return 3 * alike > 2 * verdicts->count ? *leader : (struct wrong_value){0};
}

static bool all_gave(const block_result_list *verdicts, const struct wrong_value *value)
{
	LIST_EACH(const struct block_result, verdict, *verdicts)
		if (!in_same_place(value, &verdict->wrong) ||
		    verdict->wrong.actual != value->actual)
			return false;
	return true;
}

bool are_uniform(const struct repeats *a, const struct repeats *b)
{
	return a->is_uniform && b->is_uniform && in_same_place(&a->wrong, &b->wrong) &&
	       a->wrong.actual == b->wrong.actual;
}

static bool add_repeat(struct compile_worker *worker, struct rerun rerun,
		       block_result_list *verdicts, struct repeats *repeats)
{
	const uint64_t first = verdicts->count;
	uint64_t wrong = 0;

	rerun.blocks = BLOCKS_EACH * worker->multiprocessors;
	if (!programs_rerun(worker, &rerun, verdicts))
		return false;
	for (uint64_t i = first; i < verdicts->count; i++) {
		wrong += verdicts->items[i].wrong.found;
		if (!repeats->wrong.found)
			repeats->wrong = verdicts->items[i].wrong;
	}
	repeats->is_widespread |= wrong > UINT64_C(2) * BLOCKS_EACH;
	return true;
}

bool repeat_everywhere(struct compile_worker *worker, const struct program *programs, size_t entry,
		       struct repeats *repeats)
{
	block_result_list verdicts = {0};
	bool ok = true;

	*repeats = (struct repeats){0};
	for (uint64_t round = 0; ok && round < STEADY_RUNS; round++)
		ok = add_repeat(worker, (struct rerun){programs, entry, entry, .round = round},
				&verdicts, repeats);

	const struct wrong_value steady = ok ? commonest_value(&verdicts) : (struct wrong_value){0};

	if (steady.found)
		*repeats = (struct repeats){.wrong = steady,
					    .is_steady = true,
					    .is_widespread = true,
					    .is_uniform = all_gave(&verdicts, &steady)};
	free(verdicts.items);
	return ok;
}

bool repeat_among_neighbours(struct compile_worker *worker, const struct program *programs,
			     size_t count, size_t entry, struct repeats *repeats)
{
	block_result_list verdicts = {0};
	bool ok = repeat_everywhere(worker, programs, entry, repeats);

	for (size_t back = 1; ok && !repeats->is_steady && back < count && back <= MOST_NEIGHBOURS;
	     back++)
		ok = add_repeat(worker,
				(struct rerun){programs, entry, (entry + count - back) % count,
					       .round = back},
				&verdicts, repeats);
	free(verdicts.items);
	return ok;
}

static bool repeat_at(struct compile_worker *worker, const struct wrong_entry *wrong,
		      uint64_t level, struct repeats *repeats)
{
	return programs_compile(worker, wrong->programs, wrong->count, level, COMPILE_NO_LIMIT) &&
	       repeat_among_neighbours(worker, wrong->programs, wrong->count, wrong->entry,
				       repeats);
}

bool follows_level(struct compile_worker *worker, const struct wrong_entry *wrong, bool *follows)
{
	struct repeats other;
	struct repeats again;

	if (!repeat_at(worker, wrong, wrong->other_level, &other) ||
	    !repeat_at(worker, wrong, wrong->level, &again))
		return false;
	*follows = !other.wrong.found && again.is_widespread;
	return true;
}

static uint64_t count_sms(const block_result_list *verdicts, bool only_wrong)
{
	number_list seen = {0};

	LIST_EACH(const struct block_result, verdict, *verdicts)
		if ((verdict->wrong.found || !only_wrong) && !numbers_contain(&seen, verdict->sm))
			*LIST_ADD(seen) = verdict->sm;
	free(seen.items);
	return seen.count;
}

static void count_repeats(const block_result_list *verdicts, struct fuzz_glitch *glitch)
{
	uint64_t sm = UNKNOWN;

	glitch->repeats = verdicts->count;
	glitch->wrong_sms = count_sms(verdicts, true);
	LIST_EACH(const struct block_result, verdict, *verdicts) {
		glitch->wrong_repeats += verdict->wrong.found;
		sm = verdict->wrong.found ? verdict->sm : sm;
	}

	const double chance =
		pow((double)count_sms(verdicts, false), 1 - (double)glitch->wrong_repeats);

	glitch->sm = glitch->wrong_sms == 1 && chance < NEGLIGIBLE ? sm : UNKNOWN;
}

static bool trace(struct compile_worker *worker, const struct program *program, uint64_t level,
		  struct fuzz_glitch *glitch)
{
	block_result_list verdicts = {0};
	bool ok = programs_compile(worker, program, 1, level, COMPILE_NAMES_SM | COMPILE_NO_LIMIT);

	for (uint64_t round = 0; ok && round < TRACING_RUNS; round++)
		ok = add_repeat(worker, (struct rerun){program, .round = round}, &verdicts,
				&(struct repeats){0});
	count_repeats(&verdicts, glitch);
	free(verdicts.items);
	return ok;
}

bool trace_glitch(struct compile_worker *worker, const struct program *program, uint64_t level,
		  struct fuzz_glitch *glitch)
{
	struct fuzz_glitch control = {0};
	struct program copy;

	if (!trace(worker, program, level, glitch))
		return false;
	if (glitch->sm == UNKNOWN)
		return true;
	make_copy_program(&copy);
	if (!trace(worker, &copy, level, &control))
		return false;
	if (control.wrong_repeats == 0 || control.sm == glitch->sm)
		glitch->misreads = control.wrong_repeats > 0 ? ANSWER_YES : ANSWER_NO;
	return true;
}
