#include "workload/fuzz/probe_group.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "workload/fuzz/repeat.h"

/* The result of one probe at one optimisation level. */
struct trial {
	enum bug_state state;
	enum symptom_kind symptom;
	struct repeats repeats;
	bool follows_build;
};

/* The few bugs of level 0 give one value everywhere. Anything else there may be the card's. */
static bool can_show_at(const struct family *family, uint64_t level, const struct repeats *repeats)
{
	return level > 0 || (repeats->is_steady && !family_takes_any_value(family));
}

static void classify_values(const struct family *family, const struct program *probe,
			    uint64_t level, const struct repeats *repeats, struct trial *trial)
{
	const bool is_explained = repeats->wrong.found && can_show_at(family, level, repeats) &&
				  family_explains(family, probe, &repeats->wrong);

	trial->repeats = *repeats;
	if (!repeats->wrong.found)
		trial->state = BUG_ABSENT;
	else if (repeats->is_widespread && is_explained)
		trial->state = BUG_PRESENT;
	else
		trial->state = repeats->is_steady ? BUG_DIFFERENT : BUG_UNSTEADY;
}

static bool try_level(struct compile_worker *worker, const struct family *family,
		      const struct program *probe, uint64_t level, struct trial *trial)
{
	const bool may_crash = family_breaks_compiler(family);
	struct sandbox *sandbox = &worker->sandbox;
	struct repeats repeats;

	*trial = (struct trial){0};
	if (programs_compile(worker, probe, 1, level,
			     may_crash ? COMPILE_EXPECTS_HANG : COMPILE_NO_LIMIT)) {
		if (!repeat_everywhere(worker, probe, 0, &repeats))
			return false;
		classify_values(family, probe, level, &repeats, trial);
		return true;
	}
	if (!sandbox->has_failed)
		return false;
	trial->symptom = sandbox->failure;
	trial->state =
		may_crash && sandbox->failure != SYMPTOM_REFUSAL ? BUG_PRESENT : BUG_DIFFERENT;
	sandbox->error = (struct error){0};
	return true;
}

static bool is_same_value(const struct fuzz_mismatch *mismatch, const struct wrong_value *wrong)
{
	return mismatch && mismatch->output == wrong->output && mismatch->thread == wrong->thread &&
	       mismatch->actual == wrong->actual;
}

static void note_controls(struct known_bug *bug, const struct trial *trial)
{
	const bool is_first = bug->state == BUG_NOT_RUN;

	bug->controls.follows_build |= trial->follows_build;
	bug->controls.uniform = trial->repeats.is_uniform &&
				(is_first || (bug->controls.uniform &&
					      is_same_value(bug->mismatch, &trial->repeats.wrong)));
}

static void note_level(struct known_bug *bug, uint64_t level, const struct trial *trial)
{
	number_list *levels = trial->state == BUG_ABSENT ? &bug->right_levels : &bug->wrong_levels;

	note_controls(bug, trial);
	numbers_add(levels, level, LEVELS);
	if (trial->state <= bug->state)
		return;
	bug->state = trial->state;
	bug->symptom = trial->symptom;
	free(bug->mismatch);
	bug->mismatch = mismatch_new(&trial->repeats.wrong);
}

static void note_trial(struct pool *pool, struct known_bug *bug, uint64_t level,
		       const struct trial *trial)
{
	const struct job *job = pool->session->job;

	pool_lock(pool);
	note_level(bug, level, trial);
	bug->finished =
		job->jit_level != UNKNOWN ||
		bug->right_levels.count + bug->wrong_levels.count > top_level(bug->compiler);
	pool_unlock(pool);
}

void group_broke_compiler(struct pool *pool, const struct probe_group *group, uint64_t level,
			  enum symptom_kind symptom, struct known_bug *bugs)
{
	note_trial(pool, &bugs[group->members.items->bug], level,
		   &(struct trial){BUG_PRESENT, symptom});
}

static bool run_controls(const struct fuzz_module *module, size_t entry, struct trial *trial)
{
	return trial->state != BUG_DIFFERENT || !trial->repeats.wrong.found ||
	       follows_level(module, entry, &trial->follows_build);
}

