/* A miscompile that repeats, made into a finding: reduced, tried at every level, and named. */
#ifndef WORKLOAD_FUZZ_CASE_H
#define WORKLOAD_FUZZ_CASE_H

#include "workload/fuzz/module.h"

/* Each of these adds a finding to the record, unless it fails. */
bool add_miscompile(const struct fuzz_module *module, size_t place,
		    const struct wrong_value *wrong);

/* For one program that has just broken the compiler. `repeats` says whether it did so, and was
 * filed. */
bool add_compiler_crash(const struct fuzz_module *alone, bool *repeats);

/* For what cannot be reduced. `wrong` is of the program at `place`, or NULL. */
void add_unreduced(const struct fuzz_module *module, enum symptom_kind symptom, size_t place,
		   const struct wrong_value *wrong, bool follows_build);

/* follows_level() for one program of the module, against level 0 or else the highest. */
bool module_follows_level(const struct fuzz_module *module, size_t place, bool *follows);

#endif
