#include "analysis/compiler/evidence.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/units.h"

/* Unfused and hot builds weigh more, since they run only where the others did not decide. */
static int weight_of(const struct probe_build *build)
{
	if (build->wrong_runs == 0)
		return 0;
	return 1 + (build->outcome == BUILD_UNSTEADY) + 2 * (build->unfused || build->hot) +
	       4 * (build->outcome == BUILD_SPILLED);
}

const struct probe_build *clearest_build(const struct probe *probe)
{
	const struct probe_build *best = NULL;

	if (probe->finding == PROBE_WRONG_EVERYWHERE && probe->file)
		return probe->builds.items;
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (weight_of(build) > (best ? weight_of(best) : 0))
			best = build;
	return best;
}

void append_place(char **text, const struct probe_mismatch *mismatch)
{
	const char *buffer = text_or(mismatch->buffer, "a buffer");

	if (mismatch->before_start)
		text_append(text, "%" PRIu64 " bytes before the start of %s", mismatch->offset,
			    buffer);
	else
		text_append(text, "offset %" PRIu64 " of %s%s", mismatch->offset, buffer,
			    mismatch->in_guard ? ", past its end" : "");
}

void append_mismatch(char **text, const struct probe_mismatch *mismatch, const char *against)
{
	if (mismatch->type) {
		text_append(text, "element %s of %s (%s) was %s, %s %s",
			    count_label(mismatch->element).text,
			    text_or(mismatch->buffer, "a buffer"), mismatch->type,
			    text_or(mismatch->actual_value, "?"), against,
			    text_or(mismatch->expected_value, "?"));
		return;
	}
	text_append(text, "the word at ");
	append_place(text, mismatch);
	text_append(text, " was 0x%016" PRIx64 ", %s 0x%016" PRIx64, mismatch->actual, against,
		    mismatch->expected);
}

void add_mismatch(const struct probe *probe, text_list *evidence)
{
	const struct probe_build *build = clearest_build(probe);

	if (!build || !build->mismatch)
		return;

	const bool is_known =
		!probe->file || build->unexpected_runs > 0 || build->mismatch->in_guard;
	char *text = probe_build_name(build);

	text_append(&text,
		    " %s in %" PRIu64 " of %" PRIu64 " runs: ", is_known ? "was wrong" : "differed",
		    build->wrong_runs, build->runs);
	append_mismatch(&text, build->mismatch, is_known ? "not" : "and in the first run");
	texts_add(evidence, "%s as %s.", probe->name, text);
	free(text);
}

struct note *problem_of_launch(const struct gpu_record *gpu)
{
	LIST_EACH(struct note, problem, gpu->problems)
		if (problem->code == CODE_HANG || problem->code == CODE_GPU_FAULT ||
		    problem->code == CODE_BAD_KERNEL)
			return problem;
	return NULL;
}

bool card_could_explain(const struct probe *probe, const struct note *stop)
{
	/* A stop in a built-in probe is never blamed on software, so it needs no check. */
	if (probe->finding == PROBE_STOPPED)
		return probe->file && stop && stop->code != CODE_BAD_KERNEL;
	return probe->finding == PROBE_UNSTEADY || probe->finding == PROBE_LEVELS_DIFFER ||
	       probe->finding == PROBE_WRONG_EVERYWHERE || probe->finding == PROBE_SPILLED ||
	       probe->finding == PROBE_COMPILER || probe->finding == PROBE_MISCOMPILED ||
	       probe->finding == PROBE_ORDER_DEPENDENT;
}

static void reword_as_crash(const struct probe *probe, const struct probe_build *build,
			    struct note *problem)
{
	const bool is_jit = build->compiler == COMPILER_JIT;
	char *name = probe_build_name(build);
	char *reason = text_format(
		"%s %s on %s as %s, which is no fault of the card or the kernel: %s",
		is_jit ? "the driver's compiler" : "ptxas",
		problem->code == CODE_DRIVER_ERROR ? "hung" : "crashed", probe->name, name,
		build->compiled == ANSWER_NO ? probe_build_complaint(build)
					     : text_or(problem->reason, ""));

	free(name);
	free(problem->reason);
	*problem = (struct note){is_jit ? CODE_DRIVER_ERROR : CODE_BAD_FILE, reason};
}

void blame_crash(struct probe *probe, struct gpu_record *gpu)
{
	LIST_EACH(struct probe_build, build, probe->builds)
		LIST_EACH(struct note, problem, gpu->problems) {
			if (!build->compiling ||
			    (problem->code != CODE_WORKER_DIED &&
			     problem->code != CODE_DRIVER_ERROR && problem->code != CODE_BAD_FILE))
				continue;
			reword_as_crash(probe, build, problem);
			build->compiled = ANSWER_NO;
			return;
		}
}
