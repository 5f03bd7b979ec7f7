/* Remarks on what a command left untested, if it is not a test of the whole card. */
#include "analysis/compiler/controls.h"
#include "analysis/verdict.h"

static const char *left_out_of(const struct gpu_record *gpu)
{
	if (gpu->probes || gpu->fuzz)
		return card_status_of(gpu) == CARD_CLEARED
			       ? "the card's memory and arithmetic had only a short check"
			       : "the card's memory and arithmetic were not tested";
	if (gpu->repro)
		return "the other memory and the arithmetic were not tested";
	if (gpu->tests.count == 0 && result_with(&gpu->results, RESULT_BENCHMARK))
		return "the memory tests were not run, and benchmarks can miss a bad cell";
	return NULL;
}

void judge_scope(const struct record *record, struct gpu_record *gpu)
{
	const char *left_out = left_out_of(gpu);

	/* The other stages of doctor make up for it. */
	if (left_out && gpu->complete && record->stage == STAGE_NONE)
		notes_join(&gpu->remarks, CODE_PARTIAL, "%s", left_out);
}
