/* What the checks need to know of a kernel's code, worked out once. */
#ifndef INTERPRETER_CHECKS_FACTS_H
#define INTERPRETER_CHECKS_FACTS_H

#include "interpreter/accuracy.h"
#include "interpreter/module.h"

/* The instructions that some check treats in a way of their own. */
/* clang-format off */
enum operation_kind {
	OP_OTHER, OP_MOVE, OP_SELECT, OP_CONVERT, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_MULTIPLY_ADD,
	OP_DIVIDE, OP_RECIPROCAL, OP_SINE, OP_SIGN, OP_COMPARE, OP_BIT_FIELD, OP_AND, OP_OR,
	OP_COPY_SIGN, OP_SHIFT_RIGHT,
	OP_LOAD, OP_STORE, OP_ATOMIC, OP_COPY, OP_BULK, OP_MBARRIER, OP_REDUCE, OP_WMMA,
};
/* clang-format on */

struct instruction_facts {
	enum operation_kind operation;
	enum ptx_accuracy accuracy; /* PTX_FUSIBLE only for a product that may reach a sum */
	bool is_strong;		    /* an access that is meant to meet those of other threads */
	bool is_weak;		    /* by the manual; one with .cg or .cv counts as strong too */
	bool acquires;		    /* a strong one whose result is used */
	bool tests_or_sets; /* the load or store of "if (*flag != x) *flag = x" in global memory */
	uint32_t join; /* of a branch whose paths only compute registers: where they meet; or 0 */
};

struct code_facts {
	struct instruction_facts *of; /* for each instruction; the caller frees it */
	bool blocks_communicate;
	bool releases;		/* it has a fence or a releasing access that reaches other blocks */
	bool reads_sm;		/* it asks which multiprocessor it runs on */
	bool exposes_fragments; /* it stores the elements of a wmma fragment one by one */
};

struct code_facts code_facts_of(const struct ptx_kernel *kernel);

static inline bool only_computes(const struct ptx_instruction *in)
{
	return (in->role == ROLE_MOVE || in->role == ROLE_ARITHMETIC) && !in->matrix &&
	       in->form->flow == FLOW_ONWARD && in->form->effect <= EFFECT_SPECIAL;
}

#endif
