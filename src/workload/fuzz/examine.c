#include "workload/fuzz/examine.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "program/notation.h"
#include "workload/fuzz/case.h"
#include "workload/fuzz/steady.h"

static bool compile(const struct module_trial *module, unsigned int flags)
{
	return trial_compile(module->desk, module->programs, module->count, module->level, flags);
}

/*
 * The control for a steady value: a GPU that cannot even load and store is steady too. It stores a
 * constant as well, since a bit that flips on the way there may flip back on the way home.
 */
static bool copy_is_right(struct desk *desk, bool *is_right)
{
	struct program copy;
	struct repeats repeats;

	if (!program_parse("rd0 = edges 0; mov.b64 rd1, 1; out rd0; out rd1", &copy,
			   &desk->sandbox.error) ||
	    !trial_compile(desk, &copy, 1, 0, TRIAL_PATIENT) ||
	    !repeat_everywhere(desk, &copy, 0, &repeats))
		return false;
	*is_right = !repeats.is_steady;
	return true;
}

static bool file_glitch(const struct module_trial *alone, const struct wrong_value *wrong)
{
	struct fuzz_glitch glitch = {alone->first, mismatch_of(wrong), .sm = UNKNOWN};
	struct pool *pool = alone->desk->pool;
	const bool ok = trace_glitch(alone->desk, alone->programs, alone->level, &glitch);

	pool_lock(pool);
	fuzz_add_glitch(pool->session->record->fuzz, &glitch);
	pool_unlock(pool);
	return ok;
}

static bool examine_value(const struct module_trial *module, size_t place,
			  const struct wrong_value *wrong, const struct repeats *repeats)
{
	const struct module_trial alone = module_single(module, place);
	bool is_the_code = false;

	if (repeats->is_widespread &&
	    !(repeats->is_steady ? copy_is_right(module->desk, &is_the_code)
				 : module_follows_level(module, place, &is_the_code)))
		return false;
	return is_the_code ? file_wrong_value(module, place, &repeats->wrong)
			   : file_glitch(&alone, wrong);
}

static bool runs_rightly(const struct module_trial *alone, uint64_t level)
{
	struct wrong_value wrong;

	return trial_compile(alone->desk, alone->programs, 1, level, TRIAL_PATIENT) &&
	       trial_run(alone->desk, alone->programs, 1, &wrong, NULL) && !wrong.found;
}

/* Whether it stops again, and with the same launches in a new process does not at level 0. */
static bool stops_by_its_code(const struct module_trial *alone, enum symptom_kind symptom)
{
	struct sandbox *sandbox = &alone->desk->sandbox;

	sandbox_stop(sandbox);
	return !runs_rightly(alone, alone->level) && sandbox->had_mishap &&
	       sandbox->mishap == symptom && runs_rightly(alone, 0);
}

/*
 * A kernel that faults or hangs is hard on the GPU, so it is not reduced, and the search ends. The
 * error stands, and fails the card, unless one program is shown to be the cause.
 */
static bool examine_stop(const struct module_trial *module)
{
	struct sandbox *sandbox = &module->desk->sandbox;
	const enum symptom_kind symptom = sandbox->mishap;
	struct error error = sandbox->error;

	for (size_t place = 0; place < module->count; place++) {
		const struct module_trial alone = module_single(module, place);

		if (runs_rightly(&alone, alone.level) || sandbox->pid > 0)
			continue;
		if (sandbox->had_mishap && stops_by_its_code(&alone, symptom)) {
			file_as_it_is(&alone, symptom, 0, NULL, true);
			error = (struct error){CODE_MISCOMPILE};
			text_fit(error.reason, sizeof(error.reason),
				 "a program that is right at level 0 stops the GPU when it is "
				 "optimised, which ended the search");
		}
		break;
	}
	sandbox->error = error;
	return false;
}

/* All hits are repeated first, with the very code: a compiler need not make the same twice. */
static bool examine_compiled(const struct module_trial *module, uint64_t *values_checked)
{
	struct desk *desk = module->desk;
	struct wrong_value *verdicts = allocate(module->count, sizeof(*verdicts));
	struct repeats *repeats = allocate(module->count, sizeof(*repeats));
	bool ok = trial_run(desk, module->programs, module->count, verdicts, values_checked);

	if (!ok && desk->sandbox.had_mishap)
		ok = examine_stop(module);
	for (size_t i = 0; ok && i < module->count; i++)
		ok = !verdicts[i].found ||
		     repeat_among_neighbours(desk, module->programs, module->count, i, &repeats[i]);
	for (size_t i = 0; ok && i < module->count; i++)
		ok = !verdicts[i].found || examine_value(module, i, &verdicts[i], &repeats[i]);
	free(repeats);
	free(verdicts);
	return ok;
}

static bool examine(const struct module_trial *module, uint64_t *values_checked, bool *broke);

static bool find_breaker(const struct module_trial *module, uint64_t *values_checked, bool *found)
{
	for (size_t place = 0; place < module->count; place++) {
		const struct module_trial alone = module_single(module, place);

		if (!examine(&alone, values_checked, found))
			return false;
	}
	return true;
}

/* No program is to blame. A crash counts even so; a compiler that ends in time was only slow. */
static bool examine_lone_break(const struct module_trial *module, enum symptom_kind symptom,
			       uint64_t *values_checked, bool *broke)
{
	const bool compiled = compile(module, TRIAL_PATIENT);

	if (!compiled && !module->desk->sandbox.had_mishap)
		return false;
	if (!compiled || symptom != SYMPTOM_COMPILER_HANG) {
		file_as_it_is(module, symptom, 0, NULL, false);
		*broke = true;
	}
	return !compiled || module->count > 1 || examine_compiled(module, values_checked);
}

/* Sets `broke` if it files a finding of a compiler that broke, and else leaves it. */
static bool examine(const struct module_trial *module, uint64_t *values_checked, bool *broke)
{
	const struct sandbox *sandbox = &module->desk->sandbox;
	bool found = false;

	if (compile(module, 0))
		return examine_compiled(module, values_checked);

	const enum symptom_kind symptom = sandbox->mishap;

	if (!sandbox->had_mishap ||
	    !(module->count > 1 ? find_breaker(module, values_checked, &found)
				: file_broken_compiler(module, &found)))
		return false;
	*broke |= found;
	return found || examine_lone_break(module, symptom, values_checked, broke);
}

bool examine_module(const struct module_trial *module, uint64_t *values_checked)
{
	bool broke = false;

	return examine(module, values_checked, &broke);
}
