#include "workload/fuzz/case.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "generator/family.h"
#include "generator/moves.h"
#include "generator/notation.h"
#include "generator/ptx.h"
#include "generator/reduce.h"
#include "workload/fuzz/repeat.h"

static void file(const struct fuzz_module *module, struct fuzz_finding *finding)
{
	struct pool *pool = module->worker->pool;

	finding->first_seconds = clock_now() - module->search_started;
	pool_lock(pool);
	fuzz_add_case(pool->session->record->fuzz, finding);
	pool_unlock(pool);
}

/* Reports show no text of several lines. */
static char *on_one_line(const struct program *program)
{
	char *lines = program_text(program);
	char *line = NULL;

	for (const char *at = lines; *at; at += strspn(at, "\n ")) {
		const int length = (int)strcspn(at, "\n");

		text_append(&line, "%s%.*s", line ? "; " : "", length, at);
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

void add_unreduced(const struct fuzz_module *module, enum symptom_kind symptom, size_t place,
		   const struct wrong_value *wrong, bool follows_build)
{
	struct fuzz_finding finding;

	schema_init(&fuzz_finding_schema, &finding);
	finding.controls.follows_build = follows_build;
	finding.family = text_format("unreduced-%s", symptom_kind_names[symptom]);
	finding.symptom = symptom;
	finding.program = module->first + place;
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
	file(module, &finding);
}

/* The wrong value is NULL for a compiler that breaks. */
static void describe(struct fuzz_finding *finding, const struct program *reduced,
		     const struct wrong_value *wrong)
{
	const struct family *family = family_find(reduced, wrong);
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

static bool compiler_broke(const struct compile_worker *worker)
{
	return worker->sandbox.has_failed && worker->sandbox.failure < SYMPTOM_KERNEL_FAULT;
}

/* One that breaks the compiler has another bug, and is passed over. */
static bool judge_values(void *context, const struct program *candidates, size_t count,
			 struct wrong_value *verdicts)
{
	const struct fuzz_module *alone = context;
	bool ok = true;

	if (programs_compile(alone->worker, candidates, count, alone->level, 0))
		return programs_run(alone->worker, candidates, count, verdicts, NULL);
	if (!compiler_broke(alone->worker))
		return false;
	for (size_t i = 0; ok && i < count && count > 1; i++)
		ok = judge_values(context, &candidates[i], 1, &verdicts[i]);
	return ok;
}

static bool repeat_at(struct compile_worker *worker, const struct program *program, uint64_t level,
		      struct repeats *repeats)
{
	*repeats = (struct repeats){0};
	return programs_compile(worker, program, 1, level, 0)
		       ? repeat_everywhere(worker, program, 0, repeats)
		       : compiler_broke(worker);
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
 * The value is found only if the program goes wrong by itself. A candidate may have been wrong by a
 * glitch, or only beside the others, and then nothing is gained.
 */
static bool reduce_value(const struct fuzz_module *alone, struct program *program,
			 struct wrong_value *wrong)
{
	struct program reduced = *program;

	if (!program_reduce(&reduced, wrong, judge_values, (void *)alone) ||
	    !try_level(alone->worker, &reduced, alone->level, wrong))
		return false;
	if (!wrong->found)
		return try_level(alone->worker, program, alone->level, wrong);
	*program = reduced;
	return true;
}

/*
 * A reduction tries many plain values, with one of which another bug may make a known one's
 * mistake. So the family must also foretell most wrong values when each thread has inputs of its
 * own. If it does not, the program becomes that one, with a value that no family explains.
 */
static bool test_family(const struct fuzz_module *alone, struct program *program,
			struct wrong_value *wrong)
{
	const struct wrong_value *strange = NULL;
	struct program varied = *program;
	wrong_value_list values = {0};
	uint64_t explained = 0;

	if (!family_find(program, wrong))
		return true;
	for (unsigned int i = 0; i < varied.register_count; i++)
		varied.registers[i] = (struct program_register){varied.registers[i].bank, true, i};

	const bool ok =
		programs_compile(alone->worker, &varied, 1, alone->level, COMPILE_NO_LIMIT) &&
		list_wrong_values(alone->worker, &varied, &values);

	LIST_EACH(const struct wrong_value, value, values) {
		if (family_find(&varied, value))
			explained++;
		else if (!strange)
			strange = value;
	}
	if (strange && 3 * explained < 2 * values.count) {
		*program = varied;
		*wrong = *strange;
	}
	free(values.items);
	return ok;
}

/* The search's own level comes last, so that the wrong value must come back after a right one. */
static bool try_all_levels(const struct fuzz_module *alone, const struct program *program,
			   struct fuzz_finding *finding)
{
	const uint64_t count = alone->top_level + 1;
	struct repeats first = {0};
	struct repeats repeats = {0};
	bool any_is_right = false;

	finding->controls.uniform = true;
	for (uint64_t step = 1; step <= count; step++) {
		const uint64_t level = (alone->level + step) % count;

		if (!repeat_at(alone->worker, program, level, &repeats))
			return false;
		first = step == 1 ? repeats : first;
		any_is_right |= !repeats.wrong.found;
		finding->controls.uniform &= are_uniform(&first, &repeats);
		if (repeats.is_widespread || level == alone->level)
			numbers_add(&finding->levels, level, count);
	}
	finding->controls.follows_build = any_is_right && repeats.is_widespread;
	return true;
}

static bool file_reduced(const struct fuzz_module *alone, const struct program *program,
			 const struct wrong_value *wrong)
{
	struct fuzz_finding finding;

	schema_init(&fuzz_finding_schema, &finding);
	finding.program = alone->first;

	const bool ok = try_all_levels(alone, program, &finding);

	if (ok) {
		describe(&finding, program, wrong);
		file(alone, &finding);
	}
	schema_clear(&fuzz_finding_schema, &finding);
	return ok;
}

bool module_follows_level(const struct fuzz_module *module, size_t place, bool *follows)
{
	const struct wrong_entry wrong = {.programs = module->programs,
					  .count = module->count,
					  .entry = place,
					  .level = module->level,
					  .other_level = module->level > 0 ? 0 : module->top_level};

	return follows_level(module->worker, &wrong, follows);
}

bool add_miscompile(const struct fuzz_module *module, size_t place, const struct wrong_value *wrong)
{
	const struct fuzz_module alone = module_single(module, place);
	struct program program = *alone.programs;
	struct wrong_value value = *wrong;
	bool follows;

	if (!reduce_value(&alone, &program, &value))
		return false;
	if (value.found)
		return test_family(&alone, &program, &value) &&
		       file_reduced(&alone, &program, &value);
	if (!module_follows_level(module, place, &follows))
		return false;
	add_unreduced(module, SYMPTOM_WRONG_VALUE, place, wrong, follows);
	return true;
}

/* False only if the search is to end. */
static bool try_to_break(struct compile_worker *worker, const struct program *program,
			 uint64_t level, unsigned int flags, bool *broke)
{
	*broke = !programs_compile(worker, program, 1, level, flags);
	return !*broke || compiler_broke(worker);
}

/* Each break costs a process, so the simplest goes first, and none is tried after one breaks. */
static bool judge_breaks(void *context, const struct program *candidates, size_t count,
			 struct wrong_value *verdicts)
{
	const struct fuzz_module *alone = context;
	bool tried[REDUCE_BATCH] = {false};

	for (size_t round = 0; round < count; round++) {
		size_t next = count;

		for (size_t i = 0; i < count; i++)
			if (!tried[i] &&
			    (next == count || program_complexity(&candidates[i]) <
						      program_complexity(&candidates[next])))
				next = i;
		tried[next] = true;
		if (!try_to_break(alone->worker, &candidates[next], alone->level, 0,
				  &verdicts[next].found))
			return false;
		if (verdicts[next].found)
			break;
	}
	return true;
}

static bool list_broken_levels(const struct fuzz_module *alone, const struct program *program,
			       number_list *levels)
{
	for (uint64_t level = 0; level <= alone->top_level; level++) {
		bool broke = true;

		if (level != alone->level &&
		    !try_to_break(alone->worker, program, level, 0, &broke))
			return false;
		if (broke)
			*LIST_ADD(*levels) = level;
	}
	return true;
}

bool add_compiler_crash(const struct fuzz_module *alone, bool *repeats)
{
	struct compile_worker *worker = alone->worker;
	struct program program = *alone->programs;
	struct wrong_value broken = {true};
	struct fuzz_finding finding;

	/* A compiler that is only slow must not pass for one that hangs in a new way. */
	if (!try_to_break(worker, &program, alone->level, 0, repeats) ||
	    (*repeats && !program_reduce(&program, &broken, judge_breaks, (void *)alone)) ||
	    (*repeats &&
	     !try_to_break(worker, &program, alone->level,
			   family_find(&program, NULL) ? 0 : COMPILE_NO_LIMIT, repeats)))
		return false;
	if (!*repeats)
		return true;
	schema_init(&fuzz_finding_schema, &finding);
	finding.program = alone->first;
	finding.symptom = worker->sandbox.failure;
	describe(&finding, &program, NULL);

	const bool ok = list_broken_levels(alone, &program, &finding.levels);

	if (ok)
		file(alone, &finding);
	schema_clear(&fuzz_finding_schema, &finding);
	return ok;
}
