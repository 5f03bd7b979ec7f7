/* Experiments after a mismatch. They only observe: analysis/cause/cause.c draws the conclusions. */
#ifndef WORKLOAD_DIAGNOSE_DIAGNOSE_H
#define WORKLOAD_DIAGNOSE_DIAGNOSE_H

#include "workload/engine/pass.h"

/* At once, while the pass's sighting still lies in memory. Changes only the suspect word. */
void diagnose_word(struct pass *pass);

/* Once the test has ended, since these overwrite its memory. */
void diagnose_test(const struct pass *pass, const struct pass_params *params);

#endif
