/* The test `generated`: long random programs on every multiprocessor. See doc/generated.md. */
#ifndef WORKLOAD_GENERATED_GENERATED_H
#define WORKLOAD_GENERATED_GENERATED_H

#include "workload/engine/test.h"

extern const struct test test_generated;

#endif
