/* The parent's side of the test of the links: who takes part, for how long, and what came of it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/sharing.h"
#include "run/crew.h"
#include "run/roles.h"
#include "workload/peer/peer.h"

/* What the links get of a run of a set length, at its end, when the cards are hot. */
#define TIME_SHARE 0.1
#define MOST_SECONDS 600.0

/* A run with no end has them first, for this long on cards of a usual size. */
#define OPENING_SECONDS 10.0
#define USUAL_BYTES (8 * GIB)

static const char no_partner[] = "no other GPU was fit to test its links with";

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

double seconds_for_links(const struct crew *crew)
{
	const struct job *job = crew->job;
	const double size =
		(double)crew->record->gpus.items->memory.total_bytes / (double)USUAL_BYTES;

	if (!job_tests_links(job) || !has_a_pair(crew->record))
		return 0;
	if (links_come_first(job))
		return OPENING_SECONDS * fmin(size, 1);
	if (job_is_links_alone(job) || isnan(job->duration))
		return job->duration;
	return fmin(TIME_SHARE * job->duration, MOST_SECONDS);
}

/* Why the GPU is left out, or NULL. */
static const char *obstacle(const struct crew *crew, struct gpu_record *gpu)
{
	struct error error = {0};

	if (!gpu_is_unblemished(gpu))
		return "the GPU is not fit to test its links with";
	if (gpu->device.mig)
		return "a MIG slice has no links of its own";
	/* Where a worker has run, it has asked this already. */
	if (gpu->complete || memory_is_explicit(&crew->job->memory) || gpu_is_free(gpu, &error))
		return NULL;
	notes_add_error(&gpu->problems, &error);
	return "the GPU is busy";
}

static uint64_t choose_gpus(struct crew *crew)
{
	uint64_t count = 0;

	for (uint64_t i = 0; i < crew->slots.count; i++) {
		struct gpu_record *gpu = &crew->record->gpus.items[i];
		const char *reason = obstacle(crew, gpu);

		crew->slots.items[i].is_linked = !reason;
		count += !reason;
		crew->slots.items[i].left_out = reason;
		/* With nothing else to do, the skip decides its verdict. */
		gpu->complete |=
			reason && gpu->problems.count == 0 && job_is_links_alone(crew->job);
	}
	return count;
}

static void start(struct crew *crew)
{
	struct job job = *crew->job;
	struct error error = {0};
	char *visible = NULL;

	job.duration = seconds_for_links(crew);
	job.topology = crew->record->topology;
	/* They are the workers' to make, if there are any. */
	if (!job_is_links_alone(&job))
		job.injections.count = 0;

	const struct job common = job;

	for (uint64_t i = 0; i < crew->slots.count; i++) {
		const struct gpu_record *gpu = &crew->record->gpus.items[i];

		if (!crew->slots.items[i].is_linked)
			continue;

		struct job *end = LIST_ADD(job.ends);

		*end = crew_assign(crew, i, &common);
		end->topology.count = 0;
		text_append(&visible, "%s%s", visible ? "," : "", gpu->uuid);
	}
	if (!crew_start(crew, &crew->peers, ROLE_PEERS, &job, visible, &error))
		links_break_off(crew, error.code, error.reason);
	free(job.ends.items);
	free(visible);
}

static bool has_a_link(const struct record *record, const struct gpu_record *gpu)
{
	LIST_EACH(const struct peer_link, link, record->links)
		if (link_touches(link, gpu->index))
			return true;
	return false;
}

/* Until the links are done, no GPU that has a part in them is. */
static void run(struct crew *crew)
{
	for (uint64_t i = 0; i < crew->slots.count; i++)
		crew->record->gpus.items[i].complete &= !crew->slots.items[i].is_linked;
	if (crew->abort.reason || crew->stop_reason)
		return;
	start(crew);
	/* Its memory is free for whatever comes next only once it has gone. */
	while (child_is_live(&crew->peers) && crew_turn(crew))
		continue;
}

