#include "interpreter/checks/facts.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "interpreter/memory.h"
#include "interpreter/numbers.h"

/* How a register is read. A second pass follows values that loops carry backwards. */
enum { USED = 1, SUMMED = 2, NOT_ONLY_COMPARED = 4, PASSES = 2 };

/* How many instructions are searched for the join of a branch, or the store after a test. */
enum { REACH = 256 };

static enum operation_kind operation_of(const struct ptx_instruction *in)
{
	/* clang-format off */
	static const struct {
		const char *name;
		enum operation_kind operation;
	} named[] = {
		{"mov", OP_MOVE}, {"selp", OP_SELECT}, {"cvt", OP_CONVERT}, {"cvta", OP_CONVERT},
		{"add", OP_ADD}, {"sub", OP_SUBTRACT}, {"mul", OP_MULTIPLY}, {"mad", OP_MULTIPLY_ADD},
		{"div", OP_DIVIDE}, {"rem", OP_DIVIDE}, {"rcp", OP_RECIPROCAL},
		{"rsqrt", OP_RECIPROCAL}, {"sin", OP_SINE}, {"cos", OP_SINE}, {"neg", OP_SIGN},
		{"abs", OP_SIGN}, {"setp", OP_COMPARE}, {"set", OP_COMPARE}, {"bfe", OP_BIT_FIELD},
		{"bfi", OP_BIT_FIELD}, {"fns", OP_BIT_FIELD}, {"ld", OP_LOAD}, {"ldu", OP_LOAD},
		{"st", OP_STORE}, {"atom", OP_ATOMIC}, {"red", OP_ATOMIC}, {"cp", OP_COPY},
		{"mbarrier", OP_MBARRIER}, {"redux", OP_REDUCE}, {"wmma", OP_WMMA},
		{"and", OP_AND}, {"or", OP_OR}, {"xor", OP_OR}, {"copysign", OP_COPY_SIGN},
		{"shr", OP_SHIFT_RIGHT}, {"mapa", OP_CONVERT},
	};
	/* clang-format on */

	if (!in->form->name || in->form->effect == EFFECT_SPECIAL)
		return OP_OTHER;
	if (is_bulk(in))
		return OP_BULK;
	for (size_t i = 0; i < ARRAY_LENGTH(named); i++)
		if (strcmp(in->form->name, named[i].name) == 0)
			return named[i].operation;
	return OP_OTHER;
}

/* The compiler sees through moves, signs, and local memory that it keeps in registers. */
static bool feeds_sum(const struct ptx_instruction *in, const struct instruction_facts *facts,
		      const uint8_t *uses)
{
	switch (facts->operation) {
	case OP_ADD:
	case OP_SUBTRACT:
		return in->type.kind == KIND_FLOAT && !(in->modifiers & ROUNDED);
	case OP_MOVE:
	case OP_SELECT:
	case OP_SIGN:
	case OP_MULTIPLY:
		return (uses[in->outputs[0]] | uses[in->outputs[in->output_count - 1]]) & SUMMED;
	default:
		return facts->operation == OP_STORE && !(in->modifiers & COHERENT);
	}
}

static uint8_t *find_uses(const struct ptx_kernel *kernel, const struct instruction_facts *facts)
{
	uint8_t *uses = allocate(kernel->registers.count, 1);

	for (uint64_t left = PASSES * kernel->code.count; left--;) {
		const struct ptx_instruction *in = &kernel->code.items[left % kernel->code.count];
		const uint8_t use =
			USED | (feeds_sum(in, &facts[in->number], uses) ? SUMMED : 0) |
			(facts[in->number].operation == OP_COMPARE ? 0 : NOT_ONLY_COMPARED);

		if (in->guard != NO_GUARD)
			uses[in->guard] |= USED;
		for (uint32_t i = 0; i < in->input_count; i++)
			if (!(in->inputs[i] & PTX_CONSTANT))
				uses[in->inputs[i]] |= use;
	}
	return uses;
}

