/* A capture's kernels and launches as a record lists them, before any has been replayed. */
#ifndef WORKLOAD_REPLAY_LISTING_H
#define WORKLOAD_REPLAY_LISTING_H

#include "capture/capture.h"
#include "record/probes.h"

/* Sets the program, and adds each kernel that matches the patterns. None means all. */
void list_captured_kernels(struct probes *probes, const struct capture *capture,
			   const text_list *patterns);

#endif
