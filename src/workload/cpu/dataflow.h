/*
 * Which instruction of a kernel makes each operand of another. It goes by the order of the code and
 * ignores branches, which suits compiled PTX, where most registers are written once.
 */
#ifndef WORKLOAD_CPU_DATAFLOW_H
#define WORKLOAD_CPU_DATAFLOW_H

#include "interpreter/module.h"

typedef LIST_OF(const struct ptx_instruction *) instruction_list;

/* The guard counts as one more input. */
enum { GUARD_INPUT = MAX_INPUTS, INPUTS_WITH_GUARD };

/* An operand, followed back through plain moves. */
struct value_source {
	uint32_t operand;
	const struct ptx_instruction *producer; /* NULL for a constant, or if there is none */
};

struct dataflow {
	const struct ptx_kernel *kernel;
	struct value_source (*sources)[INPUTS_WITH_GUARD]; /* for each instruction */
};

struct dataflow dataflow_of(const struct ptx_kernel *kernel);
void dataflow_free(struct dataflow *flow);

/* The registers that an instruction writes. Returns how many there are. */
uint32_t results_of(const struct ptx_instruction *in, const uint32_t **registers);

/* Leaves out NULL, steps that the decoder added, and a statement that is there already. */
void add_statement(instruction_list *list, const struct ptx_instruction *in);

/* Only those producers that compute, and not loads. */
void add_producers(instruction_list *list, const struct dataflow *flow,
		   const struct ptx_instruction *in);
void add_users(instruction_list *list, const struct dataflow *flow,
	       const struct ptx_instruction *in);

#endif