void test_links(struct crew *crew)
{
	const bool is_single = crew->slots.count == 1;

	if (!job_tests_links(crew->job) || (is_single && !job_names_links(crew->job)))
		return;
	if (choose_gpus(crew) >= 2)
		run(crew);
	else
		crew->links_are_done = true;
	for (uint64_t i = 0; i < crew->slots.count; i++) {
		struct gpu_record *gpu = &crew->record->gpus.items[i];
		struct slot *slot = &crew->slots.items[i];

		if (slot->is_linked && crew->links_are_done && gpu_is_unblemished(gpu)) {
			gpu->complete = !links_come_first(crew->job) &&
					(slot->worker_is_done || job_is_links_alone(crew->job));
			if (!has_a_link(crew->record, gpu))
				slot->left_out =
					is_single ? "it takes two GPUs, and only one was selected"
						  : no_partner;
		}
		slot->is_linked = false;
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

void list_skipped_links(struct crew *crew)
{
	if (level_leaves_links_out(crew->job) && has_a_pair(crew->record))
		notes_join(&crew->record->remarks, CODE_SKIPPED,
			   "the links between the GPUs were not tested (--test peer)");
	for (uint64_t i = 0; i < crew->slots.count; i++) {
		struct gpu_record *gpu = &crew->record->gpus.items[i];
		const char *reason = crew->slots.items[i].left_out;
		/* A GPU that has a problem has a better reason for its verdict. */
		const bool decides = job_names_links(crew->job) && gpu->problems.count == 0;
		const bool must_wait = decides && reason == no_partner && any_is_busy(crew->record);

		if (must_wait)
			notes_add(&gpu->problems, CODE_BUSY,
				  "its links were not tested, since no other GPU was free");
		if (reason)
			*LIST_ADD(gpu->skipped) =
				(struct skip){text_copy(test_peer.name), text_copy(reason),
					      decides && !must_wait};
	}
}

void links_break_off(struct crew *crew, enum code code, const char *what)
{
	const struct errand *errand = &crew->errand;
	char *reason = errand->doing ? text_format("while %s, %s", errand->doing, what)
				     : text_format("before the links were tested, %s", what);
	const bool is_on_one_gpu = errand->one != UNKNOWN && errand->other == UNKNOWN;
	const struct note note = {code, reason,
				  errand->doing && !is_on_one_gpu &&
					  (code == CODE_HANG || code == CODE_GPU_FAULT)};

	for (uint64_t i = 0; i < crew->slots.count; i++) {
		struct gpu_record *gpu = &crew->record->gpus.items[i];
		const bool is_named = errand->one == UNKNOWN || errand->one == gpu->index ||
				      errand->other == gpu->index;

		if (crew->slots.items[i].is_linked && is_named)
			notes_add_copy(&gpu->problems, &note);
		else if (crew->slots.items[i].is_linked)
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

static bool take_mishap(struct crew *crew, const json_t *json, struct error *error)
{
	struct note note = {0};
	const bool ok = schema_read(&note_schema, &note, json, error);

	if (ok)
		links_break_off(crew, note.code, text_or(note.reason, ""));
	free(note.reason);
	return ok;
}

/* A session enters a phase by itself when it looks into a fault. */
static bool take_report(struct crew *crew, const json_t *message, struct error *error)
{
	const uint64_t index = (uint64_t)json_integer_value(json_object_get(message, KEY_INDEX));

	for (uint64_t i = 0; i < crew->slots.count; i++) {
		if (crew->record->gpus.items[i].index != index)
			continue;

		const bool ok = hear_worker(crew, i, message, error);

		if (crew->errand.one == index && crew->errand.other == UNKNOWN)
			crew->errand.phase = crew->slots.items[i].progress.phase;
		return ok;
	}
	return fail(error, CODE_WORKER_DIED, "there is no GPU %" PRIu64, index);
}

bool hear_peers(struct crew *crew, const json_t *message, struct error *error)
{
	const json_int_t group_size = json_integer_value(json_object_get(message, KEY_GROUP_SIZE));

	if (json_object_get(message, KEY_INDEX))
		return take_report(crew, message, error);
	if (json_object_get(message, KEY_LINK))
		return take_link(crew->record, json_object_get(message, KEY_LINK), error);
	if (json_object_get(message, KEY_MISHAP))
		return take_mishap(crew, json_object_get(message, KEY_MISHAP), error);
	if (group_size > 0)
		notes_join(&crew->record->remarks, CODE_PARTIAL,
			   "the driver allows too few peers for all GPUs to send at once, so they "
			   "did in groups of %d",
			   (int)group_size);
	crew->links_are_done |= json_is_true(json_object_get(message, KEY_COMPLETE));
	return schema_read(&errand_schema, &crew->errand, json_object_get(message, KEY_ERRAND),
			   error);
}
