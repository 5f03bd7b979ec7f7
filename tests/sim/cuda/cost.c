/* Virtual time. Rates are bytes per nanosecond, which is GB/s. */
#include "../machine/topology.h"
#include "driver.h"

#define L2_SPEEDUP 2.5
#define SHARED_RATE_PER_SM 128.0
#define PAGEABLE_EFFICIENCY 0.5
#define WARP_THREADS 32
#define START_NS 1.0
#define SHORTEST_CALL_NS 16.0

static double link_rate(const struct gpu_settings *gpu, bool pageable)
{
	return topology_host_rate(gpu) * (pageable ? PAGEABLE_EFFICIENCY : 1);
}

/* The part of what is allocated that Windows has had to put in the host's RAM. */
static double spilled(const struct memory *memory)
{
	const uint64_t room =
		memory->total_bytes - LESSER(memory->total_bytes, memory->gpu->unseen_bytes);

	return memory->allocated_bytes > room ? 1 - (double)room / (double)memory->allocated_bytes
					      : 0;
}

static double memory_ns(const struct memory *memory)
{
	const struct gpu_settings *gpu = memory->gpu;
	const double share = 1 / (double)GREATER(gpu->slices, 1);
	const double per_mhz =
		2 * ((double)gpu->bus_bits / 8) / 1000 * (gpu->efficiency_percent / 100) * share;
	const double dram =
		(double)((memory->cache.fills + memory->cache.write_backs) * LINE_BYTES);
	const double hits = GREATER((double)memory->traffic.l2_bytes - dram, 0);

	return dram / (per_mhz * (double)gpu->memory_mhz) +
	       dram * spilled(memory) / link_rate(gpu, false) +
	       hits / (per_mhz * (double)gpu->top_memory_mhz * L2_SPEEDUP);
}

/* A card with a faster bus has the more multiprocessors to hide latency, and ours stand for them.
 */
static double latency_ns(const struct gpu_settings *gpu, const struct launch *launch)
{
	const double faster = (double)(gpu->bus_bits * gpu->top_memory_mhz) /
			      (PLAIN_BUS_BITS * (double)PLAIN_MEMORY_MHZ);

	return launch->latency_ns /
	       (launch->blocks * launch->block[0] > WARP_THREADS ? GREATER(faster, 1) : 1);
}

/* Noise only ever slows, so that it cannot lift a rate above the peak. */
static double slowdown(cuda_context context)
{
	const struct gpu_settings *gpu = context->gpu;
	const double age = (wall_seconds() - context->created_seconds) / gpu->sag_seconds;
	const double noise =
		0.75 * context->process_noise + 0.25 * random_fraction(&context->random);

	return (1 + noise * gpu->noise_percent / 100) /
	       (1 - LESSER(age, 1) * gpu->sag_percent / 100) / gpu->speed;
}

struct cost cost_of(cuda_context context, const struct operation *op)
{
	const struct traffic *traffic = &context->memory.traffic;
	const double link = link_rate(context->gpu, op->pageable != NULL);
	const double shared = SHARED_RATE_PER_SM * device_sms(context->gpu);
	const struct cost limits[] = {
		{memory_ns(&context->memory), ENGINE_MEMORY},
		{(double)traffic->shared_bytes / shared, ENGINE_MEMORY},
		{(double)traffic->upload_bytes / link, ENGINE_UPLOAD},
		{(double)traffic->download_bytes / link, ENGINE_DOWNLOAD},
		{traffic->send_ns, ENGINE_SEND},
		{traffic->receive_ns, ENGINE_RECEIVE},
		{op->launch.arithmetic_ns, ENGINE_ARITHMETIC},
	};
	const bool is_local_call = (op->kind == OP_COPY || op->kind == OP_LAUNCH) &&
				   traffic->send_ns + traffic->receive_ns == 0;
	struct cost cost = {is_local_call ? SHORTEST_CALL_NS : START_NS, ENGINE_MEMORY};

	for (size_t i = 0; i < COUNT(limits); i++)
		if (limits[i].ns > cost.ns)
			cost = limits[i];
	cost.ns = GREATER(cost.ns, latency_ns(context->gpu, &op->launch)) * slowdown(context);
	return cost;
}
