#include "analysis/compiler/replay_words.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/compiler/cpu_words.h"
#include "analysis/compiler/evidence.h"
#include "analysis/compiler/replay_outcome.h"

enum { MOST_NAMED = 3 };

static char *levels_detail(const struct probe *probe, const struct replayed_launch *launch)
{
	const struct probe_build *wrong = launch_wrong_build(launch);
	char *text = NULL;

	if (!wrong->as_in_program) {
		char *name = probe_build_name(wrong);

		text_append(&text, "its PTX as %s, which the program does not use,", name);
		free(name);
	} else if (wrong->compiler == COMPILER_PTXAS) {
		text_append(&text, "the machine code that came with the program, from toolkit %s,",
			    text_or(probe->toolkit, "unknown"));
	} else {
		text_append(&text, "the machine code that the driver made for the program");
	}
	text_append(&text, " disagrees with the unoptimised build of its PTX, and not by float "
			   "fusion: the compiler, or undefined behaviour in the kernel");
	append_cpu_coverage(&text, launch->cpu);
	return text;
}

static char *unsteady_detail(const struct replayed_launch *launch)
{
	const struct probe_build *own = launch->builds.items;
	const struct probe_build *last = &own[launch->builds.count - 1];

	if (last->hot && last->wrong_runs > 0)
		return text_format("right while the card was cool, but wrong in %" PRIu64
				   " of %" PRIu64
				   " runs under load: a marginal card, or a rare race",
				   last->wrong_runs, last->runs);
	if (own->odd_runs == 0)
		return text_copy("a build of its PTX gave other results when it ran again: a race, "
				 "or a fault of the card");
	return text_format("%" PRIu64 " of %" PRIu64
			   " runs differed from the usual result: a race, or a fault of the card",
			   own->runs - own->commonest_runs, own->runs);
}

static char *why_not_replayed(const struct probe *probe, const struct replayed_launch *launch)
{
	if (!launch)
		return text_format("not captured, since %s",
				   text_or(probe->omission_words, "no launch of it was saved"));
	if (launch->refusal && launch->cpu && launch->cpu->limit)
		return text_format("%s; on the CPU, %s", launch->refusal, launch->cpu->limit);
	if (launch->stop || launch->refusal)
		return text_copy(text_or(launch->stop, launch->refusal));
	return text_format("its replays differ from the program's result, but %s",
			   text_or(launch->doubt, "the capture may be incomplete"));
}

static char *harmless_detail(const struct replayed_launch *launch, const char *words)
{
	const char *gap = text_or(launch->stop, launch->not_compared);
	char *text = text_copy(words);

	if (gap)
		text_append(&text, "; not every build of its PTX was compared, since %s", gap);
	else if (launch->has_ptx && launch_outcome(launch) == PROBE_RIGHT)
		text_append(&text, ", also at each optimisation level that was tried");
	append_cpu_coverage(&text, launch->cpu);
	return text;
}

static bool stores_padding(const struct probe *probe)
{
	LIST_EACH(const struct replayed_launch, launch, probe->launches)
		if (cpu_saw_padding(launch->cpu))
			return true;
	return false;
}

static const char *order_words(const struct replayed_launch *launch)
{
	const struct probe_build *own = launch->builds.items;

	if (!launch->has_ptx && has_usual_result(own->commonest_runs, own->runs))
		return "a few runs leave its words in other places, as atomics can by design; a "
		       "race is not ruled out, and the compiler was not tested";
	if (!launch->has_ptx)
		return "it differs on most runs, as atomics can by design; a race is not ruled "
		       "out, and the compiler was not tested";
	return cpu_ran_whole_grid(launch->cpu)
		       ? "its results vary, as its atomics or clocks allow"
		       : "its results vary, as its atomics or clocks allow; a race is not ruled "
			 "out, and the compiler was not tested";
}

char *captured_detail(const struct probe *probe)
{
	const struct replayed_launch *launch = deciding_launch(probe);

	switch (captured_outcome(probe)) {
	case PROBE_RIGHT:
		return harmless_detail(
			launch,
			stores_padding(probe)
				? "the same results in every run, but for the padding of structs, "
				  "so the program's own result cannot be checked in full"
				: "the same results as the program in every run");
	case PROBE_FUSION:
		return harmless_detail(launch,
				       "builds differ only by float fusion, which is legal");
	case PROBE_ROUNDING:
		return harmless_detail(launch, "builds differ only in the rounding of approximate "
					       "instructions, which is legal");
	case PROBE_SUM_ORDER:
		return harmless_detail(launch, "replays differ only by the order of float sums, "
					       "so the program's own result cannot be checked");
	case PROBE_ORDER_DEPENDENT:
		return harmless_detail(launch, order_words(launch));
	case PROBE_NOT_REPLAYED:
		return why_not_replayed(probe, launch);
	case PROBE_UNREPRODUCED:
		return text_copy(
			"its replays agree with each other, but not with the program: "
			"either the capture is incomplete, or the program met a rare error");
	case PROBE_STOPPED:
		return text_format("it had run before, and then %s: a race, or a rare fault of the "
				   "card",
				   launch->stop);
	case PROBE_LEVELS_DIFFER:
		return levels_detail(probe, launch);
	case PROBE_UNSTEADY:
		return unsteady_detail(launch);
	default:
		return text_copy("the run ended first");
	}
}

