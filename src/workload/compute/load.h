/* What full-load and load-steps share: arithmetic and memory traffic at once. */
#ifndef WORKLOAD_COMPUTE_LOAD_H
#define WORKLOAD_COMPUTE_LOAD_H

#include "workload/compute/state.h"

struct load_test {
	struct pass *pass;
	const struct calculation *calculation;
	LIST_OF(struct region) pieces; /* of the memory; each takes one launch */
	uint64_t rewritten;	       /* pieces so far */
	double seconds_per_byte;       /* of the last step */
};

/*
 * These choose among the test's kinds of arithmetic by their measured rates, and test the kernel
 * that they give. The first gives each kind that can heat the GPU a round in turn.
 */
const struct calculation *next_heating_kernel(struct pass *pass);
const struct calculation *fastest_kernel(struct pass *pass);

/* Chooses the kernel and fills the memory. */
void load_open(struct load_test *load, struct pass *pass,
	       const struct calculation *(*choose)(struct pass *pass));

/* Checks and rewrites the next piece of the memory, beside a launch of the arithmetic. */
void load_rewrite_piece(struct load_test *load);

/* Runs the arithmetic alone, and returns when it was seen to end, by clock_now(). */
double load_calculate(struct load_test *load, double layers);

/* Verifies the memory. */
void load_close(struct load_test *load);

#endif
