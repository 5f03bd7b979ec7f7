#include "workload/engine/session.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/health/sharing.h"
#include "base/clock.h"
#include "telemetry/host.h"

#define REPORT_SECONDS 0.1
#define LONGEST_SILENCE 0.5
#define RATE_SECONDS 0.5

static void on_progress(void *session)
{
	session_heartbeat(session);
}

void session_init(struct session *session, const struct job *job, struct gpu_record *record)
{
	*session = (struct session){.job = job, .record = schema_init(&gpu_record_schema, record)};
	record->index = job->index;
	record->memory = job->known;
	record->board.paged = job->paged;
	record->board.display = answer_of(job->drives_display);
	schema_init(&progress_schema, &session->progress);
}

/* Each process lays out its own memory at random, and this one's may be in the way. */
static bool open_replay(struct session *session)
{
	const struct replay_request *request = &session->job->replay;

	if (!replay_source_open(&session->replay, &session->gpu, request->folder))
		return false;
	LIST_EACH(const struct address_range, range, session->replay.space.reservations)
		session->progress.lacks_addresses |= !range->is_reserved && request->tries_left > 0;
	return !session->progress.lacks_addresses;
}

bool session_open(struct session *session)
{
	session->results.results = &session->record->results;
	session->tests.results = &session->record->tests;
	session->ends_at = NAN;
	session->record->load_seconds = 0;
	session->gpu.facts = session->record;
	session->gpu.error = &session->error;
	session->gpu.on_progress = on_progress;
	session->gpu.listener = session;
	return gpu_open(&session->gpu, session->job->drives_display) &&
	       (!session->job->replay.folder || open_replay(session)) &&
	       loader_open(&session->loader, &session->gpu, session->job->jit_level);
}

void session_close(struct session *session)
{
	/* Errors stay in the session, and the later steps are still worth trying after one. */
	(void)session_enter(session, PHASE_CLEANING);
	/* The memory goes with the context, which is quicker than piece by piece. */
	free(session->arena.chunks.items);
	if (session->loader.gpu)
		(void)loader_close(&session->loader);
	replay_source_free(&session->replay);
	(void)gpu_close(&session->gpu);
	free(session->results.samples.items);
	free(session->tests.samples.items);
	text_set(&session->progress.activity, NULL);
}

static bool look_at_memory(struct session *session, struct memory_state *state)
{
	const struct job *job = session->job;
	struct memory *memory = &session->record->memory;
	size_t free_bytes;
	size_t total_bytes;

	if (!GPU_CALL(&session->gpu, memory_info, &free_bytes, &total_bytes))
		return false;
	/* Under Windows, CUDA counts other programs' memory as free. */
	memory->free_bytes = smaller(free_bytes + session->own_bytes,
				     job->paged ? job->known.free_bytes : UNKNOWN);
	*state = (struct memory_state){
		.total_bytes = total_bytes,
		.free_bytes = memory->free_bytes - smaller(memory->free_bytes, session->own_bytes),
		.host_bytes = UNKNOWN,
		.drives_display = job->drives_display,
		.spills = job->paged,
	};
	if (session->record->device.integrated) {
		state->host_bytes = host_available_bytes();
		if (state->host_bytes != UNKNOWN)
			memory->cache_bytes =
				larger(smaller(state->host_bytes, total_bytes), free_bytes) -
				free_bytes;
	}
	state->cache_bytes = or_zero(memory->cache_bytes);
	return true;
}

static bool plan_memory(struct session *session, uint64_t bytes, struct memory_plan *plan)
{
	const struct memory_request *asked = &session->job->memory;
	const struct memory_request exact = {bytes, NAN};
	struct memory_state state;

	session->record->memory.taken_by_default = bytes == 0 && !memory_is_explicit(asked);
	/* Only a size that the user gave permits testing a busy GPU. */
	return look_at_memory(session, &state) &&
	       (memory_is_explicit(asked) || gpu_is_free(session->record, &session->error)) &&
	       memory_plan(bytes > 0 ? &exact : asked, &state, plan, &session->error);
}

bool session_take_memory(struct session *session, uint64_t bytes)
{
	struct memory_plan plan = {0};

	if (!plan_memory(session, bytes, &plan) ||
	    !arena_create(&session->arena, &session->gpu, plan.wanted, plan.least))
		return false;
	session->record->memory.taken_bytes = session->arena.bytes;
	session->record->memory.allocations = session->arena.chunks.count;
	LIST_EACH(const struct injection, injection, session->job->injections)
		if (injection->offset >= session->arena.bytes)
			return fail(&session->error, CODE_NO_MEMORY,
				    "--inject names offset 0x%llx, past the %s under test",
				    (unsigned long long)injection->offset,
				    size_label(session->arena.bytes).text);
	session->rate_since = clock_now();
	(void)session_enter(session, PHASE_WORKING);
	return true;
}