void add_captured_mismatch(const struct probe *probe, text_list *evidence)
{
	const struct replayed_launch *launch = deciding_launch(probe);

	if (!launch)
		return;
	LIST_EACH(const struct probe_build, build, launch->builds) {
		if (!build->mismatch || build->unfused)
			continue;

		char *name = probe_build_name(build);
		char *place = NULL;

		append_place(&place, build->mismatch);
		texts_add(evidence,
			  "In launch %" PRIu64 " of %s, the word at %s was 0x%016" PRIx64
			  " in the first run of the program's code, and 0x%016" PRIx64
			  " in run %" PRIu64 " of %s.",
			  launch->repetition, probe_title(probe).text, place,
			  build->mismatch->expected, build->mismatch->actual,
			  build->mismatch->run + 1, name);
		free(place);
		free(name);
		return;
	}
}

static uint64_t count_with(const struct probes *probes, enum probe_outcome outcome)
{
	uint64_t count = 0;

	LIST_EACH(const struct probe, probe, probes->kernels)
		count += probe->finding == outcome;
	return count;
}

static uint64_t count_padded(const struct probes *probes)
{
	uint64_t count = 0;

	LIST_EACH(const struct probe, probe, probes->kernels)
		count += outcome_rank(probe->finding) <= outcome_rank(PROBE_ROUNDING) &&
			 stores_padding(probe);
	return count;
}

static uint64_t count_rebuilt(const struct probes *probes)
{
	uint64_t count = 0;

	LIST_EACH(const struct probe, probe, probes->kernels) {
		const struct replayed_launch *launch = deciding_launch(probe);

		count += outcome_is_benign(probe->finding) &&
			 probe->finding != PROBE_ORDER_DEPENDENT && launch && launch->has_ptx &&
			 !launch->not_compared && !launch->stop;
	}
	return count;
}

static void append_cpu_totals(char **text, const struct probes *probes)
{
	struct cpu_run all = {0};
	uint64_t kernels = 0;

	LIST_EACH(const struct probe, probe, probes->kernels) {
		const uint64_t before = all.blocks_run;

		LIST_EACH(const struct replayed_launch, launch, probe->launches) {
			const struct cpu_run *cpu = launch->cpu;

			if (!cpu || cpu->blocks_run == 0)
				continue;
			all.blocks_run += cpu->blocks_run;
			all.blocks_in_grid += cpu->blocks_in_grid;
			all.exact += cpu->exact;
			all.inexact += cpu->inexact;
			all.unspecified += cpu->unspecified;
		}
		kernels += all.blocks_run > before;
	}
	if (kernels == 0) {
		text_append(text, "; the CPU ran none, so undefined behaviour was not looked for");
		return;
	}

	char *words = cpu_coverage_words(&all);

	text_append(text, "; of %" PRIu64 " kernel%s, %s", kernels, plural(kernels), words);
	free(words);
}

char *captured_pass_reason(const struct probes *probes)
{
	const uint64_t all = probes->kernels.count + probes->program->unlisted_kernels;
	const uint64_t padded = count_padded(probes);
	const uint64_t exact = count_with(probes, PROBE_RIGHT) + count_with(probes, PROBE_FUSION) +
			       count_with(probes, PROBE_ROUNDING) - padded;
	const uint64_t sums = count_with(probes, PROBE_SUM_ORDER);
	const uint64_t varying = count_with(probes, PROBE_ORDER_DEPENDENT);
	char *text = text_format("%" PRIu64 " of %" PRIu64
				 " kernel%s gave the same results as the program in every replay",
				 exact, all, plural(all));

	if (padded > 0)
		text_append(&text, ", %" PRIu64 " agreed between replays apart from padding",
			    padded);
	if (sums > 0)
		text_append(&text, ", %" PRIu64 " differed by the order of float sums", sums);
	if (varying > 0)
		text_append(&text,
			    ", %" PRIu64 " varied between runs or builds (a race is not ruled out)",
			    varying);
	text_append(&text, "; %" PRIu64 " could be compared with other builds of their PTX",
		    count_rebuilt(probes));
	append_cpu_totals(&text, probes);
	return text;
}

static void append_gap(char **text, uint64_t count, const char *noun, const char *rest)
{
	if (count > 0)
		text_append_item(text, ", ", "%" PRIu64 " %s%s %s", count, noun, plural(count),
				 rest);
}

char *captured_gaps(const struct probes *probes)
{
	const struct replayed_program *program = probes->program;
	char *text = NULL;
	char *names = NULL;
	uint64_t count = 0;

	LIST_EACH(const struct probe, probe, probes->kernels)
		if (probe->finding == PROBE_NOT_REPLAYED && ++count <= MOST_NAMED)
			text_append(&names, "%s%s", names ? "; " : "not replayed (",
				    probe_title(probe).text);
	text_append(&names, "%s)", count > MOST_NAMED ? "; ..." : "");
	append_gap(&text, count, "kernel", names);
	append_gap(&text, program->unlisted_kernels, "kernel", "beyond the capture's size");
	append_gap(&text, program->unselected_kernels, "kernel", "that --kernel leaves out");
	append_gap(&text, program->graph_launches, "run", "of CUDA graphs");
	if (program->lost_processes > 0 ||
	    (program->exit_status == UNKNOWN && program->signal == UNKNOWN))
		text_append_item(&text, ", ",
				 "later launches of processes that could not be followed");
	free(names);
	return text;
}
