/* A whole matrix product, as a test and as a benchmark. See doc/gemm.md. */
#ifndef WORKLOAD_GEMM_GEMM_H
#define WORKLOAD_GEMM_GEMM_H

#include "workload/engine/test.h"

extern const struct test test_gemm, bench_gemm;

#endif
