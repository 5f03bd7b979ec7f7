/* Running one kernel over its grid. */
#ifndef SIM_LAUNCH_H
#define SIM_LAUNCH_H

#include "../memory/memory.h"
#include "../ptx/program.h"

struct launch {
	const struct kernel *kernel;
	uint32_t grid[3], block[3];
	uint32_t dynamic_shared_bytes;
	uint8_t *parameters;
	struct region *variables; /* NULL if the module has none */
	uint64_t blocks;	  /* how many of the grid's blocks run */
	uint32_t sms;
	uint64_t seed;
	double start_ns;
};

cuda_status launch_run(const struct launch *launch, struct memory *memory);
/* How long the launch has taken so far, were it limited by latency alone. */
double launch_latency_ns(const struct launch *launch, const struct traffic *traffic);

#endif
