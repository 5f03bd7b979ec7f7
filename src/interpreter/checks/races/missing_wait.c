#include "interpreter/checks/races/missing_wait.h"

/* `old` is one of these groups, and lasts until the wait for it. */
static bool follows_wait(const struct race_state *state, const struct copy_groups *groups,
			 struct access_record old, const struct access_record *next)
{
	old.time = groups_end_of(groups, old.time);
	return old.time != NEVER && is_ordered(state, &old, next);
}

static bool follows_proxy_fence(const struct race_state *state, const struct access_record *store)
{
	for (uint32_t rank = 0; rank < state->running->cluster_size; rank++)
		if (store->time <= state_of_rank(state, rank)->waits.proxy_fence)
			return true;
	return false;
}

/* Copies that overwrite each other within one phase only matter if they are read. */
static const char *missing_barrier_wait(const struct race_state *state,
					const struct ptx_access *access, uint32_t barrier,
					const struct access_record *old,
					const struct access_record *next)
{
	const struct barrier_phases *phases =
		waits_phases(&state->owner->waits, access->block, barrier);
	const bool is_awaited = old->time <= phases->awaited;

	if (!next->writes)
		return is_awaited && old->time <= state->order.threads[next->thread].block
			       ? NULL
			       : "a read does not wait for the mbarrier of an asynchronous copy";
	return !is_awaited && old->time <= phases->completed && access->kind == PTX_STORE &&
			       is_bulk(access->in) && access->barrier == barrier
		       ? "an asynchronous copy overwrites one that no thread has waited for"
		       : NULL;
}

static const char *missing_group_wait(const struct race_state *state, enum ptx_space space,
				      const struct access_record *old,
				      const struct access_record *next)
{
	const struct race_state *starter = state->owner;
	const struct copy_groups *groups = &starter->order.threads[old->thread].bulk_stores;

	if (space == PTX_SHARED)
		return follows_wait(state, groups, *old, next)
			       ? NULL
			       : "a store does not wait for the bulk copy that reads its place";
	return next->writes || old->block != starter->block || old->time <= groups->done
		       ? NULL
		       : "a read does not wait for a bulk copy to global memory";
}

const char *missing_wait(const struct race_state *state, const struct ptx_access *access,
			 const struct word_history *word, const struct access_record *old,
			 const struct access_record *next)
{
	const struct ptx_instruction *in = instruction_of(state, old);
	const struct instruction_facts *facts = facts_at(state->checker, in);
	const struct race_state *owner = state->owner;

	if (old->repeats || next->repeats || old->on_barrier)
		return NULL;
	if (in->modifiers & MOD(BULK_GROUP) && old->writes == (access->space == PTX_GLOBAL))
		return missing_group_wait(state, access->space, old, next);
	if (access->space != PTX_SHARED)
		return NULL;
	if (facts->operation == OP_BULK)
		return old->writes ? missing_barrier_wait(state, access, word->barrier, old, next)
				   : NULL;
	if (facts->operation == OP_COPY)
		return facts->is_strong || next->writes ||
				       old->time <= owner->order.threads[old->thread].copies.done
			       ? NULL
			       : "a read does not wait for a cp.async";
	if (in->role == ROLE_WARPGROUP)
		return follows_wait(state, &owner->waits.products[old->thread / LANES], *old, next)
			       ? NULL
			       : "a store does not wait for the wgmma that reads its place";
	return next->writes || !is_asynchronous(access->in) || follows_proxy_fence(state, old)
		       ? NULL
		       : "no fence.proxy.async lies between a store and an asynchronous read";
}
