#include "workload/cpu/compare_builds.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/compiler/cpu_outcome.h"
#include "workload/cpu/narrow.h"
#include "workload/cpu/wrong_output.h"
#include "workload/replay/builds.h"
#include "workload/replay/element.h"

enum { MOST_NEAR_BLOCKS = 256, TURNS = 2, TIMES_AS_LONG = 5 };

static bool run_on_cpu(struct build_runner *runner, const struct cpu_request *request)
{
	session_announce(runner->session, PHASE_PREPARING);
	cpu_launch_free(&runner->cpu);
	runner->has_counted_values = false;
	return cpu_launch_run(&runner->cpu, request, runner->cpu_run, &runner->session->error);
}

bool cpu_begin(struct build_runner *runner, struct cpu_request request, struct cpu_run **seen)
{
	if (!*seen)
		*seen = schema_new(&cpu_run_schema);
	runner->cpu_run = *seen;
	runner->cpu_request = request;
	return run_on_cpu(runner, &request);
}

/* The type that the user gave the buffer; else that of the value, or of the store. */
static enum element_type type_of(const struct build_runner *runner, uint64_t region,
				 const struct ptx_difference *difference)
{
	const struct ptx_instruction *store = difference->store.in;
	const uint32_t id = difference->output.kind == OUTPUT_INEXACT ? difference->output.type.id
			    : store				      ? store->type.id
								      : 0;

	if (runner->kind->type_of_region && runner->kind->type_of_region(runner->context, region))
		return runner->kind->type_of_region(runner->context, region);
	return id == F32    ? ELEMENT_F32
	       : id == F64  ? ELEMENT_F64
	       : id == F16  ? ELEMENT_F16
	       : id == BF16 ? ELEMENT_BF16
			    : ELEMENT_NONE;
}

static void describe_values(struct probe_mismatch *mismatch, enum element_type type, uint64_t bytes)
{
	if (type == ELEMENT_NONE || element_bytes(type) != bytes)
		return;
	mismatch->type = text_copy(element_type_names[type]);
	mismatch->element = mismatch->offset / bytes;
	mismatch->expected_value = text_copy(element_label(type, mismatch->expected).text);
	mismatch->actual_value = text_copy(element_label(type, mismatch->actual).text);
}

static struct probe_mismatch *mismatch_of(const struct build_runner *runner,
					  const struct ptx_difference *difference)
{
	const struct launch_region *regions = runner->cpu.launch.regions.items;
	const uint64_t address = difference->output.address;
	struct probe_mismatch *mismatch = schema_new(&probe_mismatch_schema);
	uint64_t region = 0;

	while (address - regions[region].address >= regions[region].size)
		region++;
	mismatch->buffer = region_name(&regions[region]);
	mismatch->offset = address - regions[region].address;
	mismatch->expected = difference->expected;
	mismatch->actual = difference->found;
	mismatch->any_place = difference->output.kind == OUTPUT_UNSPECIFIED;
	mismatch->store = cpu_location_new(&difference->store);
	describe_values(mismatch, type_of(runner, region, difference), difference->output.bytes);
	return mismatch;
}

void cpu_count_run(struct build_runner *runner, struct probe_build *build)
{
	const struct ptx_comparison comparison = runner->comparison;

	runner->comparison = (struct ptx_comparison){0};
	if (!runner->cpu.is_reference)
		return;
	/* Later runs leave out the chunks that have agreed. */
	if (!runner->has_counted_values) {
		runner->cpu_run->exact = comparison.exact;
		runner->cpu_run->inexact = comparison.inexact;
		runner->cpu_run->unspecified = comparison.unspecified;
		runner->has_counted_values = true;
	}
	if (comparison.differing > 0 && !build->cpu_mismatch) {
		build->cpu_mismatch = mismatch_of(runner, comparison.first);
		build->cpu_mismatch->run = build->cpu_runs;
	}
	build->cpu_runs++;
	build->cpu_wrong_runs += comparison.differing > 0;
}

void cpu_note_difference(struct build_runner *runner, const struct probe_build *build,
			 uint64_t address)
{
	if (runner->cpu.is_reference && !runner->differing_address && !build->unfused &&
	    (build->beyond_rounding || !freedoms_allow_rounding(runner->freedoms)) &&
	    ptx_output_at(&runner->cpu.check, address).kind == OUTPUT_UNWRITTEN)
		runner->differing_address = address;
}

bool any_disagreed_with_cpu(const probe_build_list *builds)
{
	LIST_EACH(const struct probe_build, build, *builds)
		if (build->cpu_wrong_runs > 0)
			return true;
	return false;
}

