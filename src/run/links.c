/* The parent's side of the test of the links: who takes part, for how long, and what came of it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/health/sharing.h"
#include "run/children.h"
#include "run/roles.h"
#include "workload/peer/peer.h"

/* A timed run gives the links this share at its end, when the cards are hot. */
#define TIME_SHARE 0.1
#define MOST_SECONDS 600.0

/* A run with no end tests them first, for this long on cards of a usual size. */
#define OPENING_SECONDS 10.0
#define USUAL_BYTES (8 * GIB)

static const char no_partner[] = "every other GPU failed or was unavailable";

static bool has_a_pair(const struct record *record)
{
	uint64_t whole_cards = 0;

	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		whole_cards += !gpu->device.mig;
	return whole_cards >= 2;
}

bool links_come_first(const struct job *job)
{
	return job_is_open_ended(job) && !job_is_links_alone(job);
}

double seconds_for_links(const struct run_state *run)
{
	const struct job *job = run->job;
	const double size =
		(double)run->record->gpus.items->memory.total_bytes / (double)USUAL_BYTES;

	if (!job_tests_links(job) || !has_a_pair(run->record))
		return 0;
	if (links_come_first(job))
		return OPENING_SECONDS * fmin(size, 1);
	if (job_is_links_alone(job) || isnan(job->duration))
		return job->duration;
	return fmin(TIME_SHARE * job->duration, MOST_SECONDS);
}

static const char *skip_reason(const struct run_state *run, struct gpu_record *gpu)
{
	struct error error = {0};

	if (!gpu_has_no_errors(gpu))
		return "the GPU failed or was unavailable";
	if (gpu->device.mig)
		return "a MIG slice has no links of its own";
	/* A worker that ran has checked already that the GPU is free. */
	if (gpu->complete || memory_is_explicit(&run->job->memory) || gpu_is_free(gpu, &error))
		return NULL;
	notes_add_error(&gpu->problems, &error);
	return "the GPU is busy";
}

static uint64_t choose_gpus(struct run_state *run)
{
	uint64_t count = 0;

	for (uint64_t i = 0; i < run->slots.count; i++) {
		struct gpu_record *gpu = &run->record->gpus.items[i];
		const char *reason = skip_reason(run, gpu);

		run->slots.items[i].in_link_test = !reason;
		count += !reason;
		run->slots.items[i].links_skipped = reason;
		/* With nothing else to do, the skip decides its verdict. */
		gpu->complete |= reason && gpu->problems.count == 0 && job_is_links_alone(run->job);
	}
	return count;
}

static void start_peers(struct run_state *run)
{
	struct job job = *run->job;
	struct error error = {0};
	char *visible = NULL;

	job.duration = seconds_for_links(run);
	job.topology = run->record->topology;
	/* If workers run too, they inject the faults of --inject. */
	if (!job_is_links_alone(&job))
		job.injections.count = 0;

	const struct job common = job;

	for (uint64_t i = 0; i < run->slots.count; i++) {
		const struct gpu_record *gpu = &run->record->gpus.items[i];

		if (!run->slots.items[i].in_link_test)
			continue;

		struct job *end = LIST_ADD(job.ends);

		*end = assign_job(run, i, &common);
		end->topology.count = 0;
		end->replay.folder = NULL;
		text_append_item(&visible, ",", "%s", gpu->uuid);
	}
	if (!run_start_child(run, &run->peers, ROLE_PEERS, &job, visible, &error))
		links_abort(run, error.code, error.reason);
	free(job.ends.items);
	free(visible);
}

/* A GPU in the link test is incomplete until that test is done. */
static void run_peers(struct run_state *run)
{
	for (uint64_t i = 0; i < run->slots.count; i++)
		run->record->gpus.items[i].complete &= !run->slots.items[i].in_link_test;
	if (run->abort.reason || run->stop_reason)
		return;
	start_peers(run);
	/* The process's GPU memory is free for the next step only once it has exited. */
	while (child_is_live(&run->peers) && poll_children(run))
		continue;
}

void test_links(struct run_state *run)
{
	const bool is_single = run->slots.count == 1;

	if (!job_tests_links(run->job) || (is_single && !job_names_links(run->job)))
		return;
	if (choose_gpus(run) >= 2)
		run_peers(run);
	else
		run->links_are_done = true;
	for (uint64_t i = 0; i < run->slots.count; i++) {
		struct gpu_record *gpu = &run->record->gpus.items[i];
		struct slot *slot = &run->slots.items[i];

		if (slot->in_link_test && run->links_are_done && gpu_has_no_errors(gpu)) {
			gpu->complete = !links_come_first(run->job) &&
					(slot->worker_is_done || job_is_links_alone(run->job));
			if (!any_link_touches(&run->record->links, gpu->index))
				slot->links_skipped =
					is_single ? "it takes two GPUs, and only one was selected"
						  : no_partner;
		}
		slot->in_link_test = false;
	}
}

