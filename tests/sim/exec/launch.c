/* Spreading blocks over the SMs, and taking a block's warps from barrier to barrier. */
#include <stdlib.h>
#include <string.h>

#include "running.h"

/* Where shared and local memory appear among generic addresses. */
#define WINDOWS (UINT64_C(1) << 40)

enum { WAVE_BLOCKS = 8 };

static void open_running(struct running *running, const struct ptx_launch *plan)
{
	const struct kernel *kernel = running->launch->kernel;

	ptx_block_open(&running->block, plan);
	if (kernel->has_wgmma)
		running->unfenced = allocate(proxy_chunks(running), sizeof(bool));
	clock_open(&running->clock, running->launch, running->block.warp_count);
	for (uint32_t i = 0; i < running->block.warp_count; i++) {
		struct warp_state *own = &running->warps[i];

		own->written = allocate(kernel->register_count, sizeof(*own->written));
		if (kernel->has_wgmma)
			own->async.uses =
				allocate(kernel->register_count, sizeof(*own->async.uses));
	}
}

static void close_running(struct running *running)
{
	for (uint32_t i = 0; i < running->block.warp_count; i++) {
		free(running->warps[i].written);
		free(running->warps[i].async.uses);
	}
	free(running->unfenced);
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

	memset(own->written, 0, kernel->register_count * sizeof(*own->written));
	own->async = (struct async){.uses = own->async.uses};
	if (own->async.uses)
		memset(own->async.uses, 0, kernel->register_count * sizeof(*own->async.uses));
	fill_with_junk(running->block.warps[index].local, LANES * kernel->local_bytes,
		       running->block.number);
}

static void start_block(struct running *running, uint64_t number, uint64_t first_sm)
{
	const struct launch *launch = running->launch;
	const struct gpu_settings *gpu = running->memory->gpu;

	ptx_block_start(&running->block, number);
	running->sm = (uint32_t)((first_sm + number) % launch->sms);
	running->load_flips = 0;
	for (size_t i = 0; i < gpu->fault_count; i++)
		if (gpu->faults[i].kind == FAULT_BAD_SM && gpu->faults[i].sm == running->sm)
			running->load_flips |= UINT64_C(1) << gpu->faults[i].bit;
	fill_with_junk(running->block.shared, running->block.shared_bytes, number);
	if (running->unfenced)
		memset(running->unfenced, 0, proxy_chunks(running));
	running->defective = defects_find(&running->defects, launch, gpu, running->sm);
	l1_empty(&running->l1);
	clock_start_block(&running->clock, running->sm, gpu);
	for (uint32_t i = 0; i < running->block.warp_count; i++)
		start_warp(running, i);
}

static void run_block(struct running *running)
{
	struct ptx_block *block = &running->block;
	const uint32_t last = block->warp_count - 1;

	do {
		/* Both orders, so that a missing barrier shows whichever way the data flows. */
		for (uint32_t i = 0; i <= last; i++) {
			const uint32_t index = block->number % 2 ? i : last - i;

			ptx_warp_run(&block->warps[index]);
			clock_arrive(&running->clock, &running->warps[index].spent);
		}
		clock_pass_barrier(&running->clock);
		check_barrier(running);
	} while (ptx_block_goes_on(block));
	ptx_block_end(block);
}

static void run_waves(struct running *running)
{
	const struct launch *launch = running->launch;
	const struct ptx_stop *stop = &running->block.stop;
	uint64_t random = launch->seed, waiting[WAVE_BLOCKS];
	const uint64_t first_sm = random_next(&random) % launch->sms;

	for (uint64_t first = 0; first < launch->blocks && !stop->kind; first += WAVE_BLOCKS) {
		uint64_t count = LESSER(launch->blocks - first, WAVE_BLOCKS);

		for (uint64_t i = 0; i < count; i++)
			waiting[i] = first + i;
		while (count && !stop->kind) {
			const uint64_t pick = random_next(&random) % count;

			start_block(running, waiting[pick], first_sm);
			run_block(running);
			waiting[pick] = waiting[--count];
		}
	}
}

static cuda_status report(const struct running *running)
{
	const struct ptx_stop *stop = &running->block.stop;

	if (!stop->kind)
		return DRIVER_OK;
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
	struct running running = {
		.launch = launch,
		.traits = kernel->traits,
		.memory = memory,
		.defects.random = ~launch->seed,
	};
	const struct ptx_observer observer = observer_of(&running);
	const struct ptx_launch plan = {
		.module = kernel->module,
		.kernel = kernel->ptx,
		.grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
		.block = {launch->block[0], launch->block[1], launch->block[2]},
		.dynamic_shared_bytes = launch->dynamic_shared_bytes,
		.parameters = launch->parameters,
		.variable_addresses = addresses,
		.memory = memory_of(&running),
		.observers = &observer,
		.observer_count = 1,
		.windows = WINDOWS,
		.never_yields = true,
	};

	open_running(&running, &plan);
	run_waves(&running);
	clock_close(&running.clock, launch);
	close_running(&running);
	free(addresses);
	return report(&running);
}
