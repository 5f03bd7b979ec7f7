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
 * This is the control for a steady wrong value, which a GPU that cannot load and store gives too.
 * It also stores a constant, since a bit that flips on upload may flip back on download.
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

static bool add_glitch(const struct fuzz_module *single, const struct wrong_value *wrong)
{
	struct fuzz_glitch glitch = {single->first, mismatch_of(wrong), .sm = UNKNOWN};
	struct pool *pool = single->worker->pool;
	const bool ok = trace_glitch(single->worker, single->programs, single->level, &glitch);

	pool_lock(pool);
	fuzz_add_glitch(pool->session->record->fuzz, &glitch);
	pool_unlock(pool);
	return ok;
}

static bool check_value(const struct fuzz_module *module, size_t entry,
			const struct wrong_value *wrong, const struct repeats *repeats)
{
	const struct fuzz_module single = module_single(module, entry);
	bool blames_code = false;

	if (repeats->is_widespread &&
	    !(repeats->is_steady ? copy_is_right(module->worker, &blames_code)
				 : follows_level(module, entry, &blames_code)))
		return false;
	return blames_code ? add_miscompile(module, entry, &repeats->wrong)
			   : add_glitch(&single, wrong);
}

static bool runs_right(const struct fuzz_module *single, uint64_t level)
{
	struct wrong_value wrong;

	return programs_compile(single->worker, single->programs, 1, level, COMPILE_NO_LIMIT) &&
	       programs_run(single->worker, single->programs, 1, &wrong, NULL) && !wrong.found;
}

/* Whether the program faults or hangs again in a new process, and is right at level 0. */
static bool faults_by_its_code(const struct fuzz_module *single, enum symptom_kind symptom)
{
	struct sandbox *sandbox = &single->worker->sandbox;

	sandbox_stop(sandbox);
	return !runs_right(single, single->level) && sandbox->has_failed &&
	       sandbox->failure == symptom && runs_right(single, 0);
}

/*
 * A kernel that faults or hangs is hard on the GPU, so it is not reduced, and the search ends. The
 * error stands, and fails the card, unless one program is shown to be the cause.
 */
static bool check_fault(const struct fuzz_module *module)
{
	struct sandbox *sandbox = &module->worker->sandbox;
	const enum symptom_kind symptom = sandbox->failure;
	struct error error = sandbox->error;

	for (size_t entry = 0; entry < module->count; entry++) {
		const struct fuzz_module single = module_single(module, entry);

		if (runs_right(&single, single.level) || sandbox->pid > 0)
			continue;
		if (sandbox->has_failed && faults_by_its_code(&single, symptom)) {
			add_unreduced(&single, symptom, 0, NULL, true);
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

/* Every hit is repeated before anything is recompiled, since the compiler's output may vary. */
static bool check_compiled(const struct fuzz_module *module, uint64_t *values_checked)
{
	struct compile_worker *worker = module->worker;
	struct wrong_value *outcomes = allocate(module->count, sizeof(*outcomes));
	struct repeats *repeats = allocate(module->count, sizeof(*repeats));
	bool ok = programs_run(worker, module->programs, module->count, outcomes, values_checked);

	if (!ok && worker->sandbox.has_failed)
		ok = check_fault(module);
	for (size_t i = 0; ok && i < module->count; i++)
		ok = !outcomes[i].found || repeat_among_neighbours(module, i, &repeats[i]);
	for (size_t i = 0; ok && i < module->count; i++)
		ok = !outcomes[i].found || check_value(module, i, &outcomes[i], &repeats[i]);
	free(repeats);
	free(outcomes);
	return ok;
}

static bool compile_and_check(const struct fuzz_module *module, uint64_t *values_checked,
			      bool *crashed);

static bool check_singly(const struct fuzz_module *module, uint64_t *values_checked, bool *found)
{
	for (size_t entry = 0; entry < module->count; entry++) {
		const struct fuzz_module single = module_single(module, entry);

		if (!compile_and_check(&single, values_checked, found))
			return false;
	}
	return true;
}

/*
 * The compiler failed, but on no single program. A crash counts; a slow compile that ends does not.
 */
static bool check_module_crash(const struct fuzz_module *module, enum symptom_kind symptom,
			       uint64_t *values_checked, bool *crashed)
{
	const bool compiled = compile(module, COMPILE_NO_LIMIT);

	if (!compiled && !module->worker->sandbox.has_failed)
		return false;
	if (!compiled || symptom != SYMPTOM_COMPILER_HANG) {
		add_unreduced(module, symptom, 0, NULL, false);
		*crashed = true;
	}
	return !compiled || module->count > 1 || check_compiled(module, values_checked);
}

/* Sets `crashed` if it adds a finding of a compiler failure, and never clears it. */
static bool compile_and_check(const struct fuzz_module *module, uint64_t *values_checked,
			      bool *crashed)
{
	const struct sandbox *sandbox = &module->worker->sandbox;
	bool found = false;

	if (compile(module, 0))
		return check_compiled(module, values_checked);

	const enum symptom_kind symptom = sandbox->failure;

	if (!sandbox->has_failed ||
	    !(module->count > 1 ? check_singly(module, values_checked, &found)
				: add_compiler_crash(module, &found)))
		return false;
	*crashed |= found;
	return found || check_module_crash(module, symptom, values_checked, crashed);
}

bool check_module(const struct fuzz_module *module, uint64_t *values_checked)
{
	bool crashed = false;

	return compile_and_check(module, values_checked, &crashed);
}
