/* The capture that a worker replays, and what its launches share on the GPU. */
#ifndef WORKLOAD_REPLAY_SOURCE_H
#define WORKLOAD_REPLAY_SOURCE_H

#include "workload/replay/address_space.h"

struct program_module {
	struct digest key;  /* of the code and the options that it was loaded with */
	cuda_module module; /* NULL if the driver refused it */
	cuda_status status;
};

struct replay_source {
	struct gpu *gpu;
	struct capture capture;
	struct address_space space;
	struct host_buffer staging; /* for all copies; pinned when the first launch needs it */
	LIST_OF(struct program_module) modules;
};

/*
 * Call this before the context allocates or loads anything. A capture that is damaged or for
 * another architecture is a bad-file. Free the source even then; what is on the GPU goes with the
 * context.
 */
bool replay_source_open(struct replay_source *source, struct gpu *gpu, const char *folder);
void replay_source_free(struct replay_source *source);

/* Loads a loaded launch's code as the program did, once for all launches that have it. */
struct program_module replay_source_module(struct replay_source *source,
					   const struct kernel_launch *launch);

#endif
