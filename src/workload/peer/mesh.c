/* Opens all GPUs for the link test, and drops any that fails by itself, so no link is blamed. */
#include "workload/peer/mesh.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/cause/peer.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "driver/libraries.h"
#include "gpu/describe.h"
#include "workload/bench/bench.h"
#include "workload/engine/account.h"
#include "workload/engine/plant.h"
#include "workload/engine/runner.h"
#include "workload/memtest/memtest.h"
#include "workload/peer/peer.h"

/* A quarter of this takes the fastest NVLinks a third of a millisecond. */
#define MOST_MEMORY GIB
#define LEAST_MEMORY (32 * KIB)

/* An intermittent fault of the GPU itself gets this many rounds to show and be diagnosed. */
enum { OWN_ROUNDS = 8 };

bool mesh_continues(const struct mesh *mesh)
{
	return mesh->error.code == CODE_NONE && !mesh->stop_asked && !mesh->stop_for_fault;
}

void mesh_announce(struct mesh *mesh, enum phase phase, const struct endpoint *one,
		   const struct endpoint *other, const char *format, ...)
{
	/* The parent blames an error on the last step announced, so keep that step. */
	if (mesh->error.code != CODE_NONE)
		return;

	FORMAT_ARGUMENTS(doing, format);
	struct peer_step step = {.phase = phase,
				 .one = one ? one->record.index : UNKNOWN,
				 .other = other ? other->record.index : UNKNOWN,
				 .doing = doing};

	mesh->hooks->announce(&step);
	free(step.doing);
	mesh->stop_asked |= mesh->hooks->listen(0).kind == ORDER_STOP;
}

void stats_send(struct mesh *mesh, struct peer_link *link)
{
	struct link_stats *stats = &mesh->stats.items[link - mesh->links.items];

	link->samples = stats->samples.seen;
	*(link->name == METHOD_LATENCY ? &link->latency_ns : &link->gbps) =
		sampler_spread(&stats->samples);
	mesh->hooks->send_link(link);
	stats->sent_at = clock_now();
	stats->has_changed = false;
}

/* Bad words that this GPU may itself have caused no longer count against its links. */
static void stats_withdraw(struct mesh *mesh, const struct endpoint *end)
{
	LIST_EACH(struct peer_link, link, mesh->links) {
		if (link->bad_words == 0 || !link_touches(link, end->record.index) ||
		    link_is_to_blame(link_investigation_find(&mesh->links, link->from, link->to)))
			continue;
		link->bad_words = 0;
		free(link->inquiry);
		link->inquiry = NULL;
		stats_send(mesh, link);
	}
}

bool endpoint_use(struct endpoint *end)
{
	struct gpu *gpu = &end->session.gpu;

	return GPU_CALL(gpu, context_use, gpu->context);
}

static bool has_clean_record(const struct endpoint *end)
{
	return end->session.error.code == CODE_NONE && gpu_has_no_errors(&end->record);
}

static void run_local_test(struct endpoint *end, const struct test *test, uint64_t round)
{
	struct pass_params params = default_params(&end->session, test, 0);

	params.round = round;
	/* Any error stays in the session. */
	if (end->record.faults.bad_words == 0 && session_continues(&end->session))
		(void)runner_run(&end->session, &params);
}

static void return_to_links(struct mesh *mesh, struct endpoint *end)
{
	end->is_healthy &= has_clean_record(end);
	mesh->stop_asked |= end->session.stop_asked;
	if (end->record.faults.bad_words > 0)
		stats_withdraw(mesh, end);
	text_set(&end->session.progress.activity, test_peer.name);
	(void)session_enter(&end->session, end->is_healthy ? PHASE_WORKING : PHASE_IDLE);
}

static void run_local_tests(struct mesh *mesh, struct endpoint *end, bool with_host)
{
	mesh_announce(mesh, PHASE_WORKING, end, NULL, "testing the memory of GPU %" PRIu64,
		      end->record.index);
	for (uint64_t round = 1; round <= OWN_ROUNDS && endpoint_use(end); round++) {
		run_local_test(end, &memtest_random, round);
		run_local_test(end, &memtest_copy, round);
		run_local_test(end, &memtest_engine_copy, round);
		if (with_host)
			run_local_test(end, &memtest_host_transfer, round);
	}
}

bool endpoint_test(struct mesh *mesh, struct endpoint *end, bool with_host)
{
	run_local_tests(mesh, end, with_host);
	return_to_links(mesh, end);
	return end->is_healthy;
}

/* The memory tests come first, since only their faults are diagnosed. */
void endpoint_drop(struct mesh *mesh, struct endpoint *end, const struct outcome *outcome)
{
	const struct pass_params params = default_params(&end->session, &test_peer, 0);
	struct pass pass;

	end->is_healthy = false;
	if (end->session.error.code == CODE_NONE)
		run_local_tests(mesh, end, true);
	pass_start(&pass, &end->session, &params);
	if (end->record.faults.bad_words == 0 && outcome->bad_words > 0)
		account_faults(&pass, &(struct step){.name = test_peer.name}, outcome);
	else if (has_clean_record(end))
		pass_lose_proof(
			&pass,
			"a test kernel skipped some of its work, or its counters were corrupted");
	return_to_links(mesh, end);
}

