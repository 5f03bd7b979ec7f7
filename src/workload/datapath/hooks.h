/* What the datapath tests add to the arithmetic tests, whose launches and statistics they use. */
#ifndef WORKLOAD_DATAPATH_HOOKS_H
#define WORKLOAD_DATAPATH_HOOKS_H

#include "workload/compute/investigate.h"
#include "workload/compute/state.h"

bool datapath_open(struct session *session);
void datapath_run(struct pass *pass);

/* Runs the controls, once reruns have shown where a path's kernel fails. */
void examine_path(struct sm_diagnosis *diag, const struct compute_launch *failed,
		  enum failure_pattern pattern);

#endif
