/*
 * Decides how divergent lanes reconverge. The lanes of lowest rank always run first, and the ranks
 * are a weak topological order (Bourdoncle, 1993) of the control flow: a join ranks after all that
 * leads to it, and what follows a loop ranks after the whole loop, wherever the text has put the
 * blocks. Lanes that go round again wait at the loop's repeat rank, just after its body. A function
 * that is not inlined ranks before the kernel, so lanes meet again when they have all returned.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "interpreter/parse/parser.h"

/* Each loop around an instruction costs another visit. Past this many, loops are not split up. */
enum { UNVISITED = 0, VISITS_PER_INSTRUCTION = 64 };
#define PLACED UINT32_MAX

/* One level of the search, which can be as deep as the code is long. */
struct visit {
	uint32_t at, number;
	uint32_t earliest; /* visit that its successors can reach */
	uint32_t edges_done;
	bool in_loop; /* it heads a loop, whose body is being ordered */
};

struct ordering {
	struct ptx_instruction *code;
	uint32_t *visit_number, *stack;
	struct visit *search;
	uint32_t visits, most_visits, depth, search_depth;
	uint32_t rank; /* handed out from the last to the first */
};

/* Edge 0 is the jump, and edge 1 leads on. Returns PLACED if there is no such edge. */
static uint32_t successor(const struct ptx_instruction *in, uint32_t edge)
{
	const enum ptx_flow flow = in->form->flow;

	if (edge == 0)
		return flow == FLOW_BRANCH ? in->target : PLACED;
	return flow == FLOW_ONWARD || flow == FLOW_CALL || in->guard != NO_GUARD ? in->number + 1
										 : PLACED;
}

static void enter(struct ordering *ordering, uint32_t at)
{
	ordering->visit_number[at] = ++ordering->visits;
	ordering->stack[ordering->depth++] = at;
	ordering->search[ordering->search_depth++] = (struct visit){at, ordering->visits, PLACED};
}

static void place(struct ordering *ordering, uint32_t at, bool heads_loop)
{
	struct ptx_instruction *in = &ordering->code[at];

	ordering->visit_number[at] = PLACED;
	in->rank = --ordering->rank;
	if (!heads_loop)
		in->repeat_rank = in->rank;
}

/* With the head of a loop taken out, its body can be ordered in turn. */
static void open_loop(struct ordering *ordering, struct visit *head)
{
	ordering->code[head->at].repeat_rank = --ordering->rank;
	while (ordering->stack[--ordering->depth] != head->at) {
		if (ordering->visits < ordering->most_visits)
			ordering->visit_number[ordering->stack[ordering->depth]] = UNVISITED;
		else
			place(ordering, ordering->stack[ordering->depth], false);
	}
	ordering->visit_number[head->at] = PLACED;
	head->in_loop = true;
	head->edges_done = 0;
}

static void leave(struct ordering *ordering, struct visit *visit)
{
	if (!visit->in_loop && visit->earliest == visit->number) {
		open_loop(ordering, visit);
		return;
	}
	ordering->search_depth--;
	if (!visit->in_loop && visit->earliest < visit->number) {
		visit[-1].earliest = LESSER(visit[-1].earliest, visit->earliest);
		return;
	}
	ordering->depth -= !visit->in_loop;
	place(ordering, visit->at, visit->in_loop);
}

static void search_from(struct ordering *ordering, uint32_t root)
{
	enter(ordering, root);
	while (ordering->search_depth) {
		struct visit *visit = &ordering->search[ordering->search_depth - 1];

		if (visit->edges_done == 2) {
			leave(ordering, visit);
			continue;
		}
		const uint32_t next = successor(&ordering->code[visit->at], visit->edges_done++);
		if (next != PLACED && ordering->visit_number[next] == UNVISITED)
			enter(ordering, next);
		else if (next != PLACED)
			visit->earliest = LESSER(visit->earliest, ordering->visit_number[next]);
	}
}

void ptx_kernel_order(struct ptx_kernel *kernel)
{
	const uint32_t length = (uint32_t)kernel->code.count;
	struct ordering ordering = {
		.code = kernel->code.items,
		.visit_number = allocate(length, sizeof(uint32_t)),
		.stack = allocate(length, sizeof(uint32_t)),
		.search = allocate(length, sizeof(struct visit)),
		.most_visits = VISITS_PER_INSTRUCTION * length,
		.rank = 2 * length,
	};

	for (uint32_t root = 0; root < length; root++)
		if (ordering.visit_number[root] == UNVISITED)
			search_from(&ordering, root);
	free(ordering.visit_number);
	free(ordering.stack);
	free(ordering.search);
}
