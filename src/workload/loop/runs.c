#include "workload/loop/runs.h"

#include <math.h>

#include "base/clock.h"
#include "reference/pattern.h"

#define BATCH_SECONDS 0.01

enum { MOST_BATCH_RUNS = 128, MOST_UNPLACED_RUNS = 8 };

static struct run_slot *fetched_slots(const struct loop_runner *runner)
{
	return (struct run_slot *)runner->fetched.words;
}

bool loop_runner_open(struct loop_runner *runner, struct session *session)
{
	const uint64_t bytes = MOST_BATCH_RUNS * sizeof(struct run_slot);

	*runner = (struct loop_runner){.session = session, .store = {&session->loader}};
	return loader_load(&session->loader, &module_loop) &&
	       GPU_CALL(&session->gpu, memory_alloc, &runner->slots, bytes) &&
	       host_buffer_create(&session->gpu, &runner->fetched, bytes) &&
	       placement_open(&runner->placement, &session->loader, runner->slots,
			      fetched_slots(runner));
}

void loop_runner_close(struct loop_runner *runner)
{
	/* A failure stays in the session's error. */
	(void)host_buffer_destroy(&runner->session->gpu, &runner->fetched);
	copy_store_free(&runner->store);
}

static bool clear_slots(struct loop_runner *runner, uint64_t count)
{
	struct gpu *gpu = &runner->session->gpu;

	return GPU_CALL(gpu, device_set, runner->slots, 0,
			count * sizeof(struct run_slot) / sizeof(uint32_t), gpu->stream);
}

static bool fetch_slots(struct loop_runner *runner, uint64_t count)
{
	struct gpu *gpu = &runner->session->gpu;

	return GPU_CALL(gpu, download, fetched_slots(runner), runner->slots,
			count * sizeof(struct run_slot), gpu->stream) &&
	       gpu_wait(gpu);
}

/* A cluster that does not fit into its range waits for the time limit, so that is given up. */
static struct sm_range next_range(const struct loop_runner *runner, struct loop_launch *launch)
{
	const struct placement *placement = &runner->placement;
	const struct looped_launch *seen = launch->seen;

	if (!placement->works || seen->blocks >= placement->sms ||
	    launch->unplaced_runs > MOST_UNPLACED_RUNS + seen->placed_runs)
		return (struct sm_range){0};
	launch->next_sm = (launch->next_sm + 1) % placement->sms;
	return (struct sm_range){launch->next_sm, (uint32_t)seen->blocks};
}

static bool submit_within(struct loop_runner *runner, struct loop_launch *launch,
			  struct sm_range range, cuda_address slot)
{
	if (!placement_begin(&runner->placement, range, slot))
		return false;

	const bool was_accepted = launch_submit(&launch->staged);

	return placement_end(&runner->placement, range, slot) && was_accepted;
}

static void count_run(const struct loop_runner *runner, struct loop_launch *launch,
		      struct sm_range range, const struct run_slot *slot, bool is_wrong)
{
	struct looped_launch *seen = launch->seen;

	seen->runs++;
	seen->wrong_runs += is_wrong;
	if (!placement_is_proven(&runner->placement, range, slot)) {
		launch->unplaced_runs += range.width > 0;
		return;
	}
	seen->placed_runs++;
	seen->placed_wrong_runs += is_wrong;
	for (uint32_t i = 0; i < range.width; i++) {
		const uint32_t sm = (range.first + i) % runner->placement.sms;

		seen->sms_reached += !launch->reached[sm];
		launch->reached[sm] = true;
		bins_add(&seen->wrong_by_sm, sm, is_wrong);
	}
}

bool loop_run_fetched(struct loop_runner *runner, struct loop_launch *launch,
		      struct launch_result *result)
{
	/* A first launch may make the driver wait for the whole GPU, to give it local memory. */
	const struct sm_range range =
		launch->seen->runs > 0 ? next_range(runner, launch) : (struct sm_range){0};

	copies_forget_variables(&runner->store);
	if (!session_continues(runner->session) || !launch_restore(&launch->staged) ||
	    !clear_slots(runner, 1) || !submit_within(runner, launch, range, runner->slots) ||
	    !fetch_slots(runner, 1) || !launch_fetch(&launch->staged, NULL, result))
		return false;
	count_run(runner, launch, range, fetched_slots(runner), result->other_chunks > 0);
	return true;
}

