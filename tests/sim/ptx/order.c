/*
 * Decides how divergent lanes reconverge. The lanes of lowest rank always run first, and the ranks
 * are a weak topological order (Bourdoncle, 1993) of the control flow: a join ranks after all that
 * leads to it, and what follows a loop ranks after the whole loop, wherever the text has put the
 * blocks. Lanes that go round again wait at the loop's repeat rank, just after its body.
 */
#include <stdlib.h>

#include "parser.h"

enum { UNVISITED = 0 };
#define PLACED UINT32_MAX

struct ordering {
	struct instruction *code;
	uint32_t *visit_number, *stack;
	uint32_t visits, depth;
	uint32_t rank; /* handed out from the last to the first */
};

static uint32_t visit(struct ordering *ordering, uint32_t at);

/* Returns the earliest visit that the instruction's successors can reach. */
static uint32_t visit_successors(struct ordering *ordering, uint32_t at)
{
	const struct instruction *in = &ordering->code[at];
	const uint32_t jump = in->form->flow == FLOW_BRANCH ? visit(ordering, in->target) : PLACED;
	const bool goes_on = in->form->flow == FLOW_ONWARD || in->guard != NO_GUARD;
	const uint32_t onward = goes_on ? visit(ordering, at + 1) : PLACED;

	return LESSER(jump, onward);
}

static uint32_t visit(struct ordering *ordering, uint32_t at)
{
	if (ordering->visit_number[at] != UNVISITED)
		return ordering->visit_number[at];
	const uint32_t number = ordering->visit_number[at] = ++ordering->visits;
	ordering->stack[ordering->depth++] = at;
	const uint32_t earliest = visit_successors(ordering, at);
	if (earliest < number)
		return earliest;

	while (ordering->stack[--ordering->depth] != at)
		ordering->visit_number[ordering->stack[ordering->depth]] = UNVISITED;
	ordering->visit_number[at] = PLACED;
	if (earliest == number) {
		/* It heads a loop. With the head taken out, the body can be ordered in turn. */
		ordering->code[at].repeat_rank = --ordering->rank;
		visit_successors(ordering, at);
	}
	ordering->code[at].rank = --ordering->rank;
	return PLACED;
}

void order_kernel(struct kernel *kernel)
{
	struct ordering ordering = {
		.code = kernel->code,
		.visit_number = allocate(kernel->length, sizeof(uint32_t)),
		.stack = allocate(kernel->length, sizeof(uint32_t)),
		.rank = 2 * kernel->length,
	};

	visit(&ordering, 0);
	free(ordering.visit_number);
	free(ordering.stack);
}
