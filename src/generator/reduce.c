/* Shrinks a miscompiled program: tries each edit ("move"), and keeps simpler ones that fail. */
#include "generator/reduce.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "generator/edit.h"
#include "generator/moves.h"
#include "generator/notation.h"

struct reduction {
	struct program best;
	struct failing_case failure;
	program_judge *judge;
	void *context;
	bool stopped;
	text_list tried; /* compiling costs far more than remembering */
	size_t count;
	struct program batch[REDUCE_BATCH];
};

static void adopt(struct reduction *reduction, const struct program *program,
		  const struct wrong_value *wrong)
{
	reduction->best = *program;
	reduction->failure.wrong = *wrong;
	program_trace(program, wrong->thread, reduction->failure.trace);
}

/* True if a candidate has become the best. */
static bool judge_batch(struct reduction *reduction)
{
	struct wrong_value outcomes[REDUCE_BATCH] = {{0}};
	const size_t count = reduction->count;
	bool improved = false;

	reduction->count = 0;
	if (count && !reduction->judge(reduction->context, reduction->batch, count, outcomes)) {
		reduction->stopped = true;
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		const struct program *candidate = &reduction->batch[i];

		if (!outcomes[i].found) {
			*LIST_ADD(reduction->tried) = program_text(candidate);
		} else if (program_complexity(candidate) < program_complexity(&reduction->best)) {
			adopt(reduction, candidate, &outcomes[i]);
			improved = true;
		}
	}
	return improved;
}

static void propose(struct reduction *reduction, const struct move *move, unsigned int at,
		    unsigned int variant)
{
	struct program *candidate = &reduction->batch[reduction->count];

	*candidate = reduction->best;
	if (!move->apply(candidate, &reduction->failure, at, variant))
		return;
	if (!move->keeps_dead_code)
		program_prune(candidate);
	if (program_flaw(candidate))
		return;
	program_renumber(candidate);
	if (program_complexity(candidate) >= program_complexity(&reduction->best))
		return;

	char *text = program_text(candidate);

	reduction->count += !texts_contain(&reduction->tried, text);
	free(text);
}

/* True as soon as the move has helped somewhere. */
static bool try_move(struct reduction *reduction, const struct move *move)
{
	const unsigned int places = move->target == AT_INSTRUCTIONS ? reduction->best.length
				    : move->target == AT_REGISTERS  ? reduction->best.register_count
								    : 1;

	for (unsigned int i = 0; i < places * move->variants && !reduction->stopped; i++) {
		propose(reduction, move, i / move->variants, i % move->variants);
		if (reduction->count == REDUCE_BATCH && judge_batch(reduction))
			return true;
	}
	return judge_batch(reduction);
}

bool program_reduce(struct program *program, struct wrong_value *wrong, program_judge *still_fails,
		    void *context)
{
	struct reduction *reduction = allocate(1, sizeof(*reduction));
	size_t failed_moves = 0;

	reduction->judge = still_fails;
	reduction->context = context;
	adopt(reduction, program, wrong);
	for (size_t move = 0; failed_moves < move_count && !reduction->stopped;) {
		if (try_move(reduction, &moves[move])) {
			failed_moves = 0;
		} else {
			failed_moves++;
			move = (move + 1) % move_count;
		}
	}

	const bool finished = !reduction->stopped;

	*program = reduction->best;
	*wrong = reduction->failure.wrong;
	texts_free(&reduction->tried);
	free(reduction);
	return finished;
}
