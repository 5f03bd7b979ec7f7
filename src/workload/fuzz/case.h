/* A miscompile that repeats, made into a finding: reduced, tried at every level, and named. */
#ifndef WORKLOAD_FUZZ_CASE_H
#define WORKLOAD_FUZZ_CASE_H

#include "workload/fuzz/execute.h"

/* Each of these adds a finding to the record, and returns false if the search must end. */
bool add_miscompile(const struct fuzz_module *module, size_t entry,
		    const struct wrong_value *wrong);

/* For one program that crashed or hung the compiler. It is a finding only if that `repeats`. */
bool add_compiler_crash(const struct fuzz_module *single, bool *repeats);

/* For what cannot be reduced. `wrong` is that entry's wrong value, or NULL. */
void add_unreduced(const struct fuzz_module *module, enum symptom_kind symptom, size_t entry,
		   const struct wrong_value *wrong, bool follows_build);

#endif