/* Older code passes flags with .cg or .cv in place of an ordering. */
static bool is_strong(const struct ptx_instruction *in, enum operation_kind operation)
{
	if (in->role != ROLE_MEMORY)
		return false;
	return ptx_ordering_of(in) != PTX_WEAK ||
	       (operation != OP_COPY && in->modifiers & MOD(CACHE) && in->opcode &&
		(memmem(in->opcode, in->opcode_length, ".cg", 3) ||
		 memmem(in->opcode, in->opcode_length, ".cv", 3)));
}

static uint32_t join_of(const struct ptx_kernel *kernel, const struct instruction_facts *facts,
			const struct ptx_instruction *branch)
{
	uint32_t join = branch->number + 1;

	for (uint32_t at = branch->number; at < join; at++) {
		const struct ptx_instruction *in = &kernel->code.items[at];

		if (in->form->flow == FLOW_BRANCH && in->target > at &&
		    in->target - branch->number < REACH)
			join = GREATER(join, in->target);
		else if (!only_computes(in) &&
			 (facts[at].operation != OP_LOAD || ptx_ordering_of(in) != PTX_WEAK))
			return 0;
	}
	return join;
}

/* A load that is only compared, and the next store through the same address. */
static void find_test_and_set(const struct ptx_kernel *kernel, struct instruction_facts *facts,
			      const struct ptx_instruction *load, const uint8_t *uses)
{
	const uint64_t end = smaller(kernel->code.count, (uint64_t)load->number + REACH);

	if (load->output_count != 1 || uses[load->outputs[0]] & NOT_ONLY_COMPARED)
		return;
	for (const struct ptx_instruction *in = load; in < kernel->code.items + end; in++) {
		if (facts[in->number].operation == OP_STORE && in->inputs[0] == load->inputs[0] &&
		    in->offset == load->offset) {
			facts[load->number].tests_or_sets = facts[in->number].tests_or_sets = true;
			return;
		}
	}
}

static bool releases(const struct ptx_instruction *in)
{
	return (in->role == ROLE_MEMORY || in->form->effect == EFFECT_FENCE) &&
	       ptx_ordering_of(in) >= PTX_RELEASE && ptx_scope_of(in) > PTX_CTA;
}

static void complete(struct instruction_facts *facts, const struct ptx_instruction *in,
		     const uint8_t *uses)
{
	uint8_t use = 0;

	for (uint32_t i = 0; i < in->output_count; i++)
		use |= uses[in->outputs[i]];
	facts->accuracy = ptx_accuracy_of(in);
	if (facts->accuracy == PTX_FUSIBLE && !(facts->operation == OP_MULTIPLY && use & SUMMED))
		facts->accuracy = PTX_EXACT;
	facts->is_weak = in->role != ROLE_MEMORY || ptx_ordering_of(in) == PTX_WEAK;
	facts->is_strong = is_strong(in, facts->operation);
	facts->acquires = facts->is_strong && use && !(in->modifiers & ARRIVALS);
}

struct code_facts code_facts_of(const struct ptx_kernel *kernel)
{
	struct code_facts all = {allocate(kernel->code.count, sizeof(*all.of))};
	bool has_fragments = false, stores_fragments = false;

	LIST_EACH(const struct ptx_instruction, in, kernel->code)
		all.of[in->number].operation = operation_of(in);
	uint8_t *uses = find_uses(kernel, all.of);

	LIST_EACH(const struct ptx_instruction, in, kernel->code) {
		struct instruction_facts *facts = &all.of[in->number];

		complete(facts, in, uses);
		if (in->form->flow == FLOW_BRANCH && in->guard != NO_GUARD)
			facts->join = join_of(kernel, all.of, in);
		if (facts->operation == OP_LOAD && in->modifiers & MOD(GLOBAL))
			find_test_and_set(kernel, all.of, in, uses);
		all.releases |= releases(in);
		all.reads_sm |= in->form->effect == EFFECT_SPECIAL && in->variant == SPECIAL_SM;
		all.blocks_communicate |= facts->acquires && facts->operation != OP_MBARRIER &&
					  !facts->is_weak && !(in->modifiers & ANY_SHARED);
		has_fragments |= facts->operation == OP_WMMA;
		stores_fragments |= facts->operation == OP_WMMA && !in->matrix->d.count;
	}
	all.exposes_fragments = has_fragments && !stores_fragments;
	free(uses);
	return all;
}
