/*
 * Divergent barriers: threads that wait at different ones, or that go around one. A thread that
 * only exits early is not at fault, since PTX counts it as having arrived. Also waits for an
 * mbarrier that never end.
 */
#include "base/alloc.h"
#include "interpreter/checks/checker.h"

/* So many tests of an mbarrier must fail in a block, with no change in its cluster. */
enum { HOPELESS_TESTS = 1 << 14 };

struct barrier_state {
	struct checker *checker;
	struct event waiting; /* the first thread at the __syncthreads() that is not yet complete */
	/* Each thread's latest access to shared memory since the last one. */
	const struct ptx_instruction *accesses[PTX_MAX_WARPS * LANES];
	/* An access that a thread made without waiting at that barrier, before it exited. */
	struct event bypass, bypassed;
	uint64_t changes, failed_tests;
	uint32_t polling[PTX_MAX_WARPS]; /* the lanes that failed since the count began */
	bool passed[]; /* for each instruction: it is a barrier that was complete before */
};

static bool is_aligned(const struct ptx_instruction *in)
{
	return in->modifiers & MOD(ALIGNED) || strcmp(in->form->name, "bar") == 0;
}

/* Warps that have different jobs may rightly meet at a numbered barrier from different places. */
static bool is_syncthreads(const struct ptx_warp *warp, const struct ptx_instruction *in)
{
	return is_aligned(in) && in->input_count - in->output_count == 1 &&
	       in->inputs[0] & PTX_CONSTANT && *warp_read(warp, in->inputs[0]) == 0;
}

/* A compiler may make several statements of one line of source. */
static bool is_same_barrier(const struct ptx_instruction *a, const struct ptx_instruction *b)
{
	return a->start == b->start ||
	       (a->own_source.line && a->own_source.line == b->own_source.line &&
		a->own_source.file == b->own_source.file);
}

static void compare_places(struct barrier_state *state, struct event first, struct event second)
{
	if (!is_same_barrier(first.in, second.in) && is_aligned(first.in) && is_aligned(second.in))
		report_defect(state->checker, DEFECT_BARRIER, first, second,
			      "threads of one block wait at different barriers");
}

static void check_meeting(void *context, struct ptx_warp *warp, const struct ptx_meeting *meeting)
{
	struct barrier_state *state = context;
	const struct ptx_arrival *arrivals = meeting->arrivals;
	const struct event first = event_at(warp, arrivals->in, first_lane(arrivals->lanes));

	if (first.in->form->effect != EFFECT_BARRIER)
		return;
	for (uint32_t i = 1; i < meeting->arrival_count; i++)
		compare_places(state, first,
			       event_at(warp, arrivals[i].in, first_lane(arrivals[i].lanes)));
	if (!is_syncthreads(warp, first.in))
		return;
	if (state->waiting.in)
		compare_places(state, state->waiting, first);
	else
		state->waiting = first;
}

static bool is_alive(const struct ptx_block *block, uint32_t thread)
{
	return block->warps[thread / LANES].alive >> thread % LANES & 1;
}

static struct event find_bypass(const struct barrier_state *state, const struct ptx_block *block)
{
	struct event bypass = {.block = block->number};

	for (uint32_t thread = 0; thread < block->warp_count * LANES && !bypass.in; thread++) {
		const struct ptx_instruction *in = state->accesses[thread];

		if (in && !is_alive(block, thread) && in->number > state->waiting.in->number)
			bypass = (struct event){in, block->number, thread};
	}
	/* If waiting threads have been there too, it lies before the barrier in a loop. */
	for (uint32_t thread = 0; thread < block->warp_count * LANES && bypass.in; thread++)
		if (state->accesses[thread] == bypass.in && is_alive(block, thread))
			bypass.in = NULL;
	return bypass;
}

static void note_release(void *context, struct ptx_block *block, const struct ptx_release *release)
{
	struct barrier_state *state = context;

	if (release->barrier || !state->waiting.in)
		return;
	bool *passed = &state->passed[state->waiting.in->number];

	state->bypass = *passed ? (struct event){0} : find_bypass(state, block);
	state->bypassed = state->waiting;
	state->waiting.in = NULL;
	*passed = true;
	memset(state->accesses, 0, sizeof(state->accesses) / PTX_MAX_WARPS * block->warp_count);
}

static void check_access(void *context, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct barrier_state *state = context;

	if (access->space != PTX_SHARED)
		return;
	if (access->in == state->bypass.in)
		report_defect(state->checker, DEFECT_BARRIER, state->bypassed, state->bypass,
			      "some threads skip a barrier, and go on to use shared memory");
	EACH_LANE(lane, access->lanes)
	{
		state->accesses[warp->index * LANES + lane] = access->in;
	}
}

/* Whether each thread polls an mbarrier, or waits for other threads. */
static bool all_wait(const struct barrier_state *state, const struct ptx_block *block)
{
	EACH_LANE(index, block->live_warps)
	{
		const struct ptx_warp *warp = &block->warps[index];
		uint32_t waiting = state->polling[index];

		for (uint32_t i = 0; i < warp->arrival_count; i++)
			waiting |= warp->arrivals[i].lanes;
		if (warp->alive & ~waiting)
			return false;
	}
	return true;
}

static uint64_t changes_in_cluster(const struct ptx_block *block)
{
	uint64_t changes = 0;

	for (uint32_t rank = 0; rank < block->cluster_size; rank++)
		changes += block->cluster[rank]->changes;
	return changes;
}

static bool cluster_is_stuck(const struct barrier_state *state, const struct ptx_block *block)
{
	for (uint32_t rank = 0; rank < block->cluster_size; rank++) {
		const struct barrier_state *other = state_in(block->cluster[rank], block, state);

		if (!all_wait(other, block->cluster[rank]) ||
		    (other->failed_tests && other->changes != state->changes))
			return false;
	}
	return true;
}

/* Where blocks communicate, a thread may poll global memory in the same loop. */
static void note_failed_test(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
			     uint32_t lanes)
{
	struct barrier_state *state = context;

	if (!tests_mbarrier(in) || state->checker->facts.blocks_communicate)
		return;
	const uint64_t changes = changes_in_cluster(warp->block);

	if (changes != state->changes || state->failed_tests >= HOPELESS_TESTS) {
		state->changes = changes;
		state->failed_tests = 0;
		memset(state->polling, 0, sizeof(state->polling));
	}
	lanes &= ~true_lanes(warp_read(warp, in->outputs[0]));
	state->polling[warp->index] |= lanes;
	if (lanes && ++state->failed_tests == HOPELESS_TESTS &&
	    cluster_is_stuck(state, warp->block))
		ptx_stop_at(
			warp, in, first_lane(lanes),
			state->checker->finding.defect ? PTX_OBSERVER_STOPPED : PTX_DEADLOCK,
			"threads wait for a phase of an mbarrier that has passed, or never comes");
}

static uint64_t state_bytes(const struct ptx_launch *launch)
{
	return sizeof(struct barrier_state) + launch->kernel->code.count * sizeof(bool);
}

static void *start_block(void *checker, struct ptx_block *block)
{
	struct barrier_state *state = allocate(1, state_bytes(block->launch));

	state->checker = checker;
	return state;
}

struct ptx_observer barrier_observer(struct checker *checker)
{
	return (struct ptx_observer){
		.context = checker,
		.block_bytes = state_bytes(checker->launch),
		.start_block = start_block,
		.end_block = free_block_state,
		.after = note_failed_test,
		.access = check_access,
		.meet = check_meeting,
		.release = note_release,
	};
}
