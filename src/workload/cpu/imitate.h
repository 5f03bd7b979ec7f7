/* Names a miscompile by making the mistake of each known family on the CPU. */
#ifndef WORKLOAD_CPU_IMITATE_H
#define WORKLOAD_CPU_IMITATE_H

#include "workload/cpu/dataflow.h"
#include "workload/cpu/wrong_output.h"

struct imitation_request {
	struct cpu_request launch;
	const struct dataflow *flow;
	const struct wrong_output *wrong;
	const struct ptx_instruction
		*suspect; /* that must be in the chain; NULL if none is known */
	bool needs_grid;  /* the block cannot run by itself */
	double deadline;
	struct error *error;
};

/*
 * Returns the name of the only family whose mistake gives the GPU's wrong value, and adds the
 * instructions of its chain to the list. NULL if there is no such family, or more than one.
 */
const char *family_by_imitation(const struct imitation_request *request, instruction_list *chain);

#endif
