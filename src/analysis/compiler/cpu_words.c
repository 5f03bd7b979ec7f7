#include "analysis/compiler/cpu_words.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/compiler/evidence.h"
#include "base/units.h"

static void append_index(char **text, const char *noun, const uint64_t *index, uint64_t count)
{
	if (count == 3 && (index[1] || index[2]))
		text_append(text, "%s (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", noun, index[0],
			    index[1], index[2]);
	else if (count > 0)
		text_append(text, "%s %" PRIu64, noun, index[0]);
}

static void append_location(char **text, const struct code_location *location)
{
	char *place = location_text(location);

	text_append(text, "%s", place);
	append_index(text, ", in thread", location->thread.items, location->thread.count);
	append_index(text, " of block", location->block.items, location->block.count);
	free(place);
}

char *defect_words(const struct cpu_run *cpu)
{
	char *text = text_format("undefined behaviour (%s)", cpu->defect);

	if (cpu->location) {
		text_append(&text, " at ");
		append_location(&text, cpu->location);
	}
	text_append(&text, ": %s", text_or(cpu->description, ""));
	return text;
}

static void append_miscompile(char **text, const struct probe *probe,
			      const struct probe_build *wrong)
{
	text_append(text, "%scompiled wrongly by ", probe->certain ? "" : "probably ");
	if (probe->culprit == CULPRIT_DRIVER)
		text_append(text, "the driver");
	else if (wrong->as_in_program)
		text_append(text, "the toolkit (%s) that built the program",
			    text_or(probe->toolkit, "of unknown version"));
	else
		text_append(text, "ptxas");
	if (probe->location) {
		text_append(text, ", at ");
		append_location(text, probe->location);
	}
	if (probe->family)
		text_append(text, ", as in the known miscompile %s", probe->family);
}

/* Says which builds disagree with the CPU. */
static void append_builds(char **text, const struct cpu_evidence *evidence,
			  const struct probe_build *wrong)
{
	const struct probe_build *own = evidence->builds->items;
	char *name = probe_build_name(wrong);

	if (all_builds_contradict_cpu(evidence))
		text_append(text, "every build that ran disagrees with the CPU");
	else
		text_append(text, "%s%s disagreed with the CPU in %" PRIu64 " of %" PRIu64 " runs",
			    name,
			    own->as_in_program && own->cpu_wrong_runs == 0
				    ? ", which the program does not use,"
				    : "",
			    wrong->cpu_wrong_runs, wrong->cpu_runs);
	free(name);
}

static const char *causes_of_unsteady(const struct cpu_evidence *evidence)
{
	if (disagreement_depends_on_address(evidence))
		return "the result changed with the buffers at other addresses, so bad memory is a "
		       "suspect";
	return only_optimised_builds_disagreed(evidence)
		       ? "only optimised builds went wrong, so the compiler is a suspect, as is "
			 "the card"
		       : "the card is a suspect, as is a race that the CPU missed";
}

char *cpu_finding_words(const struct probe *probe, const struct cpu_evidence *evidence)
{
	const struct probe_build *wrong = build_against_cpu(evidence);
	char *text = NULL;

	if (probe->finding == PROBE_UNDEFINED)
		return defect_words(evidence->cpu);
	if (!wrong || probe->finding == PROBE_CARD)
		return NULL;
	if (probe->finding == PROBE_MISCOMPILED) {
		append_miscompile(&text, probe, wrong);
		text_append(&text, ": ");
	}
	append_builds(&text, evidence, wrong);
	text_append(&text, "; the CPU found no undefined behaviour%s",
		    cpu_ran_whole_grid(evidence->cpu) ? "" : " in the blocks that it ran");
	if (probe->finding == PROBE_UNSTEADY)
		text_append(&text, "; %s", causes_of_unsteady(evidence));
	else if (probe->finding == PROBE_WRONG_EVERYWHERE && !cpu_ran_whole_grid(evidence->cpu))
		text_append(&text, ", but a race with the other blocks could do this");
	return text;
}

static void append_values(char **text, const struct cpu_run *cpu)
{
	if (cpu_comparable_values(cpu) == 0) {
		text_append(text, ", but could compare no output");
		return;
	}
	text_append(text, ", and compared %s value%s exactly", count_label(cpu->exact).text,
		    plural(cpu->exact));
	if (cpu->inexact > 0)
		text_append(text, " and %s within rounding", count_label(cpu->inexact).text);
	if (cpu->unspecified > 0)
		text_append(text, ", but not the %s that PTX leaves unspecified",
			    count_label(cpu->unspecified).text);
}

char *cpu_coverage_words(const struct cpu_run *cpu)
{
	if (cpu->blocks_run == 0)
		return text_format("the CPU could not run it, so only builds were compared: %s",
				   text_or(cpu->limit, "no reason was recorded"));

	char *text =
		text_format("the CPU ran %s of %s block%s with no undefined behaviour",
			    count_label(cpu->blocks_run).text,
			    count_label(cpu->blocks_in_grid).text, plural(cpu->blocks_in_grid));

	if (!cpu_ran_whole_grid(cpu))
		text_append(&text, " (races with the other blocks were not looked for)");
	append_values(&text, cpu);
	return text;
}

