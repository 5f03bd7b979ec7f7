/* Runs a module of programs, and blames each wrong value on the compiler or the hardware. */
#ifndef WORKLOAD_FUZZ_MODULE_H
#define WORKLOAD_FUZZ_MODULE_H

#include "workload/fuzz/execute.h"

/* Adds what it finds to the session's record. False if the search is to end. */
bool check_module(const struct fuzz_module *module, uint64_t *values_checked);

#endif
