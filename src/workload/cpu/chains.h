/* Finds the chains of the known families among a kernel's instructions. */
#ifndef WORKLOAD_CPU_CHAINS_H
#define WORKLOAD_CPU_CHAINS_H

#include "generator/chain_match.h"
#include "generator/family.h"
#include "workload/cpu/dataflow.h"

struct kernel_chain {
	struct program program; /* the last link, and what feeds it, as the generator has them */
	struct chain_match match;
	const struct ptx_instruction *links[MOST_LINKS];
	unsigned int length;
};
typedef LIST_OF(struct kernel_chain *) chain_list;

/* For each instruction, the generator's opcode; its row is NULL if there is none. */
struct opcode *opcodes_of(const struct ptx_kernel *kernel);

/* The register that the generator takes for the instruction's one result. */
uint32_t link_result(const struct ptx_instruction *in);

/* Of a large kernel it gives only some, but then first those that end at or after `from`. */
chain_list chains_of(const struct dataflow *flow, const struct opcode *opcodes,
		     const struct family *family, uint32_t from);
void chains_free(chain_list *chains);

#endif
