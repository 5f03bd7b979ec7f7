/* The target for which a job's random programs are written. */
#ifndef WORKLOAD_FUZZ_JOB_TARGET_H
#define WORKLOAD_FUZZ_JOB_TARGET_H

#include "generator/target.h"
#include "workload/engine/session.h"

/*
 * That of the session's GPU, as far as the compiler and --instructions allow. The compiler is the
 * driver's unless `ptxas_version` is given. False after an error of the driver.
 */
bool job_target(struct session *session, const char *ptxas_version, struct program_target *target);

#endif
