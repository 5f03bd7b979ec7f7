/* Whether the multiprocessors have the power, the clock and the speed that they should. */
#include <inttypes.h>
#include <math.h>

#include "analysis/health/sharing.h"
#include "analysis/health/speed.h"

/* Sites often cap cards at 70 to 80% of their default, which costs little speed. */
#define LOWEST_POWER_SHARE (2.0 / 3)

/*
 * Shares of the rated clock. Cards idle at under a fifth of it. The lowest base clock, to which a
 * healthy card may fall at its power limit, is the T4's 37%.
 */
#define BASE_CLOCK_SHARE (1.0 / 3)
#define IDLE_CLOCK_SHARE 0.25

/* A share of the FP32 lanes. An H100 keeps 86% of them busy. */
#define LOWEST_LANE_SHARE (1.0 / 3)

/* A multiprocessor is steadily slow in this share of at least so many launches. */
#define STEADY_SHARE 0.8
enum { FEWEST_TIMED_LAUNCHES = 8 };

static bool lacks_power(const struct board *board)
{
	return board->power_limit_watts < LOWEST_POWER_SHARE * board->default_power_limit_watts;
}

/*
 * The kernels count the clock more exactly than NVML. But their count may omit other jobs' time
 * slices, and at the power limit it covers only the heaviest work.
 */
static double highest_clock(const struct gpu_record *gpu)
{
	const double counted = gpu->arithmetic ? gpu->arithmetic->core_mhz : NAN;
	const double read = gpu->health.load.core_mhz;

	if (assured_share(gpu) < 1 || gpu->health.load.power_capped_seconds > 0)
		return isnan(read) ? NAN : fmax(read, counted);
	return isnan(counted) ? read : counted;
}

static void judge_clock(struct gpu_record *gpu, note_list *notes)
{
	const double clock = highest_clock(gpu);
	const double share = clock / gpu->device.core_mhz;
	const bool is_at_its_limit =
		gpu->health.load.power_capped_seconds > 0 && !lacks_power(&gpu->board);
	const double warning = is_at_its_limit ? BASE_CLOCK_SHARE : LOW_CLOCK_SHARE;
	const double failing = is_at_its_limit ? IDLE_CLOCK_SHARE : BASE_CLOCK_SHARE;

	if (!(share < warning))
		return;
	if (load_was_brief(gpu))
		notes_join(&gpu->remarks, CODE_LOW_RATE,
			   "core clock not judged: it was %.0f of %.0f MHz, in too brief a load",
			   clock, gpu->device.core_mhz);
	else
		notes_add(notes, share < failing ? CODE_SLOW : CODE_LOW_RATE,
			  "the core's clock stayed at %.0f of %.0f MHz under load; look for locked "
			  "clocks, and check the card's power limit, power cables and cooling",
			  clock, gpu->device.core_mhz);
}

static double fp32_lanes(const struct device *device)
{
	const unsigned int capability = device_capability(device);

	return capability == 60 || (capability >= 70 && capability <= 80) ? 64 : 128;
}

/* The blocks count their own cycles, so neither the clock nor the host link matters. */
static void judge_work_per_cycle(const struct gpu_record *gpu, note_list *notes)
{
	const double share = gpu->arithmetic->fp32_per_cycle / fp32_lanes(&gpu->device);
	const double lowest = LOWEST_LANE_SHARE * assured_share(gpu);

	if (share < lowest)
		notes_add(notes, share < FAILING_SHARE * lowest ? CODE_SLOW : CODE_LOW_RATE,
			  "fp32 ran at %.2g%% of what the card can do in a clock cycle; %s",
			  100 * share,
			  gpu->board.vgpu ? "check the vGPU's licence"
					  : "reset the GPU, and test again");
}

static void judge_multiprocessors(const struct arithmetic *arithmetic, note_list *notes)
{
	const struct bin *slowest = NULL;
	const double *times = arithmetic->relative_times.items;
	uint64_t count = 0;

	LIST_EACH(const struct bin, sm, arithmetic->slow_launches) {
		if (sm->index >= arithmetic->relative_times.count ||
		    !(times[sm->index] > SLOW_SM_RATIO) ||
		    (double)sm->count < STEADY_SHARE * (double)arithmetic->timed_launches)
			continue;
		count++;
		slowest = !slowest || times[sm->index] > times[slowest->index] ? sm : slowest;
	}
	if (slowest && arithmetic->timed_launches >= FEWEST_TIMED_LAUNCHES)
		notes_add(notes, CODE_SLOW_SM,
			  "multiprocessor %" PRIu64
			  " ran at %.0f%% of the others' speed, in %" PRIu64 " of %" PRIu64
			  " launches%s; every kernel waits for it",
			  slowest->index, 100 / times[slowest->index], slowest->count,
			  arithmetic->timed_launches,
			  count > 1 ? ", and it is not the only one" : "");
}

void judge_core(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	if (lacks_power(&gpu->board))
		notes_add(notes, CODE_POWER_LIMIT,
			  "the power limit is %.0f W, where the card's default is %.0f W; "
			  "nvidia-smi -pl sets it",
			  gpu->board.power_limit_watts, gpu->board.default_power_limit_watts);
	judge_clock(gpu, notes);
	if (gpu->arithmetic && record->jit_level != 0)
		judge_work_per_cycle(gpu, notes);
	/* Another job's blocks, or a neighbour's time slices, slow some multiprocessors too. */
	if (gpu->arithmetic && !gpu_was_shared(gpu) && !gpu->board.vgpu)
		judge_multiprocessors(gpu->arithmetic, notes);
}

bool core_is_too_slow(const struct record *record, const struct gpu_record *gpu)
{
	struct gpu_record copy = *gpu;
	note_list notes = {0};

	copy.remarks = (note_list){0};
	judge_core(record, &copy, &notes);

	const bool is_slow = notes_find(&notes, CODE_SLOW) != NULL;

	notes_free(&copy.remarks);
	notes_free(&notes);
	return is_slow;
}
