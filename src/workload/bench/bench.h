/* The benchmarks. Each prepares its own data and verifies all that it writes. */
#ifndef WORKLOAD_BENCH_BENCH_H
#define WORKLOAD_BENCH_BENCH_H

#include "workload/engine/test.h"

extern const struct test bench_fill, bench_verify, bench_copy, bench_rewrite, bench_memcpy,
	bench_triad;
extern const struct test bench_random, bench_strided;
extern const struct test bench_shared, bench_l2, bench_l2_random, bench_sweep;
extern const struct test bench_latency_l2, bench_latency_dram;
extern const struct test bench_h2d, bench_d2h, bench_duplex, bench_h2d_kernel, bench_d2h_kernel,
	bench_duplex_kernel, bench_h2d_pageable, bench_d2h_pageable, bench_h2d_all, bench_d2h_all;
extern const struct test bench_launch, bench_launch_rate, bench_small_copy, bench_allocate,
	bench_jit;

/* Ends with NULL. */
extern const struct test *const bench_table[];

#endif