static bool find_device(struct endpoint *end)
{
	struct session *session = &end->session;
	struct gpu *gpu = &session->gpu;
	int count = 0;

	if (!GPU_CALL(gpu, device_count, &count))
		return false;
	for (int ordinal = 0; ordinal < count; ordinal++)
		if (GPU_CALL(gpu, device_get, &gpu->device, ordinal) &&
		    device_has_uuid(gpu->cuda, gpu->device, session->job->uuid, gpu->error))
			return describe_gpu(gpu->cuda, gpu->device, &end->record, gpu->error);
	return fail(gpu->error, CODE_DRIVER_ERROR, "the driver did not show %s beside the others",
		    session->job->uuid);
}

static uint64_t bytes_to_take(const struct endpoint *end)
{
	const uint64_t total = end->record.memory.total_bytes;
	const uint64_t asked = end->session.job->memory.bytes;
	const uint64_t usual = larger(total / 64, smaller(LEAST_MEMORY, total / 2));

	return larger(round_down(smaller(asked ? asked : usual, MOST_MEMORY), SMALLEST_MEMORY),
		      SMALLEST_MEMORY);
}

/* Here every kernel that is to check data finds a planted fault, and the host checks samples. */
static bool prepare(struct endpoint *end)
{
	struct session *session = &end->session;
	const struct test *tests[] = {&memtest_random, &bench_latency_l2};
	test_list list = {tests, ARRAY_LENGTH(tests)};

	if (!find_device(end) || !session_open(session) ||
	    !runner_prepare(session, &list, bytes_to_take(end)))
		return false;
	run_local_test(end, &memtest_random, 0);
	if (session->job->workload == WORKLOAD_BENCH)
		run_local_test(end, &bench_latency_l2, 0);
	if (session_continues(session))
		injections_check(session);
	return true;
}

static void open_end(struct mesh *mesh, struct endpoint *end, const struct job *job)
{
	struct session *session = &end->session;

	session_init(session, job, &end->record);
	session->report = mesh->hooks->report;
	session->listen = mesh->hooks->listen;
	session->gpu = (struct gpu){&mesh->cuda, .error = &session->error};
	if (!mesh_continues(mesh))
		return;
	mesh_announce(mesh, PHASE_PREPARING, end, NULL, "preparing GPU %" PRIu64, job->index);
	end->is_healthy = prepare(end);
	/* Kernels that have lost their proof may still show why. */
	if (end->is_healthy && end->record.problems.count > 0)
		run_local_tests(mesh, end, true);
	return_to_links(mesh, end);
	if (end->is_healthy)
		mesh->buffer_bytes =
			smaller(mesh->buffer_bytes,
				round_down(session->arena.chunks.items->bytes / 2, 128));
}

void mesh_open(struct mesh *mesh, const struct job *job, const struct mesh_hooks *hooks)
{
	const uint64_t count = job->ends.count;
	struct driver driver = {0};

	*mesh = (struct mesh){
		.job = job,
		.hooks = hooks,
		.ends = {allocate(count, sizeof(struct endpoint)), count},
		.buffer_bytes = UNKNOWN,
		.access = allocate(count * count, sizeof(enum access)),
		.random_state = scramble(job->seed),
	};
	/* A failure stays in the error, and the ends are then set up but not opened. */
	(void)load_driver(&mesh->cuda, job->driver_folder, &driver, &mesh->error);
	schema_clear(&driver_schema, &driver);
	for (uint64_t i = 0; i < count; i++)
		open_end(mesh, &mesh->ends.items[i], &job->ends.items[i]);
}

static void close_end(struct mesh *mesh, struct endpoint *end)
{
	struct session *session = &end->session;

	mesh_announce(mesh, PHASE_CLEANING, end, NULL, "cleaning up GPU %" PRIu64,
		      end->record.index);
	/* An error between GPUs may have killed their contexts, which is no fault of any GPU. */
	if (mesh->error.code != CODE_NONE)
		session->gpu.error = &mesh->error;
	/* If this fails, the calls below still free all that they can. */
	if (session->gpu.context)
		(void)endpoint_use(end);
	libraries_list(&end->record.libraries);
	(void)libraries_are_from(&end->record.libraries, mesh->job->driver_folder,
				 session->gpu.error);
	runner_finish(session);
	session_close(session);
	session->progress.phase = PHASE_CLEANING;
	(void)session->report(session);
}

void mesh_close(struct mesh *mesh)
{
	LIST_EACH(struct endpoint, end, mesh->ends)
		close_end(mesh, end);
}

void mesh_free(struct mesh *mesh)
{
	LIST_EACH(struct endpoint, end, mesh->ends)
		schema_clear(&gpu_record_schema, &end->record);
	LIST_EACH(struct peer_link, link, mesh->links)
		schema_clear(&peer_link_schema, link);
	free(mesh->ends.items);
	free(mesh->access);
	free(mesh->links.items);
	free(mesh->stats.items);
}
