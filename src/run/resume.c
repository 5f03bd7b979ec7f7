/* A captured kernel that faults or hangs takes its worker with it. Another goes on without it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "run/children.h"

static struct replayed_launch *launch_numbered(const struct probes *probes, uint64_t number)
{
	LIST_EACH(const struct probe, probe, probes->kernels)
		LIST_EACH(struct replayed_launch, launch, probe->launches)
			if (launch->number == number)
				return launch;
	return NULL;
}

/* An ECC error or a lost GPU is the card's, whatever was running. */
static bool kernel_could_cause(const struct note *problem)
{
	return !problem->between_gpus &&
	       (problem->code == CODE_HANG || problem->code == CODE_GPU_FAULT ||
		problem->code == CODE_WORKER_DIED || problem->code == CODE_DRIVER_ERROR);
}

static struct looped_launch *looped_launch_numbered(const struct replay_loop *loop, uint64_t number)
{
	LIST_EACH(struct looped_launch, launch, loop->launches)
		if (launch->number == number && !launch->stopped)
			return launch;
	return NULL;
}

static bool kernel_could_cause_all(const note_list *problems)
{
	LIST_EACH(const struct note, problem, *problems)
		if (!kernel_could_cause(problem))
			return false;
	return problems->count > 0;
}

/*
 * The kernel had been judged, and the build that stopped was ours. A kernel from --ptx is then
 * done, and a capture goes on with its next launch.
 */
static bool end_narrowing(struct gpu_record *gpu, struct replayed_launch *launch)
{
	if (!kernel_could_cause_all(&gpu->problems) || (launch && launch->finished))
		return false;
	notes_free(&gpu->problems);
	if (launch)
		launch->finished = true;
	else
		gpu->complete = true;
	return launch != NULL;
}

bool charge_stop_to_launch(struct gpu_record *gpu, const struct progress *progress)
{
	struct replayed_launch *launch =
		gpu->probes ? launch_numbered(gpu->probes, progress->launch) : NULL;
	struct looped_launch *looped =
		gpu->replay_loop ? looped_launch_numbered(gpu->replay_loop, progress->launch)
				 : NULL;

	if (progress->narrowing)
		return end_narrowing(gpu, launch);
	if ((!looped && (!launch || launch->stop)) || !kernel_could_cause_all(&gpu->problems))
		return false;

	const struct note *first = gpu->problems.items;
	char *stop =
		first->code == CODE_HANG
			? text_copy("it did not end (if it is only slow, raise --stall-timeout)")
			: text_head(first->reason, strcspn(first->reason, ";"));

	if (looped) {
		looped->stopped = true;
		looped->role = ROLE_NOT_REPLAYED;
		looped->reason = stop;
	} else {
		launch->stop = stop;
		launch->runs_before_stop = progress->launch_runs;
	}
	notes_free(&gpu->problems);
	return true;
}

void charge_stop_to_program(struct gpu_record *gpu, const struct progress *progress)
{
	struct note *first = gpu->problems.items;

	if (!progress->runs_program || !kernel_could_cause_all(&gpu->problems) ||
	    code_verdict(first->code) != VERDICT_FAIL)
		return;
	if (!progress->doubts_program) {
		text_append(&first->reason,
			    "; a generated program was running, with which check -t generated "
			    "--seed 0x%" PRIx64 " begins",
			    progress->program_seed);
		return;
	}

	char *stop = text_head(first->reason, strcspn(first->reason, ";"));

	notes_free(&gpu->problems);
	notes_add(&gpu->problems, CODE_NO_PROOF,
		  "%s; the generated program may be miscompiled, so try check -t generated "
		  "--seed 0x%" PRIx64 " with --jit-opt 0 and 4",
		  stop, progress->program_seed);
	free(stop);
}
