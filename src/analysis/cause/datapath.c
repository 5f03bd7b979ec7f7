/*
 * Decides what to blame when a path moved wrong words. They also passed through memory, caches and
 * shared memory, and integer code checked them, so the path is blamed only if all of that is right
 * on the same multiprocessor.
 */
#include "analysis/cause/datapath.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/statistics/significance.h"

static struct error_count count_of(const struct sm_unit_trial *trial)
{
	return (struct error_count){trial->launches, trial->failed};
}

/* Whether all other controls never failed, in so many launches that this is no chance. */
static bool fails_alone(const struct arithmetic *paths, const struct sm_unit_trial *suspect)
{
	LIST_EACH(const struct sm_unit_trial, control, paths->trials)
		if (control != paths->trials.items && control != suspect &&
		    (control->failed > 0 ||
		     !is_significant(count_of(suspect), count_of(control), 1)))
			return false;
	return true;
}

const struct sm_unit_trial *part_that_fails(const struct arithmetic *paths)
{
	LIST_EACH(const struct sm_unit_trial, trial, paths->trials)
		if (paths->trials.count > 2 && fails_alone(paths, trial))
			return trial;
	return NULL;
}

/*
 * One thread alone points to a register, or to a cell under its local memory. A race in miscompiled
 * code could favour one multiprocessor, but not at two JIT levels.
 */
static bool path_is_bad(const struct gpu_record *gpu, const struct sm_unit_trial *trial)
{
	return trial->only_thread == UNKNOWN && gpu->datapath->other_failed > 0;
}

static struct blame blame_part(const struct gpu_record *gpu, const struct sm_unit_trial *part,
			       uint64_t sm)
{
	if (part == gpu->datapath->trials.items && path_is_bad(gpu, part))
		return (struct blame){CAUSE_DATAPATH, sm, part->unit};
	if (part->unit == SM_UNIT_LOADS)
		return (struct blame){CAUSE_ONE_SM, sm};
	if (part->unit == SM_UNIT_SHARED_MEMORY)
		return (struct blame){CAUSE_SHARED_MEMORY, sm};
	return (struct blame){CAUSE_UNKNOWN, UNKNOWN};
}

/* Errors all over the GPU may come from its memory, so they blame no path. */
struct blame blame_path(const struct gpu_record *gpu)
{
	const struct arithmetic *paths = gpu->datapath;
	const bool integers_are_right = gpu_ran_arithmetic(gpu) && !has_miscalculated(gpu);
	const struct sm_unit_trial *part = integers_are_right ? part_that_fails(paths) : NULL;
	uint64_t sm = UNKNOWN;
	const enum failure_pattern pattern =
		failure_pattern(paths, gpu->device.multiprocessors, &sm);

	if (pattern == FAILURES_FOLLOW_ONE_SM && part && sm == paths->examined_sm)
		return blame_part(gpu, part, sm);
	if (pattern == FAILURES_ALIKE && part && part == paths->trials.items &&
	    part->failed == part->launches)
		return (struct blame){cause_of_alike(paths), UNKNOWN};
	return (struct blame){failed_only_once(paths) ? CAUSE_TRANSIENT : CAUSE_UNKNOWN, UNKNOWN};
}

uint32_t path_causes_open(void)
{
	return (SET_OF(CAUSE_COUNT) - 1) &
	       ~(SET_OF(CAUSE_UNKNOWN) | SET_OF(CAUSE_PEER_LINK) | SET_OF(CAUSE_TRANSIENT));
}

static const char *control_name(const struct sm_unit_trial *trial)
{
	if (trial->unit == SM_UNIT_LOADS)
		return "ordinary loads of the same words";
	return trial->unit == SM_UNIT_SHARED_MEMORY ? "all of shared memory" : "FP32 arithmetic";
}

static void explain_turns(const struct arithmetic *paths, text_list *evidence)
{
	const struct sm_unit_trial *path = paths->trials.items;
	char *controls = NULL;

	for (const struct sm_unit_trial *trial = path + 1; trial < path + paths->trials.count;
	     trial++)
		text_append(&controls, "; %s, %" PRIu64 " of %" PRIu64, control_name(trial),
			    trial->failed, trial->launches);
	texts_add(evidence,
		  "In turns on multiprocessor %" PRIu64 ", %s failed %" PRIu64 " of %" PRIu64
		  " times%s.",
		  paths->examined_sm, text_or(sm_unit_names[path->unit], "the path"), path->failed,
		  path->launches, text_or(controls, ""));
	free(controls);
	if (path->operation)
		texts_add(evidence,
			  "In thread %" PRIu64 ", the words from %s had the bits 0x%08" PRIx64
			  " wrong.",
			  path->operation->thread, text_or(path->operation->instruction, "?"),
			  path->operation->actual);
	if (path->only_thread != UNKNOWN)
		texts_add(evidence, "Only thread %" PRIu64 " was ever wrong, as with one bad cell.",
			  path->only_thread);
}

static void explain_other_suspects(const struct gpu_record *gpu, text_list *evidence)
{
	texts_add(evidence,
		  "These words also pass through the host link, the memory and the caches%s.",
		  result_find(&gpu->tests, "l2")
			  ? ". The memory tests found no error, but do not reach the buffer that "
			    "held the words"
			  : ", which gpumemstress check --level standard tests");
}

void explain_path(const struct gpu_record *gpu, text_list *evidence)
{
	const struct arithmetic *paths = gpu->datapath;
	const struct blame blame = blame_path(gpu);

	texts_add(evidence, "The datapath kernel %s received wrong words.",
		  text_or(paths->failed_kernel, "that ran last"));
	explain_who_failed(paths, gpu->device.multiprocessors, blame.sm, evidence);
	if (paths->trials.count > 0)
		explain_turns(paths, evidence);
	if (gpu_ran_arithmetic(gpu) && !has_miscalculated(gpu))
		texts_add(evidence, "The arithmetic tests that ran found no error.");
	explain_other_level(paths, evidence);
	if (blame.cause == CAUSE_UNKNOWN && gpu->inquiries.count == 0 && !has_miscalculated(gpu))
		explain_other_suspects(gpu, evidence);
}
