#include "workload/replay/builds.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/ptx_text.h"

static const uint64_t top_levels[COMPILER_COUNT] = {[COMPILER_JIT] = 4, [COMPILER_PTXAS] = 3};

static struct probe_build *add_build(probe_build_list *builds, enum compiler compiler,
				     const char *target, uint64_t level)
{
	struct probe_build *build = schema_init(&probe_build_schema, LIST_ADD(*builds));

	build->compiler = compiler;
	build->target = text_copy(target);
	build->level = level;
	return build;
}

/*
 * --jit-opt selects one level, capped at the compiler's highest. A user's kernel has no known
 * answer, so it keeps level 0 as its baseline.
 */
static void add_levels(const struct job *job, probe_build_list *builds, enum compiler compiler,
		       const char *target)
{
	const uint64_t last = smaller(job->jit_level, top_levels[compiler]);
	const bool is_users = job->probe.ptx.path || job->replay.folder;

	for (uint64_t level = 0; level <= last; level++)
		if (job->jit_level == UNKNOWN || level == last || (level == 0 && is_users))
			add_build(builds, compiler, target, level);
}

static void add_builds(const struct job *job, probe_build_list *builds, const char *ptx,
		       uint64_t architecture)
{
	const enum compiler last = job->probe.ptxas ? COMPILER_PTXAS : COMPILER_JIT;
	char *written = ptx_target(ptx);
	char *own = text_format("sm_%" PRIu64, architecture);

	for (enum compiler compiler = COMPILER_JIT; compiler <= last; compiler++) {
		add_levels(job, builds, compiler, written);
		if (ptx_architecture(ptx) < architecture)
			add_levels(job, builds, compiler, own);
	}
	free(own);
	free(written);
}

void builds_list(const struct session *session, struct probe *probe, const char *ptx)
{
	add_builds(session->job, &probe->builds, ptx, session->gpu.architecture);
}

void builds_list_as_written(const struct job *job, probe_build_list *builds, const char *ptx)
{
	add_builds(job, builds, ptx, 0);
}

struct probe_build *builds_add_copy(struct probe *probe, uint64_t index)
{
	const struct probe_build original = probe->builds.items[index];
	struct probe_build *copy =
		add_build(&probe->builds, original.compiler, original.target, original.level);

	copy->unfused = original.unfused;
	copy->exact_sums = original.exact_sums;
	return copy;
}

void builds_drop(struct probe *probe, uint64_t first, const char *target)
{
	char *dropped = text_copy(target);
	uint64_t kept = first;

	for (uint64_t i = first; i < probe->builds.count; i++) {
		struct probe_build *build = &probe->builds.items[i];

		if (text_equal(build->target, dropped))
			schema_clear(&probe_build_schema, build);
		else
			probe->builds.items[kept++] = *build;
	}
	probe->builds.count = kept;
	free(dropped);
}

bool build_compile(struct session *session, struct probe_build *build, const char *ptx,
		   struct compiled *code)
{
	char *written = ptx_target(ptx);
	const struct compile_options options = {
		.ptxas = build->compiler == COMPILER_PTXAS ? session->job->probe.ptxas : NULL,
		.level = build->level,
		.for_own_target = !text_equal(written, build->target),
		.wants_hash = true,
	};

	/* Tell the parent first, since the JIT runs in this process and may crash it. */
	build->compiling = true;
	(void)session_enter(session, PHASE_PREPARING);

	const bool ok = code_compile(&session->gpu, ptx, options, code);

	build->compiling = code->crashed;
	if (ok)
		build->compiled = code->module ? ANSWER_YES : ANSWER_NO;
	build->code_hash = text_copy(code->hash);
	build->log = code->log;
	code->log = (text_list){0};
	free(written);
	return ok;
}
