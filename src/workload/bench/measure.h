/* What the benchmarks share: their windows, and the steps around the timed one. */
#ifndef WORKLOAD_BENCH_MEASURE_H
#define WORKLOAD_BENCH_MEASURE_H

#include "kernel/bench_kernels.h"
#include "workload/bench/bench.h"
#include "workload/engine/steps.h"

/* Rounded down to a power of two, but not below SMALLEST_MEMORY. */
uint64_t window_size(uint64_t bytes);

/*
 * The start of the pass's memory, as far as one launch can cover it and no further than `limit`:
 * a power of two of bytes in one allocation. It becomes the pass's working set.
 */
struct region bench_window(struct pass *pass, uint64_t limit);

/* A size so far beyond L2's that the cache hardly helps. */
uint64_t beyond_l2(const struct pass *pass);

/* How much to read so that the cost of the launch itself does not show in the timing. */
uint64_t enough_to_time(const struct pass *pass);

/* Steps that are not timed. */
void bench_prepare(struct pass *pass, struct region *region, struct pattern pattern);
void bench_check(struct pass *pass, struct region *region);

/* Reads this part of the pass's memory, whatever it holds, to push other data out of L2. */
void bench_flush(struct pass *pass, uint64_t start, uint64_t bytes);

/* Both take a region that lies within one arena_piece(). */
cuda_address region_address(const struct pass *pass, const struct region *region);
struct kernel_arguments window_of(const struct pass *pass, const struct region *region);

/* Times a launch that checks the region: its rate, or for a chase its latency. */
void bench_read(struct pass *pass, struct region *region, struct launch launch);

/* The launch must find a fault planted in `within`, each word of which it reads once. */
void bench_prove(struct pass *pass, struct region *region, const struct region *within,
		 struct launch launch);

/* The name of a row that is one of a series, such as size-16M. */
struct row_name {
	char text[32];
};
struct row_name row_name(const char *series, uint64_t bytes);

#endif
