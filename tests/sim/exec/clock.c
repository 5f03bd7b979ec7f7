#include "clock.h"

#include <stdlib.h>

enum { RESIDENT_WARPS = THREADS_PER_SM / LANES };

/* Results, or products of 16-bit elements, that a multiprocessor makes in a nanosecond. */
enum { FP32_RATE = 128, FP64_RATE = 64, FP16_RATE = 128, SFU_RATE = 16, TENSOR_RATE = 1024 };
enum { FP64_TENSOR_RATE = 128, WARPGROUP_SPEEDUP = 2 };

static double matrix_cost(const struct ptx_instruction *in)
{
	const struct ptx_matrix *matrix = in->matrix;
	const struct ptx_type type = matrix->a.type;
	const double rate = type.id == F64 ? FP64_TENSOR_RATE : TENSOR_RATE * 16.0 / type.bits;

	return (double)(matrix->products * matrix->m * matrix->n * matrix->k) / rate /
	       (in->role == ROLE_WARPGROUP ? WARPGROUP_SPEEDUP : 1);
}

/* Integer work has only its latency, or it would hold back the kernels that test memory. */
double clock_cost(const struct ptx_instruction *in, uint32_t units)
{
	if (units >> UNIT_TENSOR & 1)
		return matrix_cost(in);
	if (units >> UNIT_SFU & 1)
		return (double)LANES / SFU_RATE;
	if (units >> UNIT_FP64 & 1)
		return (double)LANES / FP64_RATE;
	if (units >> UNIT_FP16 & 1)
		return (double)LANES / FP16_RATE;
	return units >> UNIT_FP32 & 1 ? (double)LANES / FP32_RATE : 0;
}

void clock_open(struct clock *clock, const struct launch *launch, uint32_t warps_per_block)
{
	const uint64_t blocks_per_sm = (launch->blocks + launch->sms - 1) / launch->sms;

	*clock = (struct clock){
		.sms = allocate(launch->sms, sizeof(*clock->sms)),
		.warps_per_block = warps_per_block,
		.blocks_per_wave = LESSER(blocks_per_sm, RESIDENT_WARPS / warps_per_block),
	};
}

void clock_start_block(struct clock *clock, uint32_t sm, const struct gpu_settings *gpu)
{
	clock->sm = &clock->sms[sm];
	clock->sm->speed = 1;
	clock->cycle_ns = CORE_MHZ / (double)gpu->core_mhz;
	for (size_t i = 0; i < gpu->fault_count; i++)
		if (gpu->faults[i].kind == FAULT_SLOW_SM && gpu->faults[i].sm == sm)
			clock->sm->speed = gpu->faults[i].driver.factor;
	if (clock->sm->blocks++ % clock->blocks_per_wave == 0)
		clock->sm->wave_start_ns = clock->sm->wave_end_ns;
	clock->barrier_ns = clock->next_barrier_ns = clock->sm->wave_start_ns;
}

static double warp_time(const struct clock *clock, struct spent spent)
{
	const double rivals = (double)(clock->blocks_per_wave * clock->warps_per_block);

	return clock->barrier_ns +
	       GREATER(spent.latency_ns, spent.unit_ns * clock->cycle_ns * rivals);
}

void clock_arrive(struct clock *clock, struct spent *spent)
{
	const double now = warp_time(clock, *spent);

	clock->next_barrier_ns = GREATER(clock->next_barrier_ns, now);
	clock->latency_ns += spent->latency_ns;
	clock->sm->unit_ns += spent->unit_ns * clock->cycle_ns;
	*spent = (struct spent){0};
}

void clock_pass_barrier(struct clock *clock)
{
	clock->barrier_ns = clock->next_barrier_ns;
	clock->sm->wave_end_ns = GREATER(clock->sm->wave_end_ns, clock->barrier_ns);
}

double clock_read(const struct clock *clock, struct spent spent)
{
	return warp_time(clock, spent) / clock->sm->speed;
}

void clock_close(struct clock *clock, struct launch *launch)
{
	const double warps = (double)GREATER(launch->blocks, 1) * clock->warps_per_block;
	const double latency_ns = clock->latency_ns / LESSER(warps, launch->sms * RESIDENT_WARPS);

	for (const struct sm_clock *sm = clock->sms; sm < clock->sms + launch->sms; sm++) {
		if (!sm->blocks)
			continue;
		launch->latency_ns = GREATER(launch->latency_ns, latency_ns / sm->speed);
		launch->arithmetic_ns = GREATER(launch->arithmetic_ns, sm->unit_ns / sm->speed);
	}
	free(clock->sms);
}
