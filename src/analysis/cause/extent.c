/*
 * Words how far a fault spreads. A place is an address that was wrong, however often, and a sweep
 * is one kernel's run over memory. The survey is a scan of all memory after the failure.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/cause/explain.h"
#include "analysis/cause/traits.h"
#include "base/units.h"

/* Wrong answers of the arithmetic and datapath tests, and of products, have no address. */
static uint64_t words_in_memory(const struct gpu_record *gpu)
{
	const struct result *products = result_find(&gpu->results, GEMM_ROW);
	const uint64_t answers = (products ? products->bad_words : 0) +
				 (gpu->arithmetic ? gpu->arithmetic->wrong_words : 0) +
				 (gpu->datapath ? gpu->datapath->wrong_words : 0);

	return gpu->faults.bad_words - smaller(answers, gpu->faults.bad_words);
}

char *count_of_faults(const struct gpu_record *gpu)
{
	const struct fault_extent *extent = &gpu->extent;
	const uint64_t words = gpu->faults.bad_words;

	if (extent->is_exact && extent->places < words && words == words_in_memory(gpu))
		return text_format("%" PRIu64 " address%s, wrong %" PRIu64 " times", extent->places,
				   plural_es(extent->places), words);
	return text_format("%" PRIu64 " wrong word%s", words, plural(words));
}

static void explain_count(const struct gpu_record *gpu, text_list *evidence)
{
	const struct fault_extent *extent = &gpu->extent;
	const uint64_t words = words_in_memory(gpu);

	if (words == 1)
		texts_add(evidence, "1 address was wrong, once.");
	else if (extent->places == 1 && extent->is_exact)
		texts_add(evidence, "1 address was wrong, %" PRIu64 " times.", words);
	else
		texts_add(evidence,
			  "%s%" PRIu64 " address%s wrong, %" PRIu64 " times in all, in %" PRIu64
			  " sweep%s.",
			  extent->is_exact ? "" : "At least ", extent->places,
			  extent->places == 1 ? " was" : "es were", words, extent->sweeps,
			  plural(extent->sweeps));
}

/* The largest of 32, 16 and 8 that divides every distance between the bits, or 0. */
static uint64_t period_of(uint64_t bits)
{
	const uint64_t from_first = bits >> __builtin_ctzll(bits);

	for (uint64_t period = 32; period >= 8 && count_bits(bits) > 1; period /= 2)
		if (!(from_first & ~(UINT64_MAX / ((UINT64_C(1) << period) - 1))))
			return period;
	return 0;
}

static void explain_bits(const struct faults *faults, uint64_t words, text_list *evidence)
{
	uint64_t bits = 0;
	double flips = 0;
	char *text = NULL;

	LIST_EACH(const struct bin, bin, faults->by_bit) {
		bits |= UINT64_C(1) << bin->index % WORD_BITS;
		flips += (double)bin->count;
	}
	if (bits == 0)
		return;
	if (are_few_bits(bits))
		text_append(&text, "Only %s went wrong", bits_label(bits).text);
	else
		text_append(&text, "%" PRIu64 " of the 64 bits went wrong", count_bits(bits));
	if (period_of(bits))
		text_append(&text, ", a multiple of %" PRIu64 " apart", period_of(bits));
	if (count_bits(bits) > 1 && words > 1)
		text_append(&text, "; on average %.1f in a word", flips / (double)words);
	texts_add(evidence, "%s.", text);
	free(text);
}

static void explain_layout(const struct fault_extent *extent, text_list *evidence)
{
	char *which =
		extent->is_exact
			? text_format("Of those %" PRIu64 " addresses", extent->listed)
			: text_format("Of %" PRIu64 " addresses that were listed", extent->listed);

	if (extent->listed > 1 && extent->sweeps > 1)
		texts_add(evidence, "%s, %" PRIu64 " failed more than once.", which,
			  extent->repeated);
	free(which);
	if (extent->listed < 2 || extent->runs == 0)
		return;

	char *text = text_format("%s from 0x%" PRIx64 " to 0x%" PRIx64,
				 extent->is_exact ? "They lie" : "Those listed lie",
				 extent->lowest_offset, extent->highest_offset);

	if (extent->longest_run_bytes == WORD_BYTES)
		text_append(&text, ", and no two are adjacent");
	else
		text_append(&text,
			    ", in %" PRIu64 " run%s of up to %" PRIu64 " bytes; %" PRIu64
			    " of their %" PRIu64 " sectors of 32 bytes had every word wrong",
			    extent->runs, plural(extent->runs), extent->longest_run_bytes,
			    extent->whole_sectors, extent->sectors);
	texts_add(evidence, "%s.", text);
	free(text);
}

static const struct survey *latest_survey(const investigation_list *investigations)
{
	const struct survey *latest = NULL;

	LIST_EACH(const struct investigation, observed, *investigations)
		if (observed->survey.words.wrong > 0)
			latest = &observed->survey;
	return latest;
}

static void explain_survey(const struct survey *survey, text_list *evidence)
{
	texts_add(evidence,
		  "A scan of all memory with two patterns, twice each, found %.3g%% of the words "
		  "wrong: "
		  "%s%" PRIu64 " addresses, in %" PRIu64 " of %" PRIu64
		  " equal parts of the memory.",
		  100 * (double)survey->words.wrong / (double)survey->words.tried,
		  survey->extent.is_exact ? "" : "at least ", survey->extent.places,
		  survey->parts.wrong, survey->parts.tried);
	explain_layout(&survey->extent, evidence);
}

static void explain_onset(const struct gpu_record *gpu, text_list *evidence)
{
	const struct onset *onset = &gpu->onset;
	const uint64_t pass = gpu->faults.first.count > 0 ? gpu->faults.first.items[0].pass : 0;

	if (isnan(onset->load_seconds))
		return;

	char *text = text_format("The first error came in pass %" PRIu64 ", after %s of load", pass,
				 time_label(onset->load_seconds).text);

	if (!isnan(onset->core_celsius))
		text_append(&text, ", at %.0f C", onset->core_celsius);
	if (!isnan(onset->memory_celsius))
		text_append(&text, " with the memory at %.0f C", onset->memory_celsius);
	if (onset->core_celsius > gpu->health.idle.core_celsius)
		text_append(&text, "; the run began at %.0f C", gpu->health.idle.core_celsius);
	texts_add(evidence, "%s.", text);
	free(text);
}

void explain_extent(const struct gpu_record *gpu, text_list *evidence)
{
	const struct survey *survey = latest_survey(&gpu->inquiries);

	if (gpu->extent.places > 0)
		explain_count(gpu, evidence);
	if (survey)
		explain_survey(survey, evidence);
	else
		explain_layout(&gpu->extent, evidence);
	explain_bits(&gpu->faults, words_in_memory(gpu), evidence);
	explain_onset(gpu, evidence);
}