struct skip *session_skip(struct session *session, const char *name, const char *reason)
{
	struct skip *skip = LIST_ADD(session->record->skipped);

	*skip = (struct skip){text_copy(name), text_copy(reason)};
	return skip;
}

bool session_has_skipped(const struct session *session, const char *name)
{
	LIST_EACH(const struct skip, skip, session->record->skipped)
		if (text_equal(skip->name, name))
			return true;
	return false;
}

void session_count_moved(struct session *session, uint64_t bytes)
{
	const double now = clock_now();
	const double seconds = now - session->rate_since;

	session->bytes_since += bytes;
	if (session->rate_since == 0 || seconds < RATE_SECONDS)
		return;
	session->progress.gbps = (double)session->bytes_since / seconds / 1e9;
	session->rate_since = now;
	session->bytes_since = 0;
}

static void handle_order(struct session *session, double seconds)
{
	const struct order order = session->listen(seconds);

	session->stop_asked |= order.kind == ORDER_STOP;
	session->is_awaited |= order.kind == ORDER_GATHER;
	if (order.kind == ORDER_GO) {
		session->released_at = order.given_at;
		session->is_awaited = false;
	}
}

void session_report(struct session *session)
{
	const double now = clock_now();

	session->progress.seconds_left =
		isnan(session->ends_at) ? NAN : fmax(session->ends_at - now, 0);
	results_summarise(&session->results);
	results_summarise(&session->tests);
	session->stop_asked |= !session->report(session);
	handle_order(session, 0);

	/* A large record takes long to send, and must leave most of the time to the work. */
	const double ended = clock_now();

	session->report_due =
		ended + fmin(fmax(REPORT_SECONDS, 4 * (ended - now)), LONGEST_SILENCE);
}

void session_heartbeat(struct session *session)
{
	if (clock_now() >= session->report_due)
		session_report(session);
}

void session_announce(struct session *session, enum phase phase)
{
	session->progress.phase = phase;
	session->reports_only_progress = true;
	session->stop_asked |= !session->report(session);
	session->reports_only_progress = false;
	session_heartbeat(session);
}

enum phase session_enter(struct session *session, enum phase phase)
{
	const enum phase before = session->progress.phase;

	session->progress.phase = phase;
	session_report(session);
	return before;
}

bool session_idle(struct session *session, double seconds)
{
	const double until = clock_now() + seconds;
	const enum phase before = session_enter(session, PHASE_IDLE);

	while (!session->stop_asked && clock_now() < until) {
		handle_order(session, fmin(until - clock_now(), REPORT_SECONDS));
		session_count_moved(session, 0);
		session_heartbeat(session);
	}
	(void)session_enter(session, before);
	return !session->stop_asked;
}

bool session_barrier(struct session *session, double until)
{
	session->progress.barriers++;
	session->progress.waits_until = until;
	session->released_at = NAN;

	const enum phase before = session_enter(session, PHASE_IDLE);

	while (!session->stop_asked && isnan(session->released_at)) {
		handle_order(session, REPORT_SECONDS);
		session_heartbeat(session);
	}
	(void)session_enter(session, before);
	return !session->stop_asked;
}

bool session_continues(const struct session *session)
{
	return session->error.code == CODE_NONE && !session->stop_asked && !session->stop_for_fault;
}

void session_conclude(struct session *session)
{
	session->record->complete = session->record->passes > 0 &&
				    (session_continues(session) ||
				     (job_is_open_ended(session->job) && session->stop_asked));
}

void session_ignore_no_memory(struct session *session)
{
	if (session->error.code == CODE_NO_MEMORY)
		session->error = (struct error){0};
}

bool session_release_some(struct session *session)
{
	const uint64_t all = session->arena.bytes;
	const uint64_t kept = round_down(all - smaller(all / 2, GIB), WORD_BYTES);

	return kept >= SMALLEST_MEMORY && session->error.code == CODE_NONE &&
	       arena_retake(&session->arena, kept);
}

bool session_pin(struct session *session, struct host_buffer *buffer, uint64_t bytes)
{
	const enum phase before = session_enter(session, PHASE_PREPARING);
	const bool ok = host_buffer_create(&session->gpu, buffer, bytes);

	(void)session_enter(session, before);
	return ok;
}

void session_unpin(struct session *session, struct host_buffer *buffer)
{
	const enum phase before = session_enter(session, PHASE_PREPARING);

	/* A failure stays in the session's error, which ends the job. */
	(void)host_buffer_destroy(&session->gpu, buffer);
	(void)session_enter(session, before);
}
