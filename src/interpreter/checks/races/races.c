/* Races in shared and global memory. Each 32-bit word remembers a few of its latest accesses. */
#include <stdlib.h>

#include "base/alloc.h"
#include "interpreter/checks/races/missing_wait.h"
#include "interpreter/checks/races/race_state.h"

static const char rival_stores[] =
	"two threads write different values to one address, with no synchronisation between them";

static void report_race(struct race_state *state, const struct access_record *old,
			const struct access_record *next, const char *text)
{
	const struct access_record *pair[] = {old->writes ? next : old, old->writes ? old : next};
	struct event events[2];

	for (size_t i = 0; i < 2; i++)
		events[i] = (struct event){instruction_of(state, pair[i]),
					   state->checker->outputs->started.items[pair[i]->block],
					   pair[i]->thread};
	report_defect(state->checker, DEFECT_RACE, events[0], events[1], text);
}

/*
 * Plain accesses beside strong ones that work on every card: a first look before an atomic that
 * looks again, a store that frees a lock, and a store that its own warp then reads as volatile.
 */
static bool is_idiom(const struct race_state *state, const struct access_record *weak,
		     const struct access_record *strong)
{
	const struct ptx_instruction *in = instruction_of(state, strong);
	const modifier_set swaps = MOD(CAS) | MOD(EXCH);

	if (facts_at(state->checker, in)->operation == OP_ATOMIC)
		return in->modifiers & (weak->writes ? swaps : swaps | MOD(MIN) | MOD(MAX) | LOGIC);
	return weak->block == strong->block && weak->thread / LANES == strong->thread / LANES;
}

/* Here all blocks share one multiprocessor. On a GPU, its number may keep their data apart. */
static bool may_be_apart(const struct race_state *state, const struct access_record *old,
			 const struct access_record *next)
{
	return state->checker->facts.reads_sm && old->block != next->block &&
	       (old->is_open || next->is_open);
}

static const char *race_text(const struct race_state *state, const struct access_record *old,
			     const struct access_record *next)
{
	if (old->writes && next->writes)
		return rival_stores;
	return old->block != next->block && old->time <= state->order.threads[next->thread].grid
		       ? "one block reads what another wrote, with no fence before the flag"
		       : "one thread reads what another writes, with no synchronisation between "
			 "them";
}

static void judge_unordered(struct race_state *state, enum ptx_space space,
			    struct access_record *old, struct access_record *next)
{
	const struct instruction_facts *facts = state->checker->facts.of;
	const bool old_strong = facts[old->instruction].is_strong;
	const bool next_strong = facts[next->instruction].is_strong;
	const bool tests_and_sets = old->writes != next->writes &&
				    facts[old->instruction].tests_or_sets &&
				    facts[next->instruction].tests_or_sets;

	if (old->writes ? !next->writes : !facts[old->instruction].is_weak && !next->repeats)
		state->checker->unordered_lanes |= UINT32_C(1) << next->thread % LANES;
	if (next->repeats) {
		old->repeats = old->writes;
	} else if (old->repeats && !next->writes) {
		return;
	} else if (old_strong && next_strong) {
		state->checker->outputs->all_unspecified |=
			facts[old->instruction].is_weak || facts[next->instruction].is_weak ||
			(old->writes && next->writes &&
			 (facts[old->instruction].operation == OP_STORE ||
			  facts[next->instruction].operation == OP_STORE));
	} else if (tests_and_sets || may_be_apart(state, old, next) ||
		   (old_strong != next_strong &&
		    is_idiom(state, old_strong ? next : old, old_strong ? old : next))) {
		state->checker->outputs->all_unspecified = true;
	} else if (old->on_barrier || next->on_barrier) {
		report_race(state, old, next,
			    "one thread uses an mbarrier that another initialises or overwrites, "
			    "with no synchronisation between them");
	} else if (space == PTX_SHARED && old->writes && next->writes &&
		   facts[next->instruction].operation != OP_ATOMIC &&
		   facts[old->instruction].operation != OP_ATOMIC) {
		old->contested = next->contested = true;
	} else {
		report_race(state, old, next, race_text(state, old, next));
	}
}

/* The first of the racing stores may have been forgotten, and then the read takes its place. */
static void report_contested(struct race_state *state, const struct word_history *word,
			     const struct access_record *store, const struct access_record *read)
{
	const struct access_record *rival = read;

	for (const struct access_record *old = word->records; old < word->records + RECORDS; old++)
		if (old != store && old->contested && old->bytes & store->bytes)
			rival = old;
	const bool is_later = rival->time >= store->time;
	report_race(state, is_later ? store : rival, is_later ? rival : store, rival_stores);
}

