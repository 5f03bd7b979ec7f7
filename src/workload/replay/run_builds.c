#include "workload/replay/run_builds.h"

#include <stdlib.h>

#include "kernel/ptx_text.h"
#include "workload/probe/fused.h"
#include "workload/probe/rewrite.h"

enum { DEFAULT_RUNS = 5 };

uint64_t runs_asked(const struct job *job)
{
	return job->passes == UNKNOWN ? DEFAULT_RUNS : job->passes;
}

void runner_free(struct build_runner *runner)
{
	text_set(&runner->control, NULL);
	cpu_launch_free(&runner->cpu);
}

struct compiled *runner_code(const struct build_runner *runner, uint64_t index)
{
	while (runner->codes->count <= index)
		(void)LIST_ADD(*runner->codes);
	return &runner->codes->items[index];
}

void codes_free(struct gpu *gpu, compiled_list *codes)
{
	LIST_EACH(struct compiled, code, *codes)
		code_free(gpu, code);
	free(codes->items);
	*codes = (compiled_list){0};
}

static struct compile_options options_of(const struct build_runner *runner,
					 const struct probe_build *build)
{
	char *written = ptx_target(runner->ptx);
	const struct compile_options options = {
		.ptxas = build->compiler == COMPILER_PTXAS ? runner->session->job->probe.ptxas
							   : NULL,
		.level = build->level,
		.for_own_target = !text_equal(written, build->target),
	};

	free(written);
	return options;
}

bool builds_compile_like(struct build_runner *runner, const struct probe_build *build,
			 const char *ptx, struct compiled *code)
{
	session_announce(runner->session, PHASE_PREPARING);
	return code_compile(&runner->session->gpu, ptx, options_of(runner, build), code);
}

/* False also if the compiler refused the PTX. */
static bool compile(struct build_runner *runner, uint64_t index)
{
	struct session *session = runner->session;
	struct probe_build *build = &runner->builds->items[index];
	struct compiled *code = runner_code(runner, index);
	const char *ptx = build->unfused ? runner->control : runner->ptx;
	struct compile_options options = options_of(runner, build);

	options.wants_hash = runner->kind->records_code;
	if (build->compiled == ANSWER_YES && code->image)
		return true;
	runner->kind->announce_compiling(runner->context, index);

	const bool ok = code->image || code->log.count > 0 ||
			code_compile(&session->gpu, ptx, options, code);

	if (ok)
		build->compiled = answer_of(code->module);
	if (runner->kind->records_code) {
		build->compiling = code->crashed;
		build->code_hash = text_copy(code->hash);
		build->log = code->log;
		code->log = (text_list){0};
	}
	return ok && code->module;
}

bool builds_compile(struct build_runner *runner, uint64_t index)
{
	return compile(runner, index) || runner->kind->go_on_without(runner->context, index);
}

bool builds_repeat(struct build_runner *runner, uint64_t index, uint64_t runs)
{
	const struct launch_kind *kind = runner->kind;
	struct probe_build *build = &runner->builds->items[index];
	const bool is_first = index == 0 && build->runs == 0;

	build->finished = false;

	bool ok = kind->use(runner->context, index);

	for (uint64_t run = 0; ok && run < runs; run++) {
		ok = session_continues(runner->session) && kind->run(runner->context, index);
		if (is_first && build->wrong_runs > 0)
			runs = larger(runs, kind->runs_if_wrong);
	}
	if (kind->loads_one_build && !build->hot)
		code_unload(&runner->session->gpu, runner_code(runner, index));
	return build->finished = ok;
}

bool builds_run_from(struct build_runner *runner, uint64_t first, uint64_t runs)
{
	bool ok = true;

	for (uint64_t i = first; ok && i < runner->builds->count;) {
		const uint64_t count = runner->builds->count;

		ok = (compile(runner, i) && builds_repeat(runner, i, runs)) ||
		     runner->kind->go_on_without(runner->context, i);
		/* If this build was dropped, the next has its index now. */
		i += runner->builds->count == count;
	}
	return ok;
}

bool builds_add_control(struct build_runner *runner, bool has_sums)
{
	const uint64_t count = runner->builds->count;

	runner->control = ptx_of_control(runner->ptx, has_sums);
	for (uint64_t i = 0; runner->control && i < count; i++) {
		if (runner->builds->items[i].as_in_program)
			continue;

		struct probe_build *copy = builds_add_copy(runner->builds, i);

		copy->unfused = true;
		copy->exact_sums = has_sums;
	}
	return runner->control != NULL;
}

bool builds_take_turns(struct build_runner *runner, uint64_t first)
{
	const probe_build_list *builds = runner->builds;
	bool moved = false;
	bool ok = true;

	for (uint64_t i = first; ok && i < builds->count; i++)
		ok = !builds->items[i].finished || builds_repeat(runner, i, 1);
	ok = ok && runner->kind->move(runner->context, first, &moved);
	for (uint64_t i = first; ok && moved && i < builds->count; i++)
		ok = !builds->items[i].finished || runner->kind->run_moved(runner->context, i);
	return ok;
}

bool builds_measure_fusion(struct build_runner *runner, enum answer *beyond_rounding)
{
	const struct probe_build *unoptimised = runner->builds->items;
	struct probe_build fused;
	bool ok = true;

	unoptimised += unoptimised->as_in_program;
	(void)schema_init(&probe_build_schema, &fused);
	for (enum fused_side side = FUSE_NONE; ok && side < FUSED_SIDE_COUNT; side++) {
		char *ptx = ptx_fused(runner->ptx, runner->entry, side);
		struct compiled code = {0};

		ok = builds_compile_like(runner, unoptimised, ptx, &code) &&
		     (!code.module ||
		      runner->kind->run_apart(runner->context, &code, &fused, side == FUSE_NONE));
		code_free(&runner->session->gpu, &code);
		free(ptx);
	}
	if (fused.runs == FUSED_SIDE_COUNT)
		*beyond_rounding = answer_of(fused.beyond_rounding);
	schema_clear(&probe_build_schema, &fused);
	return ok;
}

uint64_t builds_hot(probe_build_list *builds, uint64_t original)
{
	if (!builds->items[builds->count - 1].hot)
		builds_add_copy(builds, original)->hot = true;
	return builds->count - 1;
}

bool builds_run_hot(struct build_runner *runner, uint64_t runs)
{
	struct session *session = runner->session;
	const uint64_t last = runner->builds->count - 1;
	const bool ok = builds_repeat(runner, last, runs);

	session->stop_for_fault |=
		session->job->stop_on_error && runner->builds->items[last].wrong_runs > 0;
	return ok && !session->stop_for_fault;
}
