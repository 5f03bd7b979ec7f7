#include "record/probes.h"

#include <inttypes.h>
#include <string.h>

const char *const compiler_names[] = {"jit", "ptxas", unknown_name};
static const char *const build_outcome_names[] = {"not-run",  "right",	 "wrong",
						  "unsteady", "spilled", "refused",
						  "stopped",  "crashed", unknown_name};
const char *const probe_outcome_names[] = {"incomplete",   "right",
					   "fusion",	   "rounding",
					   "sum-order",	   "order-dependent",
					   "not-replayed", "unreproduced",
					   "compiler",	   "wrong-everywhere",
					   "unsteady",	   "levels-differ",
					   "miscompiled",  "undefined-behaviour",
					   "cards-differ", "spilled",
					   "refused",	   "stopped",
					   "crashed",	   "card",
					   unknown_name};

SCHEMA(probe_mismatch,
	FIELD(probe_mismatch, buffer, TEXT),
	FIELD(probe_mismatch, in_guard, BOOL),
	FIELD(probe_mismatch, before_start, BOOL),
	FIELD(probe_mismatch, offset, HEX),
	FIELD(probe_mismatch, expected, WORD),
	FIELD(probe_mismatch, actual, WORD),
	FIELD(probe_mismatch, run, COUNT),
	FIELD(probe_mismatch, type, TEXT),
	FIELD(probe_mismatch, element, READING),
	FIELD(probe_mismatch, expected_value, TEXT),
	FIELD(probe_mismatch, actual_value, TEXT),
	FIELD(probe_mismatch, any_place, BOOL),
	FIELD_OF(probe_mismatch, store, POINTER, code_location));

SCHEMA(probe_build,
	FIELD_NAMED(probe_build, compiler, compiler),
	FIELD(probe_build, target, TEXT),
	FIELD(probe_build, level, COUNT),
	FIELD(probe_build, unfused, BOOL),
	FIELD(probe_build, exact_sums, BOOL),
	FIELD(probe_build, hot, BOOL),
	FIELD_NAMED(probe_build, outcome, build_outcome),
	FIELD(probe_build, compiling, BOOL),
	FIELD(probe_build, compiled, ANSWER),
	FIELD_VALUES(probe_build, log, TEXT),
	FIELD(probe_build, registers, READING),
	FIELD(probe_build, code_hash, TEXT),
	FIELD(probe_build, finished, BOOL),
	FIELD(probe_build, runs, COUNT),
	FIELD(probe_build, wrong_runs, COUNT),
	FIELD(probe_build, odd_runs, COUNT),
	FIELD(probe_build, spilled_runs, COUNT),
	FIELD(probe_build, unexpected_runs, COUNT),
	FIELD(probe_build, misread_runs, COUNT),
	FIELD(probe_build, largest_difference, REAL),
	FIELD(probe_build, words_checked, COUNT),
	FIELD(probe_build, wrong_words, COUNT),
	FIELD(probe_build, output_hash, TEXT),
	FIELD(probe_build, wrong_when_moved, ANSWER),
	FIELD_OF(probe_build, mismatch, POINTER, probe_mismatch),
	FIELD(probe_build, cpu_runs, COUNT),
	FIELD(probe_build, cpu_wrong_runs, COUNT),
	FIELD(probe_build, cpu_wrong_when_moved, ANSWER),
	FIELD_OF(probe_build, cpu_mismatch, POINTER, probe_mismatch),
	FIELD(probe_build, as_in_program, BOOL),
	FIELD(probe_build, commonest_runs, COUNT),
	FIELD(probe_build, reordered_runs, COUNT),
	FIELD(probe_build, beyond_rounding, BOOL),
	FIELD(probe_build, same_when_moved, ANSWER));

static SCHEMA(ptx_freedoms,
	FIELD(ptx_freedoms, fusion, BOOL),
	FIELD(ptx_freedoms, approximations, BOOL),
	FIELD(ptx_freedoms, float_sums, BOOL),
	FIELD(ptx_freedoms, exchanged_sums, BOOL),
	FIELD(ptx_freedoms, open_order, BOOL));

SCHEMA(replayed_launch,
	FIELD(replayed_launch, number, COUNT),
	FIELD(replayed_launch, repetition, COUNT),
	FIELD(replayed_launch, input_hash, TEXT),
	FIELD(replayed_launch, doubt, TEXT),
	FIELD(replayed_launch, has_ptx, BOOL),
	FIELD_OF(replayed_launch, freedoms, OBJECT, ptx_freedoms),
	FIELD(replayed_launch, fusion_beyond_rounding, ANSWER),
	FIELD_OF(replayed_launch, cpu, POINTER, cpu_run),
	FIELD(replayed_launch, seconds, REAL),
	FIELD(replayed_launch, finished, BOOL),
	FIELD(replayed_launch, refusal, TEXT),
	FIELD(replayed_launch, not_compared, TEXT),
	FIELD(replayed_launch, stop, TEXT),
	FIELD(replayed_launch, runs_before_stop, READING),
	FIELD_NAMED(replayed_launch, finding, probe_outcome),
	FIELD_LIST(replayed_launch, builds, probe_build));

SCHEMA(replayed_program,
	FIELD_VALUES(replayed_program, words, TEXT),
	FIELD(replayed_program, exit_status, READING),
	FIELD(replayed_program, signal, READING),
	FIELD_VALUES(replayed_program, faults, TEXT),
	FIELD(replayed_program, graph_launches, COUNT),
	FIELD(replayed_program, unlisted_kernels, COUNT),
	FIELD(replayed_program, lost_processes, COUNT),
	FIELD(replayed_program, unselected_kernels, COUNT));

