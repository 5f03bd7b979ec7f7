/* A miscompile that repeats, made into a finding: reduced, tried at every level, and named. */
#ifndef WORKLOAD_FUZZ_CASE_H
#define WORKLOAD_FUZZ_CASE_H

#include "workload/fuzz/examine.h"

/* Each of these adds a finding to the record, unless it fails. */
bool file_wrong_value(const struct module_trial *module, size_t place,
		      const struct wrong_value *wrong);

/* For one program that has just broken the compiler. `repeats` says whether it did so, and was
 * filed. */
bool file_broken_compiler(const struct module_trial *alone, bool *repeats);

/* For what cannot be reduced. `wrong` is of the program at `place`, or NULL. */
void file_as_it_is(const struct module_trial *module, enum symptom_kind symptom, size_t place,
		   const struct wrong_value *wrong, bool follows_build);

/* follows_level() for one program of the module, against level 0 or else the highest. */
bool module_follows_level(const struct module_trial *module, size_t place, bool *follows);

#endif
