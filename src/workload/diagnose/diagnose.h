/* Experiments after a mismatch. They only observe: analysis/cause/cause.c draws the conclusions. */
#ifndef WORKLOAD_DIAGNOSE_DIAGNOSE_H
#define WORKLOAD_DIAGNOSE_DIAGNOSE_H

#include "workload/engine/pass.h"

/* Call at once, while the bad word is still in memory. Changes only the suspect word. */
void diagnose_word(struct pass *pass);

/* Call after the test has ended, since these experiments overwrite its memory. */
void diagnose_test(const struct pass *pass, const struct pass_params *params);

/* Then this, which runs the tests that the failed one names as its parts, until one decides. */
void diagnose_parts(const struct pass *pass);

#endif
