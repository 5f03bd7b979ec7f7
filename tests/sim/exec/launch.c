/* Spreading blocks over the SMs, and taking a block's warps from barrier to barrier. */
#include <stdlib.h>
#include <string.h>

#include "running.h"

/* Where shared and local memory appear among generic addresses. */
#define WINDOWS (UINT64_C(1) << 40)

enum { WAVE_CLUSTERS = 8, PATIENT_ROUNDS = 256, MOST_IDLE_ROUNDS = 4096, IDLE_NS = 1000000 };

static void open_running(struct running *running, const struct launch *launch,
			 struct memory *memory, const struct ptx_launch *plan)
{
	const struct kernel *kernel = launch->kernel;

	running->launch = launch;
	running->traits = kernel->traits;
	running->memory = memory;
	running->observer = observer_of(running);
	running->plan = *plan;
	running->plan.memory = memory_of(running);
	running->plan.observers = &running->observer;
	ptx_block_open(&running->block, &running->plan);
	async_open(running);
	for (uint32_t i = 0; i < running->block.warp_count; i++) {
		struct warp_state *own = &running->warps[i];

		own->written = allocate(kernel->ptx->registers.count, sizeof(*own->written));
		if (kernel->has_wgmma)
			own->async.uses =
				allocate(kernel->ptx->registers.count, sizeof(*own->async.uses));
	}
}

static void close_running(struct running *running)
{
	for (uint32_t i = 0; i < running->block.warp_count; i++) {
		free(running->warps[i].written);
		free(running->warps[i].async.uses);
	}
	free(running->marks.units);
	ptx_block_close(&running->block);
}

static void fill_with_junk(uint8_t *memory, uint64_t bytes, uint64_t seed)
{
	for (uint64_t at = 0; at < bytes; at += sizeof(uint64_t))
		memcpy(memory + at, &(uint64_t){junk(seed + at)}, sizeof(uint64_t));
}

static void start_warp(struct running *running, uint32_t index)
{
	const struct kernel *kernel = running->launch->kernel;
	struct warp_state *own = &running->warps[index];

	memset(own->written, 0, kernel->ptx->registers.count * sizeof(*own->written));
	own->async = (struct async){.uses = own->async.uses};
	if (own->async.uses)
		memset(own->async.uses, 0, kernel->ptx->registers.count * sizeof(*own->async.uses));
	fill_with_junk(running->block.warps[index].local, LANES * kernel->ptx->local_bytes,
		       running->block.number);
}

static void start_block(struct running *running, uint64_t number, uint64_t sm)
{
	const struct launch *launch = running->launch;
	const struct gpu_settings *gpu = running->memory->gpu;

	ptx_block_start(&running->block, number);
	running->sm = (uint32_t)sm;
	running->has_started = false;
	running->load_flips = 0;
	for (size_t i = 0; i < gpu->fault_count; i++)
		if (gpu->faults[i].kind == FAULT_BAD_SM && gpu->faults[i].sm == running->sm)
			running->load_flips |= UINT64_C(1) << gpu->faults[i].bit;
	fill_with_junk(running->block.shared, running->block.shared_bytes,
		       launch->junk_seed + number);
	async_start_block(running);
	running->defective = defects_find(&running->defects, launch, gpu, running->sm);
	l1_empty(&running->l1);
	clock_start_block(&running->clock, running->sm, gpu);
	for (uint32_t i = 0; i < running->block.warp_count; i++)
		start_warp(running, i);
}

/* Until its warps have exited, or all that have not wait for another thread. */
static void run_block(struct running *running)
{
	struct ptx_block *block = &running->block;
	const uint32_t last = block->warp_count - 1;
	bool is_idle = false;

	running->has_started = true;
	while (!is_idle && ptx_block_goes_on(block) && ptx_block_can_run(block)) {
		const uint64_t changes = block->changes, spins = block->spins;

		/* Both orders, so that a missing barrier shows whichever way the data flows. */
		for (uint32_t i = 0; i <= last; i++) {
			const uint32_t index = block->number % 2 ? i : last - i;

			ptx_warp_run(&block->warps[index]);
			clock_arrive(&running->clock, &running->warps[index].spent);
		}
		clock_pass_barrier(&running->clock);
		check_barrier(running);
		if (!block->live_warps)
			async_end_block(running);
		is_idle = block->changes == changes && block->spins != spins;
	}
}

/* Time passes quickly while nothing else happens, so that a wait with a time limit reaches it. */
static void pass_idle_round(struct running *running, uint64_t rounds)
{
	struct ptx_block *block = &running->block;

	if (rounds > PATIENT_ROUNDS)
		clock_arrive(&running->clock, &(struct spent){.latency_ns = IDLE_NS});
	EACH_LANE(index, rounds > MOST_IDLE_ROUNDS ? block->live_warps : 0)
	{
		struct ptx_warp *warp = &block->warps[index];

		if (warp->path_count)
			fail_launch(running, warp,
				    &block->launch->kernel->code
					     .items[warp->paths[warp->path_count - 1].next],
				    DRIVER_LAUNCH_TIMEOUT,
				    "it waits for an mbarrier whose arrivals or bytes never come");
	}
}

