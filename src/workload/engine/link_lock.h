/* GPUs may share a PCIe switch, so they take turns to time their host links. */
#ifndef WORKLOAD_ENGINE_LINK_LOCK_H
#define WORKLOAD_ENGINE_LINK_LOCK_H

#include "workload/engine/session.h"

enum { NO_LINK_LOCK = -1 };

/* Until the lock is given back, no other GPU of the run makes a timed transfer of its own. */
int link_lock(struct session *session);
void link_unlock(int lock);

#endif
