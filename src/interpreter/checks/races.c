/* Races in shared and global memory. Each 32-bit word remembers a few of its latest accesses. */
#include <stdlib.h>

#include "base/alloc.h"
#include "interpreter/checks/checker.h"
#include "interpreter/checks/order.h"

enum { WORD = 4, RECORDS = 4 };

struct record {
	uint32_t time, block; /* the block's place among those that were started */
	uint32_t instruction;
	uint16_t thread;
	uint8_t bytes; /* a bit for each; none in a record that is free */
	bool writes : 1;
	bool is_open : 1;   /* its address is unspecified */
	bool repeats : 1;   /* a store of what was there already, or of what another stores too */
	bool contested : 1; /* a store to shared memory that races, which matters if it is read */
};

struct word_history {
	struct record records[RECORDS];
	uint32_t value, known; /* what was stored last, and a mask of the bits that are known */
};

struct race_state {
	struct checker *checker;
	uint32_t block;
	struct block_order order;
	struct sparse_array shared;
};

static const struct ptx_instruction *instruction_of(const struct race_state *state,
						    const struct record *record)
{
	return &state->checker->launch->kernel->code.items[record->instruction];
}

/* No flag can pass on a plain store to another block, if the kernel has no fence at all. */
static bool lacks_fence(const struct race_state *state, const struct record *old,
			const struct record *new)
{
	const struct code_facts *facts = &state->checker->facts;

	return !facts->releases && old->writes && !old->repeats && !new->writes &&
	       !facts->of[old->instruction].is_strong;
}

static bool is_ordered(const struct race_state *state, const struct record *old,
		       const struct record *new)
{
	if (old->block != new->block)
		return old->time <= state->order.threads[new->thread].grid &&
		       !lacks_fence(state, old, new);
	return order_knows(&state->order, new->thread, old->thread, old->time);
}