/* Each block goes as far as it can, so that one which leaves too soon shows. Returns one that
 * failed. */
static struct running *run_cluster(struct running *blocks, uint32_t size, uint64_t first)
{
	for (uint64_t idle_rounds = 0, live = 1; live;) {
		bool has_changed = false;

		live = 0;
		for (uint32_t i = 0; i < size; i++) {
			struct running *running = &blocks[(first + i) % size];
			const uint64_t changes = running->block.changes;

			pass_idle_round(running, idle_rounds);
			run_block(running);
			if (running->block.stop.kind)
				return running;
			has_changed |= running->block.changes != changes;
			live |= running->block.live_warps;
		}
		idle_rounds = has_changed ? 0 : idle_rounds + 1;
	}
	return NULL;
}

static struct running *run_waves(struct running *blocks)
{
	const struct launch *launch = blocks->launch;
	const uint32_t size = (uint32_t)ptx_cluster_size(&blocks->plan);
	const uint64_t clusters = launch->blocks / size;
	uint64_t random = launch->seed, waiting[WAVE_CLUSTERS];
	const uint64_t first_sm = random_next(&random) % launch->sms;
	struct running *failed = NULL;

	for (uint64_t first = 0; first < clusters && !failed; first += WAVE_CLUSTERS) {
		uint64_t count = LESSER(clusters - first, WAVE_CLUSTERS);

		for (uint64_t i = 0; i < count; i++)
			waiting[i] = first + i;
		while (count && !failed) {
			const uint64_t pick = random_next(&random) % count, cluster = waiting[pick];

			for (uint32_t rank = 0; rank < size; rank++)
				start_block(&blocks[rank],
					    ptx_cluster_block(&blocks->plan, cluster, rank),
					    (first_sm + cluster * size + rank) % launch->sms);
			failed = run_cluster(blocks, size, cluster);
			waiting[pick] = waiting[--count];
		}
	}
	return failed;
}

static cuda_status report(const struct running *running)
{
	const struct ptx_stop *stop = &running->block.stop;

	complain("%s, line %u, block (%u,%u,%u), warp %u: %s", running->launch->kernel->name,
		 stop->in->line, stop->block[0], stop->block[1], stop->block[2],
		 stop->thread / LANES, stop->text);
	switch (stop->kind) {
	case PTX_OBSERVER_STOPPED:
		return running->status;
	case PTX_OUT_OF_BOUNDS:
		return DRIVER_ILLEGAL_ADDRESS;
	case PTX_MISALIGNED:
		return DRIVER_MISALIGNED_ADDRESS;
	case PTX_WRONG_SPACE:
		return DRIVER_INVALID_ADDRESS_SPACE;
	case PTX_TRAPPED:
	case PTX_ASSERTION_FAILED:
		return DRIVER_LAUNCH_FAILED;
	default:
		return DRIVER_ILLEGAL_INSTRUCTION;
	}
}

cuda_status launch_run(struct launch *launch, struct memory *memory)
{
	const struct kernel *kernel = launch->kernel;
	uint64_t *addresses = variable_addresses(
		kernel->module, launch->variables ? launch->variables->address : 0);
	const struct ptx_launch plan = {
		.module = kernel->module,
		.kernel = kernel->ptx,
		.grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
		.block = {launch->block[0], launch->block[1], launch->block[2]},
		.cluster = {launch->cluster[0], launch->cluster[1], launch->cluster[2]},
		.dynamic_shared_bytes = launch->dynamic_shared_bytes,
		.parameters = launch->parameters,
		.variable_addresses = addresses,
		.observer_count = 1,
		.windows = WINDOWS,
		.textures = memory->textures,
		.texture_count = memory->texture_count,
		.never_yields = true,
		.tensor_maps = launch->tensor_maps,
	};
	const uint32_t size = (uint32_t)ptx_cluster_size(&plan);
	struct running *blocks = allocate(size, sizeof(*blocks));
	struct ptx_block *members[PTX_MAX_CLUSTER];

	for (uint32_t rank = 0; rank < size; rank++) {
		open_running(&blocks[rank], launch, memory, &plan);
		blocks[rank].defects.random = ~launch->seed + rank;
		if (rank == 0)
			clock_open(&blocks->clock, launch, blocks->block.warp_count);
		blocks[rank].clock = blocks->clock;
		members[rank] = &blocks[rank].block;
	}
	ptx_cluster_join(members, size);
	const struct running *failed = run_waves(blocks);
	const cuda_status status = failed ? report(failed) : DRIVER_OK;

	for (uint32_t rank = 0; rank < size; rank++) {
		blocks->clock.latency_ns += rank ? blocks[rank].clock.latency_ns : 0;
		close_running(&blocks[rank]);
	}
	clock_close(&blocks->clock, launch);
	free(blocks);
	free(addresses);
	return status;
}
