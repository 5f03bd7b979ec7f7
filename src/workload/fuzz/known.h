/* The probes of the known families. One of them hangs the compiler, so they run in sandboxes. */
#ifndef WORKLOAD_FUZZ_KNOWN_H
#define WORKLOAD_FUZZ_KNOWN_H

#include "workload/engine/session.h"

/*
 * Runs those that the job asks for, if any, into the record's known bugs. False unless all of them
 * ran. After it the session may have no context.
 */
bool probe_known_families(struct session *session);

#endif
