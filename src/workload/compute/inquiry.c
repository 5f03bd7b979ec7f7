/* Experiments after a wrong answer. They only observe: analysis/miscalculation.c concludes. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/miscalculation.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "workload/compute/rig.h"

enum { MOST_INQUIRIES = 8, MOST_REPLAYS = 128, MOST_TRIAL_LAUNCHES = 16 };
enum { UNOPTIMISED_SLOWDOWN = 8 };
#define REPLAY_SECONDS 1.5

struct inquiry_room {
	struct session *session;
	struct arithmetic *findings;
	uint64_t random;
	uint32_t sm;
	struct marks marks;   /* of the last launch */
	struct marks earlier; /* of a launch of the failed work; not proven while there is none */
};

/* False if the launch tells nothing. */
static bool run_on(struct inquiry_room *room, struct loader *loader, struct exam exam)
{
	struct session *session = room->session;

	exam.plant = 0;
	exam.beside = NULL;
	return session->error.code == CODE_NONE && !session->stop_asked &&
	       exam_run(loader, &session->compute->room, exam, &room->marks) && room->marks.proven;
}

static bool run(struct inquiry_room *room, struct exam exam)
{
	return run_on(room, &room->session->loader, exam);
}

static bool fails_there(struct inquiry_room *room, struct exam exam)
{
	return run(room, exam) && room->marks.sms[room->sm].wrong_threads > 0;
}

static enum pattern_of_failure pattern_so_far(const struct inquiry_room *room, uint64_t *sm)
{
	return failure_pattern(room->findings, room->session->record->device.multiprocessors, sm);
}

/* Of two answers to the same work one is wrong, whatever the other multiprocessors say. */
static void compare_with_earlier(struct inquiry_room *room)
{
	if (!room->earlier.proven)
		room->earlier = room->marks;
	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		const struct sm_marks *now = &room->marks.sms[sm];
		const struct sm_marks *then = &room->earlier.sms[sm];

		bins_add(&room->findings->confirmed_by_sm, sm,
			 now->blocks > 0 && then->blocks > 0 && now->digest != then->digest);
	}
}

static bool has_pattern(const struct inquiry_room *room)
{
	uint64_t sm;

	return pattern_so_far(room, &sm) != FAILURES_SCATTERED;
}

static bool suspect_is_confirmed(const struct inquiry_room *room)
{
	return bins_count(&room->findings->confirmed_by_sm, room->sm) > 0;
}

static void replay(struct inquiry_room *room, const struct exam *failed,
		   bool (*is_enough)(const struct inquiry_room *room))
{
	const double until = clock_now() + REPLAY_SECONDS;

	for (int i = 0;
	     i < MOST_REPLAYS && (i < FEWEST_FAILURES || clock_now() < until) && !is_enough(room);
	     i++) {
		if (!run(room, *failed))
			continue;
		room->findings->replays++;
		compare_with_earlier(room);
		if (room->marks.wrong_threads > 0) {
			room->findings->failed_replays++;
			note_failure(room->findings, &room->marks);
		}
	}
}

/*
 * After a traced launch of one round. Approximate results are held to the PTX manual's own bounds,
 * without the margin that a pass allows. Nothing fixes the sums of matrices of full precision.
 */
static bool trace_differs_from_cpu(const struct inquiry_room *room, const struct exam *exam)
{
	const struct twin *twin = exam->calculation->twin;
	struct sheet sheet = {.work = exam->work,
			      .trace = exam_trace(&room->session->compute->room),
			      .without_margin = true};

	if (exam->known || twin->round)
		twin_follow(twin, &sheet);
	return sheet.wrong.instruction != NULL;
}

static struct wrong_operation *describe(const struct wrong_step *wrong, const struct exam *exam)
{
	struct wrong_operation *operation = schema_new(&wrong_operation_schema);
	const bool is_sum = exam->calculation->twin->sum && wrong->operand_count > 0;