SCHEMA(probe,
	FIELD(probe, name, TEXT),
	FIELD(probe, file, TEXT),
	FIELD(probe, input_hash, TEXT),
	FIELD(probe, has_expected, BOOL),
	FIELD(probe, has_tolerance, BOOL),
	FIELD(probe, tolerance, TEXT),
	FIELD_OF(probe, freedoms, OBJECT, ptx_freedoms),
	FIELD(probe, fusion_beyond_rounding, ANSWER),
	FIELD_OF(probe, cpu, POINTER, cpu_run),
	FIELD(probe, writes_addresses, BOOL),
	FIELD(probe, sum_slack, REAL),
	FIELD(probe, wrote_only_zeros, BOOL),
	FIELD_VALUES(probe, unset_constants, TEXT),
	FIELD_VALUES(probe, unset_globals, TEXT),
	FIELD(probe, readable_name, TEXT),
	FIELD(probe, number, READING),
	FIELD(probe, launched, READING),
	FIELD(probe, toolkit, TEXT),
	FIELD(probe, omission, TEXT),
	FIELD(probe, omission_words, TEXT),
	FIELD_LIST(probe, launches, replayed_launch),
	FIELD_NAMED(probe, finding, probe_outcome),
	FIELD(probe, detail, TEXT),
	FIELD_NAMED(probe, culprit, culprit),
	FIELD(probe, certain, BOOL),
	FIELD(probe, defect, TEXT),
	FIELD_OF(probe, location, POINTER, code_location),
	FIELD(probe, family, TEXT),
	FIELD(probe, workaround, TEXT),
	FIELD(probe, safe_level, READING),
	FIELD_LIST(probe, builds, probe_build));

SCHEMA(card_check,
	FIELD_NAMED(card_check, verdict, verdict),
	FIELD_NAMED(card_check, code, code),
	FIELD(card_check, reason, TEXT),
	FIELD(card_check, complete, BOOL));

SCHEMA(probes,
	FIELD(probes, ptxas, TEXT),
	FIELD(probes, ptxas_version, TEXT),
	FIELD_LIST(probes, kernels, probe),
	FIELD_OF(probes, card_check, POINTER, card_check),
	FIELD_OF(probes, program, POINTER, replayed_program));

const struct probe *probes_find(const struct probes *probes, const char *name)
{
	if (!probes)
		return NULL;
	LIST_EACH(const struct probe, probe, probes->kernels)
		if (text_equal(probe->name, name))
			return probe;
	return NULL;
}

struct probe *probes_user_kernel(const struct probes *probes)
{
	struct probe *first = probes ? probes->kernels.items : NULL;

	return first && first->file ? first : NULL;
}

const struct probe_build *probe_find_build(const struct probe *probe,
					   const struct probe_build *like)
{
	if (!probe)
		return NULL;
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->compiler == like->compiler && text_equal(build->target, like->target) &&
		    build->level == like->level && build->unfused == like->unfused &&
		    build->hot == like->hot)
			return build;
	return NULL;
}

const struct probe_build *probe_hot_build(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->hot)
			return build;
	return NULL;
}

double probe_largest_difference(const struct probe *probe)
{
	double largest = NAN;

	LIST_EACH(const struct probe_build, build, probe->builds)
		if (!build->unfused)
			largest = fmax(largest, build->largest_difference);
	return largest;
}

uint64_t probe_misread_runs(const struct probe *probe)
{
	uint64_t runs = 0;

	LIST_EACH(const struct probe_build, build, probe->builds)
		runs += build->misread_runs;
	return runs;
}

bool build_contradicts_cpu(const struct probe_build *build)
{
	return build->cpu_runs > 0 && build->cpu_wrong_runs == build->cpu_runs;
}

bool outcome_is_benign(enum probe_outcome outcome)
{
	return outcome >= PROBE_RIGHT && outcome <= PROBE_ORDER_DEPENDENT;
}

const char *probe_build_variant(const struct probe_build *build)
{
	if (build->hot)
		return " hot";
	if (build->exact_sums)
		return " exact sums";
	return build->unfused ? " unfused" : "";
}

char *probe_build_name(const struct probe_build *build)
{
	if (build->as_in_program)
		return text_format("the program's code%s", build->hot ? " under load" : "");
	return text_format("%s %s -O%" PRIu64 "%s", compiler_names[build->compiler],
			   text_or(build->target, "?"), build->level, probe_build_variant(build));
}

const char *probe_build_complaint(const struct probe_build *build)
{
	const text_list *log = &build->log;

	LIST_EACH(char *const, line, *log)
		if (strstr(*line, "error ") || strstr(*line, "fatal "))
			return *line;
	return log->count > 0 ? log->items[log->count - 1] : "the compiler did not say why";
}

struct probe_title probe_title(const struct probe *probe)
{
	const char *name = text_or(probe->readable_name, text_or(probe->name, "?"));
	struct probe_title title;
	const int most = (int)(sizeof(title.text) - sizeof("..."));

	text_fit(title.text, sizeof(title.text), "%.*s%s", most, name,
		 strlen(name) > (size_t)most ? "..." : "");
	return title;
}

double captured_seconds(const struct probe *probe)
{
	double seconds = 0;

	LIST_EACH(const struct replayed_launch, launch, probe->launches)
		seconds += isnan(launch->seconds) ? 0 : launch->seconds;
	return seconds;
}

bool probe_has_gap(const struct probe *probe)
{
	LIST_EACH(const struct replayed_launch, launch, probe->launches)
		if (launch->not_compared || launch->stop ||
		    (launch->cpu && launch->cpu->blocks_run == 0))
			return true;
	return false;
}
