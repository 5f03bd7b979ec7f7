#include "workload/fuzz/case.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "generator/family.h"
#include "generator/moves.h"
#include "generator/notation.h"
#include "generator/prediction.h"
#include "generator/ptx.h"
#include "generator/reduce.h"
#include "workload/fuzz/repeat.h"

static void add_finding(const struct fuzz_module *module, struct fuzz_finding *finding)
{
	struct pool *pool = module->worker->pool;

	finding->first_seconds = clock_now() - module->search_started;
	pool_lock(pool);
	fuzz_add_case(pool->session->record->fuzz, finding);
	pool_unlock(pool);
}

/* A record's texts must fit on one line. */
static char *on_one_line(const struct program *program)
{
	char *lines = program_text(program);
	char *line = NULL;

	for (const char *at = lines; *at; at += strspn(at, "\n ")) {
		const int length = (int)strcspn(at, "\n");

		text_append_item(&line, "; ", "%.*s", length, at);
		at += length;
	}
	free(lines);
	return line;
}

static void note_program(struct fuzz_finding *finding, const struct program *program,
			 const struct wrong_value *wrong)
{
	finding->instructions = program_size(program);
	finding->source = on_one_line(program);
	finding->ptx = program_report(program, wrong ? wrong : &(struct wrong_value){0},
				      finding->description);
}

void add_unreduced(const struct fuzz_module *module, enum symptom_kind symptom, size_t entry,
		   const struct wrong_value *wrong, bool follows_build)
{
	struct fuzz_finding finding;

	schema_init(&fuzz_finding_schema, &finding);
	finding.controls.follows_build = follows_build;
	finding.family = text_format("unreduced-%s", symptom_kind_names[symptom]);
	finding.symptom = symptom;
	finding.program = module->first + entry;
	finding.description = text_format(
		"%s %s%s", module->count > 1 ? "a module of several programs" : "a program",
		symptom_words[symptom],
		symptom >= SYMPTOM_KERNEL_FAULT || wrong ? "" : " at times");
	*LIST_ADD(finding.levels) = module->level;
	finding.mismatch = wrong ? mismatch_new(wrong) : NULL;
	if (module->count == 1)
		note_program(&finding, module->programs, wrong);
	else
		finding.ptx = programs_ptx(module->programs, module->count, false);
	for (size_t i = 0; i < module->count && module->count > 1; i++)
		finding.instructions += program_size(&module->programs[i]);
	add_finding(module, &finding);
}

static const struct family *family_of(const struct fuzz_finding *finding,
				      const struct program *reduced,
				      const struct wrong_value *wrong)
{
	/* No known bug is a refusal. A bad card cannot cause a crash, so that needs no control. */
	if (!wrong)
		return finding->symptom == SYMPTOM_REFUSAL ? NULL : family_find(reduced, NULL);

	const struct family *family = family_find(reduced, wrong);
	const bool needs_optimiser =
		finding->controls.follows_build && !numbers_contain(&finding->levels, 0);

	return family && family_takes_any_value(family) && !needs_optimiser ? NULL : family;
}

/* `wrong` is NULL if the compiler crashed, hung or refused the program. */
static void describe(struct fuzz_finding *finding, const struct program *reduced,
		     const struct wrong_value *wrong)
{
	const struct family *family = family_of(finding, reduced, wrong);
	char *signature = program_signature(reduced);

	finding->known = family != NULL;
	finding->family = family ? text_copy(family->name)
				 : text_format("%s%s", signature, wrong ? "" : "-breaks-compiler");
	finding->description = family ? text_copy(family->description)
				      : text_format("a program of %s %s", signature,
						    symptom_words[finding->symptom]);
	finding->mismatch = wrong ? mismatch_new(wrong) : NULL;
	note_program(finding, reduced, wrong);
	free(signature);
}

static bool compiler_failed(const struct compile_worker *worker)
{
	return worker->sandbox.has_failed && worker->sandbox.failure < SYMPTOM_KERNEL_FAULT;
}

/* A candidate that crashes the compiler has a different bug, and is skipped. */
static bool judge_values(void *context, const struct program *candidates, size_t count,
			 struct wrong_value *outcomes)
{
	const struct fuzz_module *single = context;
	bool ok = true;

