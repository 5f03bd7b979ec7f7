/* Getting chosen words out of L2, which no load or copy can bypass. */
#ifndef WORKLOAD_DIAGNOSE_EVICT_H
#define WORKLOAD_DIAGNOSE_EVICT_H

#include "workload/session.h"

struct evictor {
	struct session *session;
	struct arena scratch; /* borrowed where the memory under test is too small */
	bool works;
};

bool evictor_open(struct evictor *evictor, struct session *session);
bool evictor_close(struct evictor *evictor);

/* Reads much other memory, and neither of these offsets, which may be the same. */
bool evict(const struct evictor *evictor, uint64_t one, uint64_t other);

#endif
