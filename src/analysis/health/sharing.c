/* Detects another job on a GPU, from NVML's processes or from the memory that is in use. */
#include "analysis/health/sharing.h"

#include "base/number.h"
#include "base/units.h"

#define LEFT_ALONE "so it was left alone; give --memory to test it anyway"

/* An idle card has a few MiB in use beside the driver's own, and any job has a context. */
#define SMALLEST_JOB (128 * MIB)

/* On a split card, NVML counts the jobs of every slice. */
static bool has_jobs(const struct gpu_record *gpu, uint64_t count)
{
	return !gpu->device.mig && or_zero(count) > 0;
}

/*
 * A desktop may hold much, and is no job. Where only the free memory is known, the driver's reserve
 * and our own context are among what is used. Shared RAM is sized by what the host can spare.
 */
static bool memory_is_held(const struct gpu_record *gpu)
{
	const struct memory *memory = &gpu->memory;
	const uint64_t total = memory->total_bytes;

	if (gpu->device.integrated || total == UNKNOWN || memory->free_bytes == UNKNOWN)
		return false;

	const uint64_t used =
		total - smaller(total, memory->free_bytes + or_zero(memory->cache_bytes));

	if (gpu->device.watchdog || gpu->board.display == ANSWER_YES || gpu->board.paged)
		return used > total / 2;
	if (memory->others_bytes == UNKNOWN)
		return used > total / 4;
	return used > total / 2 || memory->others_bytes > smaller(SMALLEST_JOB, total / 10);
}

bool gpu_is_free(const struct gpu_record *gpu, struct error *error)
{
	if (has_jobs(gpu, gpu->health.idle.jobs))
		return fail(error, CODE_BUSY, "another compute job has the GPU, " LEFT_ALONE);
	return !memory_is_held(gpu) ||
	       fail(error, CODE_BUSY,
		    "only %s of %s is free: another program has the GPU, " LEFT_ALONE,
		    size_label(gpu->memory.free_bytes).text,
		    size_label(gpu->memory.total_bytes).text);
}

bool gpu_was_shared(const struct gpu_record *gpu)
{
	return (gpu->memory.tested_bytes > 0 || gpu->results.count > 0) &&
	       (has_jobs(gpu, gpu->health.idle.jobs) || memory_is_held(gpu) ||
		has_jobs(gpu, gpu->health.load.other_jobs));
}