	*operation = (struct wrong_operation){
		text_copy(wrong->instruction),
		wrong->unit,
		wrong->is_composite,
		wrong->thread,
		is_sum ? exam->work.depth * larger(exam->calculation->twin->repeats, 1) : 1,
		.expected = wrong->expected,
		.actual = wrong->actual};
	for (uint32_t i = 0; i < wrong->operand_count; i++)
		texts_add(&operation->operands, "0x%" PRIx64, wrong->operands[i]);
	return operation;
}

/* Traces the same round on a multiprocessor that gets it right. */
static bool call_witness(struct inquiry_room *room, struct exam exam)
{
	exam.traced_sm = 0;
	while (exam.traced_sm < SM_SLOTS && (room->marks.sms[exam.traced_sm].blocks == 0 ||
					     room->marks.sms[exam.traced_sm].wrong_threads > 0))
		exam.traced_sm++;
	return exam.traced_sm < SM_SLOTS && run(room, exam) &&
	       room->marks.sms[exam.traced_sm].blocks > 0 &&
	       room->marks.sms[exam.traced_sm].wrong_threads == 0;
}

/* After a traced launch of one round. */
static struct wrong_operation *first_wrong_operation(struct inquiry_room *room,
						     const struct exam *exam)
{
	const struct exam_room *buffers = &room->session->compute->room;
	const struct twin *twin = exam->calculation->twin;
	const bool needs_witness = (!exam->known || twin->is_approximate) && !room->marks.alike;
	struct trace *trace = allocate(1, sizeof(*trace));
	struct sheet sheet = {exam->work, trace, needs_witness ? exam_trace(buffers) : NULL};

	*trace = *exam_trace(buffers);
	if (!needs_witness || call_witness(room, *exam))
		twin_follow(twin, &sheet);
	free(trace);
	return sheet.wrong.instruction ? describe(&sheet.wrong, exam) : NULL;
}

static void count_launch(struct inquiry_room *room, struct exam exam, struct unit_trial *trial)
{
	const struct sm_marks *marks = &room->marks.sms[room->sm];

	exam.is_traced = true;
	exam.traced_sm = room->sm;
	if (!run(room, exam) || marks->blocks == 0)
		return;
	trial->launches++;
	if (marks->wrong_threads == 0)
		return;

	const bool as_before = trial->failed++ == 0 || trial->only_thread == marks->wrong_thread;

	trial->only_thread = marks->wrong_threads == 1 && as_before ? marks->wrong_thread : UNKNOWN;
	if (!room->marks.alike && !suspect_is_confirmed(room))
		bins_add(&room->findings->confirmed_by_sm, room->sm,
			 room->marks.by_cpu || trace_differs_from_cpu(room, &exam));
	if (!trial->operation)
		trial->operation = first_wrong_operation(room, &exam);
}

/* A fault that needs rare values comes back only with them. Rounds do not depend on each other. */
static struct exam failing_round(struct inquiry_room *room, struct exam exam)
{
	while (exam.work.rounds > 1) {
		const uint32_t all = exam.work.rounds;

		exam.work.rounds = all / 2;
		if (!fails_there(room, exam)) {
			exam.work.first_round += all / 2;
			exam.work.rounds = all - all / 2;
		}
	}
	return exam;
}

static void try_calculation(struct inquiry_room *room, const struct calculation *calculation,
			    const struct exam *failed)
{
	struct unit_trial *trial =
		schema_init(&unit_trial_schema, LIST_ADD(room->findings->trials));

	trial->kernel = text_copy(calculation->kernel.entry);
	trial->unit = calculation->twin->unit;
	for (int i = 0; i < MOST_TRIAL_LAUNCHES && trial->failed < FEWEST_FAILURES; i++)
		count_launch(room,
			     (struct exam){calculation,
					   twin_work(calculation->twin, &room->random, 1, 1, true),
					   true},
			     trial);
	if (calculation != failed->calculation || trial->failed >= FEWEST_FAILURES)
		return;

	const struct exam one_round = failing_round(room, *failed);

	for (int i = 0; i < MOST_TRIAL_LAUNCHES && trial->failed < FEWEST_FAILURES; i++)
		count_launch(room, one_round, trial);
}