/* Returns when these bytes were last written. */
static uint32_t find_conflicts(struct race_state *state, const struct ptx_access *access,
			       struct word_history *word, struct access_record *next)
{
	uint32_t written = 0;

	for (struct access_record *old = word->records; old < word->records + RECORDS; old++) {
		if (!(old->bytes & next->bytes) || !(old->writes || next->writes))
			continue;
		written = old->writes ? GREATER(written, old->time) : written;
		if (old->on_barrier && next->on_barrier)
			continue;
		if (old->contested &&
		    (!next->writes ||
		     state->checker->facts.of[next->instruction].operation == OP_ATOMIC)) {
			report_contested(state, word, old, next);
		} else if (!is_ordered(state, old, next)) {
			judge_unordered(state, access->space, old, next);
		} else {
			const char *missing = missing_wait(state, access, word, old, next);

			if (missing)
				report_race(state, old, next, missing);
		}
	}
	return written;
}

/* The least is replaced. A read from another warp is likelier to race than one more from this. */
static uint64_t worth(const struct access_record *old, const struct access_record *next)
{
	const bool is_near =
		old->block == next->block && old->thread / LANES == next->thread / LANES;

	if (!old->bytes)
		return 0;
	const uint64_t rank = old->writes ? 4 - old->repeats : 2 - is_near;
	return rank << 32 | old->time;
}

/* The uses of an mbarrier leave the record of its initialisation, which each must follow. */
static void remember(struct word_history *word, const struct access_record *next)
{
	struct access_record *least = word->records;

	for (struct access_record *old = word->records; old < word->records + RECORDS; old++) {
		const bool is_own = old->block == next->block && old->thread == next->thread;

		if (next->writes ? !next->repeats && !(next->contested && old->contested) &&
					   !(next->on_barrier && old->writes && !old->on_barrier)
				 : is_own && !old->writes)
			old->bytes &= (uint8_t)~next->bytes;
		if (worth(old, next) < worth(least, next))
			least = old;
	}
	*least = *next;
}

/* Notes a store of up to a word, and returns whether that value was there already. */
static bool note_value(const struct race_state *state, struct word_history *word,
		       enum ptx_space space, uint64_t address, uint32_t bytes, uint64_t value)
{
	const uint32_t shift = address % WORD * 8;
	const uint32_t mask = (uint32_t)low_bits(UINT64_C(8) * bytes) << shift;
	const uint32_t stored = (uint32_t)value << shift & mask;
	bool repeats = (word->known & mask) == mask && (word->value & mask) == stored;

	if (space == PTX_GLOBAL && !(word->known & mask)) {
		const struct ptx_buffer *buffer =
			ptx_buffer_at(&state->checker->outputs->buffers, address);

		repeats = buffer_bits(buffer, address, bytes) << shift == stored;
	}
	word->value = (word->value & ~mask) | stored;
	word->known |= mask;
	return repeats;
}

/* A flag within a cluster also passes on what its blocks know of the grid. */
static void acquire(struct race_state *state, uint32_t thread, enum ptx_space space, uint32_t time)
{
	for (uint32_t rank = 0; rank < state->running->cluster_size; rank++)
		state->order.grid =
			GREATER(state->order.grid, state_of_rank(state, rank)->order.grid);
	order_acquire(&state->order, thread, space, time);
}

static void check_lane(struct race_state *state, const struct ptx_access *access, uint32_t lane,
		       struct access_record record)
{
	struct sparse_array *words =
		access->space == PTX_SHARED ? &state->owner->shared : &state->checker->accesses;
	const uint32_t size = access->element_bytes, step = LESSER(size, WORD);

	for (uint32_t at = 0; at < size * access->count; at += step) {
		const uint64_t address = access->addresses[lane] + at;
		struct word_history *word = sparse_item(words, address / WORD);

		record.bytes = (uint8_t)(low_bits(step) << address % WORD);
		if (access->kind == PTX_STORE)
			record.repeats =
				note_value(state, word, access->space, address, step,
					   access->values[at / size][lane] >> at % size * 8);
		else if (access->kind == PTX_UPDATE)
			word->known = 0;
		record.contested = false;
		const uint32_t written = find_conflicts(state, access, word, &record);

		if (record.contested)
			word->known = 0;
		if (record.writes && is_bulk(access->in))
			word->barrier = access->barrier;
		if (written && facts_at(state->checker, access->in)->acquires)
			acquire(state, record.thread, access->space, written);
		remember(word, &record);
	}
}

static bool reaches_mbarrier(const struct race_state *state, const struct ptx_access *access)
{
	return access->purpose == FOR_BYTE_COUNT || access->in->modifiers & MOD(MBARRIER) ||
	       facts_at(state->checker, access->in)->operation == OP_MBARRIER;
}