void append_cpu_coverage(char **text, const struct cpu_run *cpu)
{
	char *words = cpu ? cpu_coverage_words(cpu) : NULL;

	if (words)
		text_append(text, "; %s", words);
	free(words);
}

static char *workaround_by_jit(const struct record *record, const struct probe *probe,
			       uint64_t level)
{
	const char *driver = text_or(record->driver.version, "in use");

	if (level == DEFAULT_JIT_LEVEL && probe->culprit == CULPRIT_DRIVER)
		return text_format("leave optimisation at its default (tried with driver %s)",
				   driver);
	if (level == DEFAULT_JIT_LEVEL)
		return text_format("let the driver compile the PTX, as with nvcc -code=compute_XX "
				   "or CUDA_FORCE_PTX_JIT=1 (tried with driver %s)",
				   driver);
	return text_format("compile with nvcc -Xptxas -O%" PRIu64 ", or load PTX with "
			   "CU_JIT_OPTIMIZATION_LEVEL set to %" PRIu64
			   " (tried with the compiler of driver %s%s)",
			   level, level, driver,
			   probe->culprit == CULPRIT_TOOLKIT ? "; --ptxas tries the toolkit's"
							     : "");
}

char *cpu_workaround(const struct record *record, const struct gpu_record *gpu,
		     const struct probe *probe, const struct cpu_evidence *evidence)
{
	const uint64_t by_ptxas = safest_agreeing_level(evidence, COMPILER_PTXAS);
	const uint64_t by_jit = safest_agreeing_level(evidence, COMPILER_JIT);
	const struct probe_build *own = evidence->builds->items;

	if (probe->finding != PROBE_MISCOMPILED)
		return NULL;
	if (own->as_in_program && own->cpu_wrong_runs == 0)
		return text_copy("keep building the program as now, since its own code was right");
	if (by_ptxas != UNKNOWN)
		return text_format(
			"compile to machine code with nvcc -arch=native -Xptxas -O%" PRIu64
			" (tried with ptxas %s)",
			by_ptxas, text_or(gpu->probes->ptxas_version, "of unknown version"));
	return by_jit == UNKNOWN ? NULL : workaround_by_jit(record, probe, by_jit);
}

static void add_statement(text_list *lines, const char *lead, const struct code_location *location)
{
	char *text = NULL;

	if (!location)
		return;
	append_location(&text, location);
	texts_add(lines, "%s %s: %s", lead, text, text_or(location->statement, ""));
	free(text);
}

static void add_disagreement(const struct probe *probe, const struct probe_build *wrong,
			     text_list *lines)
{
	char *text = probe_build_name(wrong);

	text_append(&text, ", ");
	append_mismatch(&text, wrong->cpu_mismatch, "and on the CPU");
	texts_add(lines, "In %s as %s.", probe_title(probe).text, text);
	if (wrong->cpu_mismatch->any_place)
		texts_add(lines, "The order in that buffer may vary, but on the CPU no thread "
				 "stores that word anywhere in it.");
	add_statement(lines, "That value is stored at", wrong->cpu_mismatch->store);
	free(text);
}

bool add_cpu_evidence(const struct probe *probe, const struct cpu_evidence *evidence,
		      text_list *lines)
{
	const struct probe_build *wrong = build_against_cpu(evidence);

	if (probe->finding == PROBE_UNDEFINED) {
		add_statement(lines, "The faulty instruction is at", evidence->cpu->location);
		add_statement(lines, "The other instruction involved is at",
			      evidence->cpu->other_location);
		return true;
	}
	if (!wrong || !wrong->cpu_mismatch)
		return false;
	add_disagreement(probe, wrong, lines);
	if (probe->finding == PROBE_MISCOMPILED)
		LIST_EACH(const struct code_location, location, evidence->cpu->miscompiled)
			add_statement(lines, "The miscompile involves", location);
	return true;
}

bool add_cpu_advice(const struct probe *probe, text_list *advice)
{
	if (probe->finding == PROBE_UNDEFINED) {
		texts_add(advice, "%s, and run this again: only a kernel's first defect is named.",
			  probe->certain ? "Correct that line"
					 : "If its inputs were right, correct that line");
	} else if (probe->finding == PROBE_MISCOMPILED) {
		if (probe->workaround)
			texts_add(advice, "To get around it, %s.", probe->workaround);
		/* Nothing chooses the multiprocessors that a user's kernel runs on. */
		if (!probe->certain)
			texts_add(advice, "Run this on another card of the model. If it is right "
					  "there, this card has a fault that our tests miss.");
		texts_add(
			advice,
			"%sTry another %s, and report this to NVIDIA with this record and the PTX.",
			probe->workaround ? "" : "No optimisation level that was tried avoids it. ",
			culprit_names[probe->culprit]);
	} else {
		return false;
	}
	if (probe->location && !probe->location->file)
		texts_add(advice,
			  "The code names no source line for it. nvcc adds them with -lineinfo.");
	return true;
}
