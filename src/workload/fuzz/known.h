/* The probes of the known families. One of them hangs the compiler, so they run in sandboxes. */
#ifndef WORKLOAD_FUZZ_KNOWN_H
#define WORKLOAD_FUZZ_KNOWN_H

#include "workload/engine/session.h"

struct known_probes;

/* Starts the probes that the job asks for. They run while the caller goes on using the session. */
struct known_probes *known_probes_start(struct session *session);

/*
 * If it `finishes` them, it fills in the record's known bugs, and may close the session's context.
 * Otherwise it drops them. False unless all ran. It frees `known`.
 */
bool known_probes_end(struct known_probes *known, bool finishes);

#endif