static void check_access(void *context, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct race_state *state = context;

	if (access->space != PTX_SHARED && access->space != PTX_GLOBAL)
		return;
	state->owner = state_of_rank(state, access->block->rank);
	state->checker->time++;
	state->checker->unordered_lanes = 0;
	const bool on_barrier = access->space == PTX_SHARED && reaches_mbarrier(state, access);

	if (on_barrier)
		waits_use_barrier(&state->owner->waits, access, state->checker->time);
	EACH_LANE(lane, access->lanes & ~state->checker->stray.lanes)
	{
		check_lane(state, access, lane,
			   (struct access_record){
				   .time = state->checker->time,
				   .block = state->block,
				   .instruction = access->in->number,
				   .thread = (uint16_t)(warp->index * LANES + lane),
				   .writes = access->kind != PTX_LOAD,
				   .on_barrier = on_barrier && access->kind != PTX_STORE,
				   .is_open = state->checker->open_addresses >> lane & 1,
			   });
	}
}

static void follow_copies(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
			  uint32_t lanes)
{
	struct race_state *state = context;
	const bool is_on_copies = facts_at(state->checker, in)->operation == OP_COPY ||
				  in->form->effect == EFFECT_BULK_GROUP;

	if (in->form->flow == FLOW_EXIT || (is_cluster_barrier(in) && !waits_for_cluster(in)))
		state->cluster_arrival = state->checker->time;
	state->checker->time += in->form->effect == EFFECT_BULK_GROUP;
	EACH_LANE(lane, is_on_copies ? lanes : 0)
	{
		order_copies(&state->order.threads[warp->index * LANES + lane], in,
			     warp_read(warp, in->inputs[0])[lane], state->checker->time);
	}
}

static void follow_meeting(void *context, struct ptx_warp *warp, const struct ptx_meeting *meeting)
{
	struct race_state *state = context;

	order_meet(&state->order, warp, meeting, state->checker->time);
}

/* It counts as a flag that the last warp to arrive has written. One that exits arrives too. */
static void pass_cluster_barrier(struct race_state *state, const struct ptx_warp *warp,
				 uint32_t lanes)
{
	uint32_t time = 0;

	for (uint32_t rank = 0; rank < state->running->cluster_size; rank++)
		time = GREATER(time, state_of_rank(state, rank)->cluster_arrival);
	EACH_LANE(lane, lanes)
	{
		acquire(state, warp->index * LANES + lane, PTX_SHARED, time);
	}
}

/* The lanes of a matrix load or store act as one, so they are also in step after it. */
static void follow_results(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
			   uint32_t lanes)
{
	struct race_state *state = context;

	waits_follow(&state->waits, warp, in, lanes, &state->checker->time);
	if (in->form->effect == EFFECT_ALIGNED)
		state->order.warps[warp->index][warp->index] = state->checker->time;
	else if (waits_for_cluster(in))
		pass_cluster_barrier(state, warp, lanes);
}

static void follow_barrier(void *context, struct ptx_block *block,
			   const struct ptx_release *release)
{
	struct race_state *state = context;

	order_release(&state->order, block, release, state->checker->time);
}

static void *start_block(void *context, struct ptx_block *block)
{
	struct race_state *state = allocate(1, sizeof(*state));

	state->checker = context;
	state->running = block;
	state->block = (uint32_t)state->checker->outputs->started.count - 1;
	state->order.threads =
		allocate((size_t)block->warp_count * LANES, sizeof(struct thread_order));
	state->shared = (struct sparse_array){sizeof(struct word_history),
					      &state->checker->outputs->bytes_in_use};
	state->waits.barriers = (struct sparse_array){sizeof(struct barrier_phases),
						      &state->checker->outputs->bytes_in_use};
	return state;
}

static void end_block(void *context, struct ptx_block *block)
{
	struct race_state *state = context;

	(void)block;
	sparse_free(&state->shared);
	sparse_free(&state->waits.barriers);
	free(state->order.threads);
	free(state);
}

struct ptx_observer race_observer(struct checker *checker)
{
	checker->accesses =
		(struct sparse_array){sizeof(struct word_history), &checker->outputs->bytes_in_use};
	return (struct ptx_observer){
		.context = checker,
		.block_bytes = sizeof(struct race_state) +
			       warps_in(checker->launch) * LANES * sizeof(struct thread_order),
		.start_block = start_block,
		.end_block = end_block,
		.before = follow_copies,
		.after = follow_results,
		.access = check_access,
		.meet = follow_meeting,
		.release = follow_barrier,
	};
}
