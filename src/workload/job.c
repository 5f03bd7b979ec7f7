#include "workload/job.h"

#include <math.h>

const char *const test_level_names[] = {"quick", "standard", "thorough"};
static const char *const workload_names[WORKLOAD_COUNT] = {NULL,    "check", "stress", "bench",
							   "repro", "probe", "fuzz"};
static const char *const phase_names[] = {"preparing", "working", "idle", "cleaning"};

SCHEMA(memory_request,
	FIELD(memory_request, bytes, COUNT),
	FIELD(memory_request, percent, REAL));

SCHEMA(injection,
	FIELD(injection, offset, HEX),
	FIELD(injection, bit, COUNT),
	FIELD(injection, pass, COUNT));

SCHEMA(fuzz_request,
	FIELD(fuzz_request, programs, READING),
	FIELD(fuzz_request, instructions, READING),
	FIELD(fuzz_request, processes, COUNT));

static SCHEMA(replay_request,
	FIELD(replay_request, folder, TEXT),
	FIELD_VALUES(replay_request, patterns, TEXT),
	FIELD(replay_request, tries_left, COUNT));

SCHEMA(job,
	FIELD_NAMED(job, workload, workload),
	FIELD(job, uuid, TEXT),
	FIELD(job, index, COUNT),
	FIELD(job, drives_display, BOOL),
	FIELD(job, paged, BOOL),
	FIELD_OF(job, known, OBJECT, memory),
	FIELD(job, gpu_count, COUNT),
	FIELD(job, stall_seconds, REAL),
	FIELD(job, driver_folder, TEXT),
	FIELD(job, jit_level, READING),
	FIELD(job, seed, HEX),
	FIELD_OF(job, memory, OBJECT, memory_request),
	FIELD_NAMED(job, test_level, test_level),
	FIELD_VALUES(job, tests, TEXT),
	FIELD(job, passes, READING),
	FIELD(job, duration, REAL),
	FIELD(job, retention_wait, REAL),
	FIELD(job, words, READING),
	FIELD(job, stop_on_error, BOOL),
	FIELD_LIST(job, injections, injection),
	FIELD_OF(job, probe, OBJECT, probe_request),
	FIELD_OF(job, fuzz, OBJECT, fuzz_request),
	FIELD_OF(job, replay, OBJECT, replay_request),
	FIELD_OF(job, replayed_so_far, POINTER, probes),
	FIELD_OF(job, looped_so_far, POINTER, replay_loop),
	FIELD_LIST(job, ends, job),
	FIELD_LIST(job, topology, peer_path));

SCHEMA(progress,
	FIELD_NAMED(progress, phase, phase),
	FIELD(progress, activity, TEXT),
	FIELD(progress, seconds_left, REAL),
	FIELD(progress, gbps, REAL),
	FIELD(progress, bytes_verified, COUNT),
	FIELD(progress, diagnosing, BOOL),
	FIELD(progress, barriers, COUNT),
	FIELD(progress, waits_until, REAL),
	FIELD(progress, launch, READING),
	FIELD(progress, lacks_addresses, BOOL),
	FIELD(progress, narrowing, BOOL),
	FIELD(progress, runs_program, BOOL),
	FIELD(progress, doubts_program, BOOL),
	FIELD(progress, program_seed, HEX),
	FIELD(progress, launch_runs, READING));

SCHEMA(peer_step,
	FIELD_NAMED(peer_step, phase, phase),
	FIELD(peer_step, one, READING),
	FIELD(peer_step, other, READING),
	FIELD(peer_step, doing, TEXT));

uint64_t job_jit_level(const struct job *job)
{
	return job->jit_level == UNKNOWN ? DEFAULT_JIT_LEVEL : job->jit_level;
}

uint64_t job_other_jit_level(const struct job *job)
{
	return job->jit_level == 0 ? DEFAULT_JIT_LEVEL : 0;
}

static bool is_bounded(const struct job *job)
{
	return job->passes != UNKNOWN || !isnan(job->duration);
}

bool job_is_open_ended(const struct job *job)
{
	return job->workload == WORKLOAD_STRESS && !is_bounded(job);
}

uint64_t job_passes(const struct job *job, uint64_t usual)
{
	return is_bounded(job) || job_is_open_ended(job) ? job->passes : usual;
}