static void report_race(struct race_state *state, const struct record *old,
			const struct record *new, const char *text)
{
	const struct record *pair[] = {old->writes ? new : old, old->writes ? old : new};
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
static bool is_idiom(const struct race_state *state, const struct record *weak,
		     const struct record *strong)
{
	const struct ptx_instruction *in = instruction_of(state, strong);
	const modifier_set swaps = MOD(CAS) | MOD(EXCH);

	if (facts_at(state->checker, in)->operation == OP_ATOMIC)
		return in->modifiers & (weak->writes ? swaps : swaps | MOD(MIN) | MOD(MAX) | LOGIC);
	return weak->block == strong->block && weak->thread / LANES == strong->thread / LANES;
}

/* Here all blocks share one multiprocessor. On a GPU, its number may keep their data apart. */
static bool may_be_apart(const struct race_state *state, const struct record *old,
			 const struct record *new)
{
	return state->checker->facts.reads_sm && old->block != new->block &&
	       (old->is_open || new->is_open);
}

static const char *race_text(const struct race_state *state, const struct record *old,
			     const struct record *new)
{
	if (old->writes && new->writes)
		return "two threads write different values to one address, with no synchronisation "
		       "between them";
	return old->block != new->block && old->time <= state->order.threads[new->thread].grid
		       ? "one block reads what another wrote, with no fence before the flag"
		       : "one thread reads what another writes, with no synchronisation between "
			 "them";
}

static void judge_unordered(struct race_state *state, enum ptx_space space, struct record *old,
			    struct record *new)
{
	const struct instruction_facts *facts = state->checker->facts.of;
	const bool old_strong = facts[old->instruction].is_strong;
	const bool new_strong = facts[new->instruction].is_strong;
	const bool tests_and_sets = old->writes != new->writes &&facts[old->instruction]
							   .tests_or_sets &&facts[new->instruction]
							   .tests_or_sets;

	if (old->writes ? !new->writes : !facts[old->instruction].is_weak && !new->repeats)
		state->checker->unordered_lanes |= UINT32_C(1) << new->thread % LANES;
	if (new->repeats) {
		old->repeats = old->writes;
	} else if (old->repeats && !new->writes) {
		return;
	} else if (old_strong && new_strong) {
		state->checker->outputs->all_unspecified |=
			facts[old->instruction].is_weak || facts[new->instruction].is_weak ||
			(old->writes && new->writes &&
			 (facts[old->instruction].operation == OP_STORE ||
			  facts[new->instruction].operation == OP_STORE));
	} else if (tests_and_sets || may_be_apart(state, old, new) ||
		   (old_strong != new_strong &&
		    is_idiom(state, old_strong ? new : old, old_strong ? old : new))) {
		state->checker->outputs->all_unspecified = true;
	} else if (space == PTX_SHARED && old->writes &&
		   new->writes &&facts[new->instruction].operation !=
			   OP_ATOMIC &&facts[old->instruction].operation != OP_ATOMIC) {
		old->contested = new->contested = true;
	} else {
		report_race(state, old, new, race_text(state, old, new));
	}
}

/* The first of the racing stores may have been forgotten, and then the read takes its place. */
static void report_contested(struct race_state *state, const struct word_history *word,
			     const struct record *store, const struct record *read)
{
	const struct record *rival = read;

	for (const struct record *old = word->records; old < word->records + RECORDS; old++)
		if (old != store && old->contested && old->bytes & store->bytes)
			rival = old;
	const bool is_later = rival->time >= store->time;
	report_race(state, is_later ? store : rival, is_later ? rival : store,
		    "two threads write different values to one address, with no synchronisation "
		    "between them");
}

static bool is_still_copying(const struct race_state *state, const struct record *old)
{
	return state->checker->facts.of[old->instruction].operation == OP_COPY && !old->repeats &&
	       old->time > state->order.threads[old->thread].copies_done;
}

/* Returns when these bytes were last written. */
static uint32_t find_conflicts(struct race_state *state, enum ptx_space space,
			       struct word_history *word, struct record *new)
{
	uint32_t written = 0;

	for (struct record *old = word->records; old < word->records + RECORDS; old++) {
		if (!(old->bytes & new->bytes) || !(old->writes || new->writes))
			continue;
		if (old->contested &&
		    (!new->writes ||
		     state->checker->facts.of[new->instruction].operation == OP_ATOMIC))
			report_contested(state, word, old, new);
		else if (!is_ordered(state, old, new))
			judge_unordered(state, space, old, new);
		else if (!new->writes && !state->checker->facts.of[old->instruction].is_strong &&
			 is_still_copying(state, old))
			report_race(state, old, new, "a read does not wait for a cp.async");
		written = old->writes ? GREATER(written, old->time) : written;
	}
	return written;
}

/* The least is replaced. A read from another warp is likelier to race than one more from this. */
static uint64_t worth(const struct record *old, const struct record *new)
{
	const bool is_near = old->block == new->block && old->thread / LANES == new->thread / LANES;

	if (!old->bytes)
		return 0;
	const uint64_t rank = old->writes ? 4 - old->repeats : 2 - is_near;
	return rank << 32 | old->time;
}

static void remember(struct word_history *word, const struct record *new)
{
	struct record *least = word->records;

	for (struct record *old = word->records; old < word->records + RECORDS; old++) {
		const bool is_own = old->block == new->block && old->thread == new->thread;

		if (new->writes ? !new->repeats && !(new->contested && old->contested)
				: is_own && !old->writes)
			old->bytes &= (uint8_t) ~new->bytes;
		if (worth(old, new) < worth(least, new))
			least = old;
	}
	*least = *new;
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

static void check_lane(struct race_state *state, const struct ptx_access *access, uint32_t lane,
		       struct record record)
{
	struct sparse_array *words =
		access->space == PTX_SHARED ? &state->shared : &state->checker->accesses;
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
		const uint32_t written = find_conflicts(state, access->space, word, &record);

		if (record.contested)
			word->known = 0;
		if (written && facts_at(state->checker, access->in)->acquires)
			order_acquire(&state->order, record.thread, access->space, written);
		remember(word, &record);
	}
}

static void check_access(void *context, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct race_state *state = context;

	if (access->space != PTX_SHARED && access->space != PTX_GLOBAL)
		return;
	state->checker->time++;
	state->checker->unordered_lanes = 0;
	EACH_LANE(lane, access->lanes & ~state->checker->stray.lanes)
	{
		check_lane(state, access, lane,
			   (struct record){
				   .time = state->checker->time,
				   .block = state->block,
				   .instruction = access->in->number,
				   .thread = (uint16_t)(warp->index * LANES + lane),
				   .writes = access->kind != PTX_LOAD,
				   .is_open = state->checker->open_addresses >> lane & 1,
			   });
	}
}

static void follow_copies(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
			  uint32_t lanes)
{
	struct race_state *state = context;

	EACH_LANE(lane, facts_at(state->checker, in)->operation == OP_COPY ? lanes : 0)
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

/* The lanes of a matrix load or store act as one, so they are also in step after it. */
static void follow_matrices(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
			    uint32_t lanes)
{
	struct race_state *state = context;

	(void)lanes;
	if (in->form->effect == EFFECT_ALIGNED)
		state->order.warps[warp->index][warp->index] = state->checker->time;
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
	state->block = (uint32_t)state->checker->outputs->started.count - 1;
	state->order.threads =
		allocate((size_t)block->warp_count * LANES, sizeof(struct thread_order));
	state->shared = (struct sparse_array){sizeof(struct word_history),
					      &state->checker->outputs->bytes_in_use};
	return state;
}

static void end_block(void *context, struct ptx_block *block)
{
	struct race_state *state = context;

	(void)block;
	sparse_free(&state->shared);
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
		.after = follow_matrices,
		.access = check_access,
		.meet = follow_meeting,
		.release = follow_barrier,
	};
}
