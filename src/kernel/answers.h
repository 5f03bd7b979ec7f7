/* The answers that the blocks of an arithmetic kernel return, and their checks. */
#ifndef KERNEL_ANSWERS_H
#define KERNEL_ANSWERS_H

#include "kernel/sink.h"
#include "reference/arithmetic.h"

/* ptx/compute/iterations.m4 has the same layout. */
struct block_answer {
	uint32_t started; /* the low half of the GPU's timer, in nanoseconds */
	uint32_t ended;
	uint32_t first_cycle; /* of the multiprocessor's clock */
	uint32_t last_cycle;
	uint64_t stamp;
	uint32_t sm;
	uint32_t last_iteration;
	uint32_t hashes[2][COMPUTE_THREADS];
};

static_assert(sizeof(struct block_answer) == 2080, "ANSWER_BYTES");

/* Stands for no thread, block or multiprocessor. */
#define NO_INDEX UINT32_MAX

struct expected_answers {
	uint64_t blocks;
	uint32_t cluster_blocks; /* 0 unless its blocks check each other's words */
	uint64_t stamp;
	uint32_t last_iteration;
	uint32_t planted_thread; /* counted through the grid */
	const uint32_t *key;	 /* the right hashes; NULL for those that most blocks give */
};

struct sm_results {
	uint32_t blocks;
	uint32_t wrong_threads;
	uint32_t wrong_thread; /* one of them */
	uint64_t nanoseconds;  /* of one of the blocks */
	uint64_t digest;       /* of that block's answer */
	uint64_t cycles;
};

struct launch_results {
	bool proven; /* all blocks ran and their answers arrived whole; if not, all is 0 */
	bool caught; /* the planted error showed */
	bool alike;  /* all blocks gave the same answer, whether right or wrong */
	bool by_cpu; /* the right answer came from the CPU, not from a vote */
	uint64_t wrong_threads; /* in clusters, not all need count for a multiprocessor */
	struct sm_results sms[SM_SLOTS];
	double seconds;
	uint64_t operations; /* of one iteration and layer in one block, if the CPU ran it */
};

void check_answers(const struct block_answer *answers, const struct expected_answers *expected,
		   struct launch_results *results);

#endif
