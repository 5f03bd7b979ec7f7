#include "workload/compute/rig.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"

static bool was_skipped(const struct session *session, const char *name)
{
	LIST_EACH(const struct skip, skip, session->record->skipped)
		if (text_equal(skip->name, name))
			return true;
	return false;
}

/* Hopper's tensor cores also take the older instructions, by another path. */
static bool leaves_more_to_test(const struct session *session, const struct calculation *best)
{
	return best->twin->layout == LAYOUT_WARP_GROUP && !job_is_brief(session->job) &&
	       session->job->workload != WORKLOAD_BENCH;
}

const struct calculation *discipline_kernel(const struct session *session,
					    const struct discipline *discipline, size_t nth)
{
	for (const struct calculation *const *choice = discipline->choices; *choice; choice++) {
		if (!loader_has(&session->loader, &(*choice)->kernel))
			continue;
		if (nth-- == 0)
			return *choice;
		if (!leaves_more_to_test(session, *choice))
			break;
	}
	return NULL;
}

/* Gives why none of its kernels can be had, or NULL. */
static char *load_discipline(struct session *session, const struct discipline *discipline)
{
	char *reason = discipline->why_emulated
			       ? text_copy(discipline->why_emulated(session->record))
			       : NULL;

	if (reason)
		return reason;
	for (const struct calculation *const *choice = discipline->choices;
	     *choice && session->error.code == CODE_NONE; choice++) {
		free(reason);
		if (loader_offer(&session->loader, (*choice)->kernel.module, &reason) &&
		    !leaves_more_to_test(session, *choice))
			break;
	}
	if (discipline_kernel(session, discipline, 0))
		text_set(&reason, NULL);
	return reason;
}

/* A test that is skipped as a whole need not list its parts. */
char *compute_obstacle(struct session *session, const struct test *test)
{
	LIST_OF(struct skip) lacking = {0};
	char *reason = NULL;
	bool any_loaded = false;

	for (const struct discipline *const *each = test->disciplines; *each; each++) {
		if ((*each)->adds_only_heat && job_is_brief(session->job) && test->needs_no_memory)
			continue;
		reason = load_discipline(session, *each);
		any_loaded |= !reason;
		if (reason)
			*LIST_ADD(lacking) = (struct skip){text_copy((*each)->row), reason};
	}
	reason = any_loaded || lacking.count == 0 ? NULL : text_copy(lacking.items[0].reason);
	LIST_EACH(struct skip, skip, lacking) {
		if (any_loaded && skip->name && !was_skipped(session, skip->name))
			session_skip(session, skip->name, skip->reason);
		schema_clear(&skip_schema, skip);
	}
	free(lacking.items);
	return reason;
}

bool compute_open_room(struct session *session)
{
	struct compute_rig *rig = session->compute = allocate(1, sizeof(*rig));

	if (!exam_room_open(&rig->room, &session->gpu)) {
		compute_close(session);
		return false;
	}
	rig->findings = session->record->arithmetic = schema_new(&arithmetic_schema);
	return true;
}

bool compute_open(struct session *session)
{
	/* The stream goes with the context. It cannot be made once all memory is taken. */
	return compute_open_room(session) &&
	       GPU_CALL(&session->gpu, stream_create, &session->compute->beside,
			STREAM_NON_BLOCKING);
}

static void record_times(const struct compute_rig *rig)
{
	size_t count = SM_SLOTS;

	while (count > 0 && rig->nanoseconds[count - 1] == 0)
		count--;
	for (size_t sm = 0; sm < count; sm++) {
		*LIST_ADD(rig->findings->relative_times) =
			round(1000 * rig->nanoseconds[sm] / rig->median_nanoseconds) / 1000;
		if (2 * rig->slow_launches[sm] > rig->findings->timed_launches)
			bins_add(&rig->findings->slow_launches, sm, rig->slow_launches[sm]);
	}
}

void compute_close(struct session *session)
{
	struct compute_rig *rig = session->compute;

	if (!rig)
		return;
	record_times(rig);
	/* A failure stays in the session's error, which ends the job. */
	(void)exam_room_close(&rig->room, &session->gpu);
	free(rig->doses.items);
	free(rig);
	session->compute = NULL;
}

struct dose *dose_of(struct compute_rig *rig, const struct calculation *calculation)
{
	LIST_EACH(struct dose, dose, rig->doses)
		if (dose->calculation == calculation)
			return dose;

	struct dose *dose = LIST_ADD(rig->doses);

	*dose = (struct dose){calculation, 1};
	return dose;
}
