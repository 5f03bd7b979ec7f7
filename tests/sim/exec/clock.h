/*
 * Time on the multiprocessors. Blocks are interpreted one after another, but their clocks run as
 * though all that fit on a multiprocessor ran side by side. Times are nanoseconds at full speed.
 */
#ifndef SIM_CLOCK_H
#define SIM_CLOCK_H

#include "launch.h"

/* An instruction makes its own warp wait, and keeps a unit from all the others. */
struct spent {
	double latency_ns, unit_ns;
};

struct sm_clock {
	double speed;
	uint64_t blocks;
	double unit_ns;
	double wave_start_ns, wave_end_ns;
};

struct clock {
	struct sm_clock *sms, *sm; /* all of them, and that of the running block */
	uint32_t warps_per_block;
	uint64_t blocks_per_wave;
	double cycle_ns;   /* of the core's clock, which all instructions follow */
	double barrier_ns; /* when the block passed its last barrier, or began */
	double next_barrier_ns;
	double latency_ns; /* of all warps together */
};

/* How long the instruction keeps its unit. */
double clock_cost(const struct ptx_instruction *in, uint32_t units);

void clock_open(struct clock *clock, const struct launch *launch, uint32_t warps_per_block);
void clock_start_block(struct clock *clock, uint32_t sm, const struct gpu_settings *gpu);
/* Books what a warp has spent since the last barrier, and zeroes it. */
void clock_arrive(struct clock *clock, struct spent *spent);
/* Once all warps have arrived, or left. */
void clock_pass_barrier(struct clock *clock);
/* The time since the launch began, as a warp sees it on its multiprocessor. */
double clock_read(const struct clock *clock, struct spent spent);
/* Sets the launch's times. */
void clock_close(struct clock *clock, struct launch *launch);

#endif