/* The user who names tests knows what they leave out. */
static bool level_leaves_links_out(const struct job *job)
{
	return job->workload == WORKLOAD_CHECK && job->tests.count == 0 && !job_tests_links(job);
}

static bool any_is_busy(const struct record *record)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (notes_find(&gpu->problems, CODE_BUSY))
			return true;
	return false;
}

void list_skipped_links(struct run_state *run)
{
	if (level_leaves_links_out(run->job) && has_a_pair(run->record))
		notes_join(&run->record->remarks, CODE_SKIPPED,
			   "the links between the GPUs were not tested (--test peer)");
	for (uint64_t i = 0; i < run->slots.count; i++) {
		struct gpu_record *gpu = &run->record->gpus.items[i];
		const char *reason = run->slots.items[i].links_skipped;
		/* A GPU that has a problem has a better reason for its verdict. */
		const bool decides = job_names_links(run->job) && gpu->problems.count == 0;
		const bool is_blocked = decides && reason == no_partner && any_is_busy(run->record);

		if (is_blocked)
			notes_add(&gpu->problems, CODE_BUSY,
				  "its links were not tested, since no other GPU was free");
		if (reason)
			*LIST_ADD(gpu->skipped) =
				(struct skip){text_copy(test_peer.name), text_copy(reason),
					      decides && !is_blocked};
	}
}

void links_abort(struct run_state *run, enum code code, const char *what)
{
	const struct peer_step *step = &run->step;
	char *reason = step->doing ? text_format("while %s, %s", step->doing, what)
				   : text_format("before the links were tested, %s", what);
	const bool is_on_one_gpu = step->one != UNKNOWN && step->other == UNKNOWN;
	const struct note note = {code, reason,
				  step->doing && !is_on_one_gpu &&
					  (code == CODE_HANG || code == CODE_GPU_FAULT)};

	for (uint64_t i = 0; i < run->slots.count; i++) {
		struct gpu_record *gpu = &run->record->gpus.items[i];
		const bool is_named = step->one == UNKNOWN || step->one == gpu->index ||
				      step->other == gpu->index;

		if (run->slots.items[i].in_link_test && is_named)
			notes_add_copy(&gpu->problems, &note);
		else if (run->slots.items[i].in_link_test)
			notes_add(&gpu->problems,
				  code_verdict(code) == VERDICT_FAIL ? CODE_NO_PROOF : code,
				  "not all of its links were tested: %s", reason);
	}
	free(reason);
}

static bool take_link(struct record *record, const json_t *json, struct error *error)
{
	struct peer_link link;
	const bool ok =
		schema_read(&peer_link_schema, schema_init(&peer_link_schema, &link), json, error);
	struct peer_link *known = link_find(&record->links, link.from, link.to, link.name);

	if (known)
		schema_clear(&peer_link_schema, known);
	*(known ? known : LIST_ADD(record->links)) = link;
	return ok;
}

static bool take_failure(struct run_state *run, const json_t *json, struct error *error)
{
	struct note note = {0};
	const bool ok = schema_read(&note_schema, &note, json, error);

	if (ok)
		links_abort(run, note.code, text_or(note.reason, ""));
	free(note.reason);
	return ok;
}

/* A session changes its own phase when it diagnoses a fault, and the step follows it. */
static bool take_report(struct run_state *run, const json_t *message, struct error *error)
{
	const uint64_t index = (uint64_t)json_integer_value(json_object_get(message, KEY_INDEX));

	for (uint64_t i = 0; i < run->slots.count; i++) {
		if (run->record->gpus.items[i].index != index)
			continue;

		const bool ok = handle_worker(run, i, message, error);

		if (run->step.one == index && run->step.other == UNKNOWN)
			run->step.phase = run->slots.items[i].progress.phase;
		return ok;
	}
	return fail(error, CODE_WORKER_DIED, "there is no GPU %" PRIu64, index);
}

bool handle_peers(struct run_state *run, const json_t *message, struct error *error)
{
	const json_int_t group_size = json_integer_value(json_object_get(message, KEY_GROUP_SIZE));

	if (json_object_get(message, KEY_INDEX))
		return take_report(run, message, error);
	if (json_object_get(message, KEY_LINK))
		return take_link(run->record, json_object_get(message, KEY_LINK), error);
	if (json_object_get(message, KEY_FAILURE))
		return take_failure(run, json_object_get(message, KEY_FAILURE), error);
	if (group_size > 0)
		notes_join(&run->record->remarks, CODE_PARTIAL,
			   "the driver allows too few peers for all GPUs to send at once, so they "
			   "did in groups of %d",
			   (int)group_size);
	run->links_are_done |= json_is_true(json_object_get(message, KEY_COMPLETE));
	return schema_read(&peer_step_schema, &run->step, json_object_get(message, KEY_STEP),
			   error);
}
