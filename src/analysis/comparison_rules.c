#include "analysis/verdict.h"

void judge_comparison(struct record *record, note_list *notes)
{
	(void)record;
	notes_add(notes, CODE_NO_PROOF, "comparisons cannot be judged yet");
}
