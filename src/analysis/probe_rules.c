#include "analysis/verdict.h"

void judge_probes(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	(void)record;
	(void)gpu;
	notes_add(notes, CODE_NO_PROOF, "probes cannot be judged yet");
}
