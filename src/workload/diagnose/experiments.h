/* Each fills in its part of the lab's inquiry. doc/faults.md says what each does, and why. */
#ifndef WORKLOAD_DIAGNOSE_EXPERIMENTS_H
#define WORKLOAD_DIAGNOSE_EXPERIMENTS_H

#include "workload/diagnose/context.h"

/* False if it could not be carried out; what could not be finished is noticed anyway. */
typedef bool experiment_run(struct diag_context *diag);

experiment_run try_rerun, try_survey, try_readers, try_link, try_cell, try_disturb, try_map,
	try_cache, try_traffic, try_march, try_wait, try_jit;

/* These two are for the first look. The second overwrites the suspect word. */
void reread_suspect(struct diag_context *diag, uint64_t expected, struct rereads *rereads);
void examine_host_buffer(struct diag_context *diag);

#endif
