/* The arithmetic tests and benchmarks. A new one is a row in table.c. */
#ifndef WORKLOAD_COMPUTE_COMPUTE_H
#define WORKLOAD_COMPUTE_COMPUTE_H

#include "workload/engine/test.h"

extern const struct test compute_fp32, compute_fp64, compute_fp16, compute_int, compute_sfu,
	compute_tensor, compute_registers;
extern const struct test compute_full_load, compute_load_steps;
extern const struct test bench_fp32, bench_fp64, bench_tensor_fp16, bench_tensor_bf16,
	bench_tensor_tf32, bench_tensor_int8, bench_tensor_fp8, bench_tensor_fp64;

/*
 * Tests integers and registers once in a job, after a memory test has failed. If the kernels do not
 * fit, `may_move` lets it free the memory under test and allocate it again.
 */
void rule_out_arithmetic(struct session *session, uint64_t number, bool may_move);

/* What share of the full time for a test this GPU gets: 1 for all but the smallest. */
double size_share(const struct session *session);

#endif
