/* The probes of the known families. One of them hangs the compiler, so they run in sandboxes. */
#ifndef WORKLOAD_FUZZ_KNOWN_H
#define WORKLOAD_FUZZ_KNOWN_H

#include "workload/engine/session.h"

/*
 * Runs the probes that the job asks for, and fills in the record's known bugs. False unless all
 * ran. It may close the session's context.
 */
bool probe_known_families(struct session *session);

#endif