static bool load(struct session *session, struct loader *loader, const struct kernel *kernel)
{
	const enum phase before = session_enter(session, PHASE_PREPARING);
	const bool loaded = loader_load(loader, kernel->module);

	session_forgive_no_memory(session);
	(void)session_enter(session, before);
	return loaded;
}

/* The scalar kernels are the controls: every other relies on registers and integers. */
static void try_units(struct inquiry_room *room, const struct exam *failed, bool with_controls)
{
	struct session *session = room->session;

	LIST_EACH(struct unit_trial, trial, room->findings->trials)
		schema_clear(&unit_trial_schema, trial);
	room->findings->trials.count = 0;
	room->findings->examined_sm = room->sm;
	with_controls = with_controls && load(session, &session->loader, &int_mix.kernel);
	for (const struct calculation *const *each = all_calculations; *each; each++)
		if (*each == failed->calculation ||
		    (with_controls && (*each)->kernel.module == int_mix.kernel.module))
			try_calculation(room, *each, failed);
}

/* A steady fault shows at once; another may take many launches, which level 0 makes slow. */
static void try_other_jit_level(struct inquiry_room *room, struct exam exam, uint64_t most)
{
	struct session *session = room->session;
	struct arithmetic *findings = room->findings;
	struct loader other;

	exam.work.rounds = (uint32_t)divide_up(exam.work.rounds, UNOPTIMISED_SLOWDOWN);
	findings->other_jit_level = session->job->jit_level == 0 ? DEFAULT_JIT_LEVEL : 0;
	if (loader_open(&other, &session->gpu, findings->other_jit_level) &&
	    load(session, &other, &exam.calculation->kernel)) {
		const double until = clock_now() + REPLAY_SECONDS;

		for (uint64_t i = 0;
		     i < most && findings->other_failed < FEWEST_FAILURES &&
		     (i < FEWEST_FAILURES || clock_now() < until) && run_on(room, &other, exam);
		     i++) {
			findings->other_launches++;
			findings->other_failed += room->marks.wrong_threads > 0;
		}
	}
	/* A failure stays in the session's error, which ends the job. */
	(void)loader_close(&other);
	if (findings->other_launches > 0 && findings->other_failed == 0 && run(room, exam))
		findings->failed_again = room->marks.wrong_threads > 0 ? ANSWER_YES : ANSWER_NO;
}

void inquire(struct session *session, const struct exam *failed, const struct marks *marks,
	     uint64_t random)
{
	struct inquiry_room room = {session, session->compute->findings, random};
	const bool was_diagnosing = session->progress.diagnosing;
	uint64_t sm = 0;

	if (room.findings->trials.count > 0 || room.findings->other_failed >= FEWEST_FAILURES ||
	    session->compute->inquiries++ >= MOST_INQUIRIES)
		return;
	session->progress.diagnosing = true;
	text_set(&room.findings->failed_kernel, failed->calculation->kernel.entry);
	/* A planted error is in that launch's answers alone. */
	if (!failed->plant)
		room.earlier = *marks;
	replay(&room, failed, has_pattern);

	const enum pattern_of_failure pattern = pattern_so_far(&room, &sm);

	room.sm = (uint32_t)sm;
	if (pattern != FAILURES_SCATTERED)
		try_units(&room, failed, pattern == FAILURES_FOLLOW_ONE_SM);
	if (pattern == FAILURES_FOLLOW_ONE_SM)
		replay(&room, failed, suspect_is_confirmed);
	else if (pattern == FAILURES_ALIKE)
		try_other_jit_level(&room, *failed, FEWEST_FAILURES);
	else if (room.findings->failed_launches >= FEWEST_FAILURES)
		try_other_jit_level(&room, *failed, MOST_REPLAYS);
	session->progress.diagnosing = was_diagnosing;
	session_report(session);
}
