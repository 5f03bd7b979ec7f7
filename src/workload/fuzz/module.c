#include "workload/fuzz/module.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "generator/notation.h"
#include "workload/fuzz/case.h"
#include "workload/fuzz/repeat.h"

static bool compile(const struct fuzz_module *module, unsigned int flags)
{
	return programs_compile(module->worker, module->programs, module->count, module->level,
				flags);
}

/*
 * The control for a steady value: a GPU that cannot even load and store is steady too. It stores a
 * constant as well, since a bit that flips on the way there may flip back on the way home.
 */
static bool copy_is_right(struct compile_worker *worker, bool *is_right)
{
	struct program copy;
	struct repeats repeats;

	if (!program_parse("rd0 = edges 0; mov.b64 rd1, 1; out rd0; out rd1", &copy,
			   &worker->sandbox.error) ||
	    !programs_compile(worker, &copy, 1, 0, COMPILE_NO_LIMIT) ||
	    !repeat_everywhere(worker, &copy, 0, &repeats))
		return false;
	*is_right = !repeats.is_steady;
	return true;
}

static bool file_glitch(const struct fuzz_module *alone, const struct wrong_value *wrong)
{
	struct fuzz_glitch glitch = {alone->first, mismatch_of(wrong), .sm = UNKNOWN};
	struct pool *pool = alone->worker->pool;
	const bool ok = trace_glitch(alone->worker, alone->programs, alone->level, &glitch);

	pool_lock(pool);
	fuzz_add_glitch(pool->session->record->fuzz, &glitch);
	pool_unlock(pool);
	return ok;
}

static bool examine_value(const struct fuzz_module *module, size_t place,
			  const struct wrong_value *wrong, const struct repeats *repeats)
{
	const struct fuzz_module alone = module_single(module, place);
	bool is_the_code = false;

	if (repeats->is_widespread &&
	    !(repeats->is_steady ? copy_is_right(module->worker, &is_the_code)
				 : module_follows_level(module, place, &is_the_code)))
		return false;
	return is_the_code ? add_miscompile(module, place, &repeats->wrong)
			   : file_glitch(&alone, wrong);
}

static bool runs_rightly(const struct fuzz_module *alone, uint64_t level)
{
	struct wrong_value wrong;

	return programs_compile(alone->worker, alone->programs, 1, level, COMPILE_NO_LIMIT) &&
	       programs_run(alone->worker, alone->programs, 1, &wrong, NULL) && !wrong.found;
}

/* Whether it stops again, and with the same launches in a new process does not at level 0. */
static bool stops_by_its_code(const struct fuzz_module *alone, enum symptom_kind symptom)
{
	struct sandbox *sandbox = &alone->worker->sandbox;

	sandbox_stop(sandbox);
	return !runs_rightly(alone, alone->level) && sandbox->has_failed &&
	       sandbox->failure == symptom && runs_rightly(alone, 0);
}

/*
 * A kernel that faults or hangs is hard on the GPU, so it is not reduced, and the search ends. The
 * error stands, and fails the card, unless one program is shown to be the cause.
 */
static bool examine_stop(const struct fuzz_module *module)
{
	struct sandbox *sandbox = &module->worker->sandbox;
	const enum symptom_kind symptom = sandbox->failure;
	struct error error = sandbox->error;

	for (size_t place = 0; place < module->count; place++) {
		const struct fuzz_module alone = module_single(module, place);

		if (runs_rightly(&alone, alone.level) || sandbox->pid > 0)
			continue;
		if (sandbox->has_failed && stops_by_its_code(&alone, symptom)) {
			add_unreduced(&alone, symptom, 0, NULL, true);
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
static bool examine_compiled(const struct fuzz_module *module, uint64_t *values_checked)
{
	struct compile_worker *worker = module->worker;
	struct wrong_value *verdicts = allocate(module->count, sizeof(*verdicts));
	struct repeats *repeats = allocate(module->count, sizeof(*repeats));
	bool ok = programs_run(worker, module->programs, module->count, verdicts, values_checked);

	if (!ok && worker->sandbox.has_failed)
		ok = examine_stop(module);
	for (size_t i = 0; ok && i < module->count; i++)
		ok = !verdicts[i].found || repeat_among_neighbours(worker, module->programs,
								   module->count, i, &repeats[i]);
	for (size_t i = 0; ok && i < module->count; i++)
		ok = !verdicts[i].found || examine_value(module, i, &verdicts[i], &repeats[i]);
	free(repeats);
	free(verdicts);
	return ok;
}

static bool examine(const struct fuzz_module *module, uint64_t *values_checked, bool *broke);

static bool find_breaker(const struct fuzz_module *module, uint64_t *values_checked, bool *found)
{
	for (size_t place = 0; place < module->count; place++) {
		const struct fuzz_module alone = module_single(module, place);

		if (!examine(&alone, values_checked, found))
			return false;
	}
	return true;
}

/* No program is to blame. A crash counts even so; a compiler that ends in time was only slow. */
static bool examine_lone_break(const struct fuzz_module *module, enum symptom_kind symptom,
			       uint64_t *values_checked, bool *broke)
{
	const bool compiled = compile(module, COMPILE_NO_LIMIT);

	if (!compiled && !module->worker->sandbox.has_failed)
		return false;
	if (!compiled || symptom != SYMPTOM_COMPILER_HANG) {
		add_unreduced(module, symptom, 0, NULL, false);
		*broke = true;
	}
	return !compiled || module->count > 1 || examine_compiled(module, values_checked);
}

/* Sets `broke` if it files a finding of a compiler that broke, and else leaves it. */
static bool examine(const struct fuzz_module *module, uint64_t *values_checked, bool *broke)
{
	const struct sandbox *sandbox = &module->worker->sandbox;
	bool found = false;

	if (compile(module, 0))
		return examine_compiled(module, values_checked);

	const enum symptom_kind symptom = sandbox->failure;

	if (!sandbox->has_failed ||
	    !(module->count > 1 ? find_breaker(module, values_checked, &found)
				: add_compiler_crash(module, &found)))
		return false;
	*broke |= found;
	return found || examine_lone_break(module, symptom, values_checked, broke);
}

bool check_module(const struct fuzz_module *module, uint64_t *values_checked)
{
	bool broke = false;

	return examine(module, values_checked, &broke);
}