	if (programs_compile(single->worker, candidates, count, single->level, 0))
		return programs_run(single->worker, candidates, count, outcomes, NULL);
	if (!compiler_failed(single->worker))
		return false;
	for (size_t i = 0; ok && i < count && count > 1; i++)
		ok = judge_values(context, &candidates[i], 1, &outcomes[i]);
	return ok;
}

static bool repeat_at(struct compile_worker *worker, const struct program *program, uint64_t level,
		      struct repeats *repeats)
{
	*repeats = (struct repeats){0};
	return programs_compile(worker, program, 1, level, 0)
		       ? repeat_everywhere(worker, program, 0, repeats)
		       : compiler_failed(worker);
}

static bool try_level(struct compile_worker *worker, const struct program *program, uint64_t level,
		      struct wrong_value *wrong)
{
	struct repeats repeats;
	const bool ok = repeat_at(worker, program, level, &repeats);

	*wrong = repeats.is_widespread ? repeats.wrong : (struct wrong_value){0};
	return ok;
}

/*
 * Sets wrong->found only if the program goes wrong by itself. If the reduced one does not (it may
 * have been wrong by a glitch, or only beside other candidates), the original is kept.
 */
static bool reduce_value(const struct fuzz_module *single, struct program *program,
			 struct wrong_value *wrong)
{
	struct program reduced = *program;

	if (!program_reduce(&reduced, wrong, judge_values, (void *)single) ||
	    !try_level(single->worker, &reduced, single->level, wrong))
		return false;
	if (!wrong->found)
		return try_level(single->worker, program, single->level, wrong);
	*program = reduced;
	return true;
}

/*
 * A reduction tries many simple inputs, and on one of them a new bug may look like a known one. So
 * the family must also predict most wrong values when each thread has its own inputs. If not, the
 * program keeps those varied inputs, with a value that no family explains.
 */
static bool confirm_family(const struct fuzz_module *single, struct program *program,
			   struct wrong_value *wrong)
{
	const struct wrong_value *unexplained = NULL;
	struct program varied = *program;
	wrong_value_list values = {0};
	uint64_t explained = 0;

	if (!family_find(program, wrong))
		return true;
	for (unsigned int i = 0; i < varied.register_count; i++)
		varied.registers[i] = (struct program_register){varied.registers[i].bank, true, i};
	program_fit_inputs(&varied);

	const bool ok =
		programs_compile(single->worker, &varied, 1, single->level, COMPILE_NO_LIMIT) &&
		list_wrong_values(single->worker, &varied, &values);

	LIST_EACH(const struct wrong_value, value, values) {
		if (family_find(&varied, value))
			explained++;
		else if (!unexplained)
			unexplained = value;
	}
	if (unexplained && 3 * explained < 2 * values.count) {
		*program = varied;
		*wrong = *unexplained;
	}
	free(values.items);
	return ok;
}

/* The search's own level comes last, so that the wrong value must come back after a right one. */
static bool try_all_levels(const struct fuzz_module *single, const struct program *program,
			   struct fuzz_finding *finding)
{
	const uint64_t count = single->top_level + 1;
	struct repeats first = {0};
	struct repeats repeats = {0};
	bool any_is_right = false;

	finding->controls.uniform = true;
	for (uint64_t step = 1; step <= count; step++) {
		const uint64_t level = (single->level + step) % count;

		if (!repeat_at(single->worker, program, level, &repeats))
			return false;
		first = step == 1 ? repeats : first;
		any_is_right |= !repeats.wrong.found;
		finding->controls.uniform &= are_uniform(&first, &repeats);
		if (repeats.is_widespread || level == single->level)
			numbers_add(&finding->levels, level, count);
	}
	finding->controls.follows_build = any_is_right && repeats.is_widespread;
	return true;
}

static bool add_reduced(const struct fuzz_module *single, const struct program *program,
			const struct wrong_value *wrong)
{
	struct fuzz_finding finding;

	schema_init(&fuzz_finding_schema, &finding);
	finding.program = single->first;

	const bool ok = try_all_levels(single, program, &finding);

	if (ok) {
		describe(&finding, program, wrong);
		add_finding(single, &finding);
	}
	schema_clear(&fuzz_finding_schema, &finding);
	return ok;
}