/*
 * Replaces the trial from the shared module by one from a module of its own. A probe that goes
 * wrong in a new way only beside the others keeps that result, and has its controls there.
 */
static bool probe_alone(const struct fuzz_module *module, size_t entry, const struct family *family,
			struct trial *trial)
{
	const struct fuzz_module single = module_single(module, entry);
	struct trial alone;

	if (!try_level(module->worker, family, single.programs, module->level, &alone))
		return false;
	if (alone.state < trial->state)
		return run_controls(module, entry, trial);
	*trial = alone;
	return run_controls(&single, 0, trial);
}

/* A run of all levels has that control anyway. */
static bool confirm_at_level_0(const struct fuzz_module *module, size_t entry,
			       const struct family *family, struct trial *trial)
{
	const struct fuzz_module single = module_single(module, entry);
	struct trial plain;

	if (module->worker->pool->session->job->jit_level == UNKNOWN || module->level == 0 ||
	    trial->state != BUG_PRESENT || !family_takes_any_value(family))
		return true;
	if (!try_level(module->worker, family, single.programs, 0, &plain))
		return false;
	if (plain.state > BUG_PRESENT)
		*trial = plain;
	return true;
}

static bool probe_together(const struct fuzz_module *module, const struct probe_group *group,
			   struct trial *trials)
{
	for (size_t i = 0; i < module->count; i++) {
		struct repeats repeats;

		if (!repeat_everywhere(module->worker, module->programs, i, &repeats))
			return false;
		classify_values(group->members.items[i].family, &module->programs[i], module->level,
				&repeats, &trials[i]);
	}
	return true;
}

static bool any_broke_compiler(const struct trial *trials, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!symptom_needs_gpu(trials[i].symptom))
			return true;
	return false;
}

/* The module failed, and no probe does alone. It names no family. Mere slowness is no failure. */
static bool was_only_slow(const struct fuzz_module *module, enum symptom_kind symptom)
{
	struct sandbox *sandbox = &module->worker->sandbox;

	if (symptom == SYMPTOM_COMPILER_HANG) {
		const bool compiled =
			programs_compile(module->worker, module->programs, module->count,
					 module->level, COMPILE_NO_LIMIT);

		if (!sandbox->has_failed)
			return compiled;
	}
	sandbox->error = (struct error){0};
	return fail(&sandbox->error, CODE_MISCOMPILE,
		    "a module of %zu probes %s at level %" PRIu64 ", and no probe does alone",
		    module->count, symptom_words[symptom], module->level);
}

bool group_try(struct compile_worker *worker, const struct probe_group *group, uint64_t level,
	       struct known_bug *bugs)
{
	const struct job *job = worker->pool->session->job;
	const struct fuzz_module module = {.worker = worker,
					   .programs = group->probes.items,
					   .count = group->probes.count,
					   .level = level,
					   .top_level = top_level(group->compiler)};
	struct sandbox *sandbox = &worker->sandbox;
	struct trial *trials = allocate(module.count, sizeof(*trials));
	const bool is_shared = module.count > 1;

	sandbox->ptxas = group->compiler == COMPILER_PTXAS ? job->probe.ptxas : NULL;

	const bool compiled =
		is_shared && programs_compile(worker, module.programs, module.count, level, 0);
	const enum symptom_kind failure = sandbox->failure;
	bool ok = compiled ? probe_together(&module, group, trials)
			   : !is_shared || sandbox->has_failed;

	for (size_t i = 0; ok && i < module.count; i++) {
		const struct member *member = &group->members.items[i];

		if (!compiled || trials[i].state == BUG_DIFFERENT)
			ok = probe_alone(&module, i, member->family, &trials[i]);
		ok = ok && confirm_at_level_0(&module, i, member->family, &trials[i]);
		if (ok)
			note_trial(worker->pool, &bugs[member->bug], level, &trials[i]);
	}
	if (ok && is_shared && !compiled && !any_broke_compiler(trials, module.count))
		ok = was_only_slow(&module, failure);
	free(trials);
	return ok;
}
