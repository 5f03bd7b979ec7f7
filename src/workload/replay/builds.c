#include "workload/replay/builds.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/ptx_text.h"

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
	const uint64_t last = smaller(job->jit_level, top_level(compiler));
	const bool is_users = job->probe.ptx.path || job->replay.folder;

	for (uint64_t level = 0; level <= last; level++)
		if (job->jit_level == UNKNOWN || level == last || (level == 0 && is_users))
			add_build(builds, compiler, target, level);
}

void builds_list(const struct job *job, probe_build_list *builds, const char *ptx,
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

struct probe_build *builds_add_copy(probe_build_list *builds, uint64_t index)
{
	const struct probe_build original = builds->items[index];
	struct probe_build *copy =
		add_build(builds, original.compiler, original.target, original.level);

	copy->unfused = original.unfused;
	copy->exact_sums = original.exact_sums;
	copy->as_in_program = original.as_in_program;
	if (original.as_in_program)
		copy->compiled = ANSWER_YES;
	return copy;
}

void builds_drop(probe_build_list *builds, uint64_t first)
{
	char *dropped = text_copy(builds->items[first].target);
	uint64_t kept = first;

	for (uint64_t i = first; i < builds->count; i++) {
		struct probe_build *build = &builds->items[i];

		if (text_equal(build->target, dropped))
			schema_clear(&probe_build_schema, build);
		else
			builds->items[kept++] = *build;
	}
	builds->count = kept;
	free(dropped);
}

void build_count_run(struct probe_build *build, const char *hash, bool was_wrong)
{
	if (!build->output_hash)
		build->output_hash = text_copy(hash);
	build->runs++;
	build->wrong_runs += was_wrong;
	build->odd_runs += !text_equal(hash, build->output_hash);
}

bool build_is_wrong_elsewhere(const struct probe_build *build, const struct probe_mismatch *before,
			      const struct probe_mismatch *now)
{
	return before && now && build->odd_runs == 0 &&
	       (!text_equal(before->buffer, now->buffer) || before->offset != now->offset ||
		before->before_start != now->before_start);
}

bool any_was_wrong_from(const probe_build_list *builds, uint64_t first)
{
	for (uint64_t i = first; i < builds->count; i++)
		if (builds->items[i].wrong_runs > 0)
			return true;
	return false;
}