static bool lose_proof(struct loop_runner *runner, const struct loop_launch *launch,
		       const char *why)
{
	if (!runner->lost_proof)
		notes_add(&runner->session->record->problems, CODE_NO_PROOF,
			  "the comparison %s, in the replay of %s", why, launch->seen->kernel);
	runner->lost_proof = true;
	return false;
}

/* UNKNOWN for an address that is none of the launch's. */
static uint64_t in_program(const struct loop_launch *launch, cuda_address address)
{
	LIST_EACH(const struct staged_region, region, launch->staged.regions)
		if (address - region->address < region->saved->size)
			return region->saved->address + (address - region->address);
	return UNKNOWN;
}

struct queued_run {
	struct sm_range range;
	uint64_t proof;
};

static bool queue_run(struct loop_runner *runner, struct loop_launch *launch, uint64_t index,
		      struct queued_run *run)
{
	const cuda_address slot = runner->slots + index * sizeof(struct run_slot);

	*run = (struct queued_run){next_range(runner, launch)};
	return copies_restore(&runner->store, &launch->copies, slot, &run->proof) &&
	       submit_within(runner, launch, run->range, slot) &&
	       chunk_kernel_queue(&runner->session->loader, &kernel_compare_chunks,
				  launch->copies.after, slot, &run->proof);
}

static bool take_run(struct loop_runner *runner, struct loop_launch *launch,
		     const struct queued_run *run, const struct run_slot *slot)
{
	if (slot->proof != run->proof)
		return lose_proof(runner, launch, "did not prove that it ran");
	count_run(runner, launch, run->range, slot, slot->bad_words > 0);
	if (slot->bad_words == 0)
		return true;
	copies_forget_variables(&runner->store);
	if (launch->seen->wrong_address == UNKNOWN)
		launch->seen->wrong_address = in_program(launch, slot->bad_address);
	return true;
}

bool loop_run_batch(struct loop_runner *runner, struct loop_launch *launch, uint64_t most_runs)
{
	struct session *session = runner->session;
	const double fitting = launch->run_seconds > 0 ? BATCH_SECONDS / launch->run_seconds : 1;
	const uint64_t count = smaller((uint64_t)ceil(fmin(fitting, MOST_BATCH_RUNS)), most_runs);
	const double started = clock_now();
	struct queued_run runs[MOST_BATCH_RUNS];
	bool ok = session_continues(session) && clear_slots(runner, count);

	for (uint64_t i = 0; ok && i < count; i++)
		ok = queue_run(runner, launch, i, &runs[i]);
	ok = ok && fetch_slots(runner, count);
	for (uint64_t i = 0; ok && i < count; i++)
		ok = take_run(runner, launch, &runs[i], &fetched_slots(runner)[i]);
	launch->run_seconds = (clock_now() - started) / (double)count;
	return ok;
}

bool loop_run_times(struct loop_runner *runner, struct loop_launch *launch, uint64_t runs)
{
	const uint64_t end = launch->seen->runs + runs;

	while (launch->seen->runs < end)
		if (!loop_run_batch(runner, launch, end - launch->seen->runs))
			return false;
	return true;
}

static bool flip_bit(struct loop_runner *runner, cuda_address address, uint64_t bit)
{
	struct gpu *gpu = &runner->session->gpu;
	uint8_t *byte = (uint8_t *)runner->fetched.words;

	if (!GPU_CALL(gpu, download, byte, address, 1, gpu->stream) || !gpu_wait(gpu))
		return false;
	*byte ^= (uint8_t)(1U << bit);
	copies_forget_variables(&runner->store);
	return GPU_CALL(gpu, upload, address, byte, 1, gpu->stream);
}

bool loop_plant_error(struct loop_runner *runner, struct loop_launch *launch)
{
	const struct staged_launch *staged = &launch->staged;
	const struct run_slot *slot = fetched_slots(runner);
	uint64_t random = runner->session->job->seed + launch->seen->number;
	uint64_t offset = random_next(&random) % launch_memory_size(staged->launch);
	const struct staged_region *region = staged->regions.items;
	uint64_t proof = 0;

	for (; offset >= region->saved->size; region++)
		offset -= region->saved->size;
	if (!flip_bit(runner, region->address + offset, random_next(&random) % 8) ||
	    !clear_slots(runner, 1) ||
	    !chunk_kernel_queue(&runner->session->loader, &kernel_compare_chunks,
				launch->copies.after, runner->slots, &proof) ||
	    !fetch_slots(runner, 1))
		return false;
	return (slot->proof == proof && slot->bad_words == 1 &&
		region->address + offset - slot->bad_address < WORD_BYTES) ||
	       lose_proof(runner, launch, "missed a planted error");
}
