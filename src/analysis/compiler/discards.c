#include "analysis/compiler/discards.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"

/* A run with a program's seed begins with that program. */
static char *generated_command(const struct record *record, const struct gpu_record *gpu,
			       uint64_t seed)
{
	char *command = text_format("gpumemstress check -t generated --seed 0x%" PRIx64, seed);

	if (record->jit_level != UNKNOWN)
		text_append(&command, " --jit-opt %" PRIu64, record->jit_level);
	if (record->gpus.count > 1)
		text_append(&command, " -d %" PRIu64, gpu->index);
	return command;
}

void explain_generated(const struct record *record, const struct gpu_record *gpu,
		       text_list *evidence)
{
	char *command = generated_command(record, gpu, gpu->generated->failed->seed);

	texts_add(evidence,
		  "A generated program failed. The record has its PTX, and this runs it again: %s",
		  command);
	free(command);
}

static void warn_of_unexplained(const struct record *record, const struct gpu_record *gpu,
				const struct discards *discards, note_list *notes)
{
	char *command = generated_command(record, gpu, discards->seeds.items[0]);

	notes_add(notes, CODE_UNEXPLAINED,
		  "%" PRIu64 " generated program%s gave a wrong answer that was not shown to be "
		  "the compiler's or the card's; run stress for longer, or try %s",
		  discards->count, plural(discards->count), command);
	free(command);
}

void judge_discards(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const struct generated *generated = gpu->generated;
	char *reasons = discards_text(generated);

	if (reasons)
		notes_join(&gpu->remarks, CODE_SKIPPED,
			   "discarded %" PRIu64 " of %" PRIu64 " generated programs (%s)",
			   generated->discarded, generated->discarded + generated->run, reasons);
	free(reasons);
	LIST_EACH(const struct discards, discards, generated->discards)
		if (discard_may_be_cards(discards->reason) && discards->seeds.count > 0)
			warn_of_unexplained(record, gpu, discards, notes);
}
