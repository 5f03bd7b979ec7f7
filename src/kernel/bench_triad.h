/* STREAM's triad, on doubles whose every sum is exact and is itself a pattern. */
#ifndef KERNEL_BENCH_TRIAD_H
#define KERNEL_BENCH_TRIAD_H

#include "kernel/bench_kernels.h"

struct triad_array {
	uint64_t offset;
	struct pattern holds; /* index 0 is the start of the memory under test */
};

/* sum = first + 3 * second */
struct triad {
	uint64_t bytes; /* of each array */
	struct triad_array first;
	struct triad_array second;
	struct triad_array sum;
};

/* The three arrays follow one another. `offset` and `bytes` are whole cache lines. */
struct triad triad_plan(uint64_t offset, uint64_t bytes, uint64_t seed);

bool triad_run(struct loader *loader, const struct arena *arena, const struct triad *triad,
	       struct outcome *outcome);

#endif