/* The caller clears `run`. */
static bool run_build_apart(struct build_runner *runner, uint64_t index, struct probe_build *run)
{
	struct compiled *code =
		runner->builds->items[index].as_in_program ? NULL : runner_code(runner, index);

	(void)schema_init(&probe_build_schema, run);

	const bool ok = session_continues(runner->session) &&
			runner->kind->run_apart(runner->context, code, run, false);

	if (code && runner->kind->loads_one_build)
		code_unload(&runner->session->gpu, code);
	return ok;
}

static void add_turn(struct probe_build *build, struct probe_build *run)
{
	if (!build->cpu_mismatch && run->cpu_mismatch) {
		build->cpu_mismatch = run->cpu_mismatch;
		build->cpu_mismatch->run = build->cpu_runs;
		run->cpu_mismatch = NULL;
	}
	build->cpu_runs += run->cpu_runs;
	build->cpu_wrong_runs += run->cpu_wrong_runs;
}

static void add_moved_turn(struct probe_build *build, struct probe_build *run)
{
	const struct probe_mismatch *now = run->cpu_mismatch;
	const bool is_elsewhere = build_is_wrong_elsewhere(build, build->cpu_mismatch, now);

	if (run->cpu_runs > 0)
		build->cpu_wrong_when_moved = answer_of(now && !is_elsewhere);
}

static bool run_each_build(struct build_runner *runner,
			   void (*add)(struct probe_build *build, struct probe_build *run))
{
	bool ok = true;

	for (uint64_t i = 0; ok && i < runner->builds->count; i++) {
		struct probe_build *build = &runner->builds->items[i];
		struct probe_build run;

		if (!build->finished || build->unfused)
			continue;
		ok = run_build_apart(runner, i, &run);
		add(build, &run);
		schema_clear(&probe_build_schema, &run);
	}
	return ok;
}

/* What the builds showed against the earlier run no longer counts. */
static bool run_on_cpu_again(struct build_runner *runner, const struct cpu_request *request)
{
	LIST_EACH(struct probe_build, build, *runner->builds) {
		build->cpu_runs = build->cpu_wrong_runs = 0;
		schema_free(&probe_mismatch_schema, build->cpu_mismatch);
		build->cpu_mismatch = NULL;
	}
	return run_on_cpu(runner, request) &&
	       (!runner->cpu.is_reference || run_each_build(runner, add_turn));
}

static bool run_near_difference(struct build_runner *runner)
{
	uint64_t blocks[MOST_NEAR_BLOCKS];
	struct cpu_request request = runner->cpu_request;

	request.first_blocks = blocks;
	request.first_block_count = ptx_blocks_near(&runner->cpu.check, runner->differing_address,
						    blocks, ARRAY_LENGTH(blocks));
	return request.first_block_count == 0 || run_on_cpu_again(runner, &request);
}

/* A race with a block that has not run is likelier than a miscompile at every level. */
static bool run_more_blocks(struct build_runner *runner, const struct probe_mismatch *mismatch)
{
	struct cpu_request request = runner->cpu_request;
	const struct wrong_output wrong = wrong_output_of(&runner->cpu, mismatch);
	const uint64_t block = number_in_grid(wrong.block, request.launch->grid);

	request.seconds *= TIMES_AS_LONG;
	request.first_blocks = &block;
	request.first_block_count = 1;
	return run_on_cpu_again(runner, &request);
}

static bool take_turns(struct build_runner *runner)
{
	bool moved = false;
	bool ok = true;

	for (int turn = 0; ok && turn < TURNS; turn++)
		ok = run_each_build(runner, add_turn);
	return runner->cpu_run->took_turns = ok && runner->kind->move(runner->context, 0, &moved) &&
					     (!moved || run_each_build(runner, add_moved_turn));
}

bool cpu_conclude(struct build_runner *runner)
{
	const struct cpu_evidence evidence = {runner->cpu_run, runner->builds, runner->freedoms};

	if (!runner->cpu.is_reference)
		return true;
	if (runner->differing_address && !cpu_ran_whole_grid(runner->cpu_run) &&
	    !any_disagreed_with_cpu(runner->builds) && !run_near_difference(runner))
		return false;
	if (!cpu_ran_whole_grid(runner->cpu_run) && all_builds_contradict_cpu(&evidence) &&
	    !runner->knows_miscompile &&
	    !run_more_blocks(runner, build_against_cpu(&evidence)->cpu_mismatch))
		return false;
	if (!any_disagreed_with_cpu(runner->builds))
		return true;
	return take_turns(runner) &&
	       (runner->knows_miscompile ||
		outcome_by_cpu(&evidence, PROBE_INCOMPLETE) != PROBE_MISCOMPILED ||
		narrow_miscompile(runner, build_against_cpu(&evidence)));
}
