/* The benchmarks. Each prepares its own data and has all that it wrote checked. */
#ifndef WORKLOAD_BENCH_BENCH_H
#define WORKLOAD_BENCH_BENCH_H

#include "workload/runner.h"

extern const struct test bench_fill, bench_verify, bench_copy, bench_rewrite, bench_memcpy;

/* Ends with NULL. */
extern const struct test *const bench_table[];

#endif