/* False unless the search has a reduced case of the family, with its controls. */
static bool count_with_family(const struct fuzz_module *single, const struct family *family)
{
	struct pool *pool = single->worker->pool;

	pool_lock(pool);

	const bool counted = fuzz_add_hit(pool->session->record->fuzz, family->name, single->first);

	pool_unlock(pool);
	return counted;
}

/* A reduction costs as much as some hundreds of programs, and most hits are of a few families. */
static bool count_if_predicted(const struct fuzz_module *single, bool *counted)
{
	wrong_value_list values = {0};
	const bool ok = programs_compile(single->worker, single->programs, 1, single->level, 0)
				? list_wrong_values(single->worker, single->programs, &values)
				: compiler_failed(single->worker);
	const struct family *family =
		family_predicting(single->programs, values.items, values.count);

	*counted = family && count_with_family(single, family);
	free(values.items);
	return ok;
}

bool add_miscompile(const struct fuzz_module *module, size_t entry, const struct wrong_value *wrong)
{
	const struct fuzz_module single = module_single(module, entry);
	struct program program = *single.programs;
	struct wrong_value value = *wrong;
	bool counted;
	bool follows;

	if (!count_if_predicted(&single, &counted))
		return false;
	if (counted)
		return true;
	if (!reduce_value(&single, &program, &value))
		return false;
	if (value.found)
		return confirm_family(&single, &program, &value) &&
		       add_reduced(&single, &program, &value);
	if (!follows_level(module, entry, &follows))
		return false;
	add_unreduced(module, SYMPTOM_WRONG_VALUE, entry, wrong, follows);
	return true;
}

/* A hang or a refusal counts as a crash here. False only if the search must end. */
static bool try_to_crash(struct compile_worker *worker, const struct program *program,
			 uint64_t level, unsigned int flags, bool *crashed)
{
	*crashed = !programs_compile(worker, program, 1, level, flags);
	return !*crashed || compiler_failed(worker);
}

/* Each crash costs a process, so try the simplest first, and stop at the first crash. */
static bool judge_crashes(void *context, const struct program *candidates, size_t count,
			  struct wrong_value *outcomes)
{
	const struct fuzz_module *single = context;
	bool tried[REDUCE_BATCH] = {false};

	for (size_t attempt = 0; attempt < count; attempt++) {
		size_t next = count;

		for (size_t i = 0; i < count; i++)
			if (!tried[i] &&
			    (next == count || program_complexity(&candidates[i]) <
						      program_complexity(&candidates[next])))
				next = i;
		tried[next] = true;
		if (!try_to_crash(single->worker, &candidates[next], single->level, 0,
				  &outcomes[next].found))
			return false;
		if (outcomes[next].found)
			break;
	}
	return true;
}

static bool list_crashing_levels(const struct fuzz_module *single, const struct program *program,
				 number_list *levels)
{
	for (uint64_t level = 0; level <= single->top_level; level++) {
		bool crashed = true;

		if (level != single->level &&
		    !try_to_crash(single->worker, program, level, 0, &crashed))
			return false;
		if (crashed)
			*LIST_ADD(*levels) = level;
	}
	return true;
}

bool add_compiler_crash(const struct fuzz_module *single, bool *repeats)
{
	struct compile_worker *worker = single->worker;
	struct program program = *single->programs;
	struct wrong_value crash = {true};
	struct fuzz_finding finding;

	/* A compiler that is only slow must not pass for one that hangs in a new way. */
	if (!try_to_crash(worker, &program, single->level, 0, repeats) ||
	    (*repeats && !program_reduce(&program, &crash, judge_crashes, (void *)single)) ||
	    (*repeats &&
	     !try_to_crash(worker, &program, single->level,
			   family_find(&program, NULL) ? 0 : COMPILE_NO_LIMIT, repeats)))
		return false;
	if (!*repeats)
		return true;
	schema_init(&fuzz_finding_schema, &finding);
	finding.program = single->first;
	finding.symptom = worker->sandbox.failure;
	describe(&finding, &program, NULL);

	const bool ok = list_crashing_levels(single, &program, &finding.levels);

	if (ok)
		add_finding(single, &finding);
	schema_clear(&fuzz_finding_schema, &finding);
	return ok;
}
