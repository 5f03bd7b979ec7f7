/* Holds the buffers of a plan's run against what the CPU left in them. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "workload/cpu/compare_builds.h"
#include "workload/probe/planned.h"
#include "workload/replay/rounding.h"

/* A float within the user's tolerance is made the CPU's own, so that it agrees. */
static void apply_tolerance(char *seen, const char *wanted, uint64_t size, enum element_type type,
			    const struct float_tolerance *tolerance)
{
	const uint64_t step = element_bytes(type);

	for (uint64_t at = 0; at + step <= size; at += step)
		if (is_within_tolerance(type, bits_from(wanted + at, step),
					bits_from(seen + at, step), tolerance))
			memcpy(seen + at, wanted + at, step);
}

static void compare_buffer(struct plan_probe *state, const struct plan_buffer *buffer, char *room)
{
	const struct probe_request *request = &state->session->job->probe;
	const char *output = replay_output(&state->inspector.replay, buffer);
	struct build_runner *runner = &state->runner;

	for (uint64_t chunk = 0; chunk * CHUNK_BYTES < buffer->bytes; chunk++) {
		const uint64_t size = smaller(CHUNK_BYTES, buffer->bytes - chunk * CHUNK_BYTES);
		const char *wanted = cpu_chunk(&runner->cpu, buffer->index, chunk);
		const char *seen = output + chunk * CHUNK_BYTES;

		if (wanted && request_has_tolerance(request) && element_is_float(buffer->type)) {
			apply_tolerance(memcpy(room, seen, size), wanted, size, buffer->type,
					&request->tolerance);
			seen = room;
		}
		cpu_compare_chunk(&runner->cpu, buffer->index, chunk, seen, digest_of(seen, size),
				  &runner->comparison);
	}
}

static void note_mismatch(struct build_runner *runner, const struct probe_build *build)
{
	const struct probe_mismatch *mismatch = build->mismatch;

	LIST_EACH(const struct launch_region, region, runner->cpu.launch.regions)
		if (mismatch && !mismatch->in_guard && text_equal(region->name, mismatch->buffer))
			cpu_note_difference(runner, build,
					    region->address + mismatch->offset +
						    (uint64_t)__builtin_ctzll((mismatch->expected ^
									       mismatch->actual) |
									      UINT64_C(1) << 63) /
							    8);
}

void planned_compare_with_cpu(struct plan_probe *state, struct probe_build *build, bool spilled)
{
	struct build_runner *runner = &state->runner;
	const uint64_t wrong_before = build->cpu_wrong_runs;
	char *room = allocate(CHUNK_BYTES, 1);

	LIST_EACH(struct plan_buffer *const, buffer, state->inspector.replay.plan->buffers)
		compare_buffer(state, *buffer, room);
	free(room);
	cpu_count_run(runner, build);
	note_mismatch(runner, build);
	if (!spilled || !runner->cpu.check.writes_are_known || build->cpu_wrong_runs > wrong_before)
		return;
	/* The CPU has seen every store, and none was outside the buffers. */
	build->cpu_wrong_runs++;
	if (!build->cpu_mismatch && build->mismatch)
		schema_copy(&probe_mismatch_schema,
			    build->cpu_mismatch = schema_new(&probe_mismatch_schema),
			    build->mismatch);
}
