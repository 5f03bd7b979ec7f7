/* Decides what the replays of a capture say of the card, the compiler and the program. */
#ifndef ANALYSIS_COMPILER_REPLAYED_H
#define ANALYSIS_COMPILER_REPLAYED_H

#include "record/record.h"

/* Also sorts the kernels, worst first. Call it after our own wrong words have been diagnosed. */
void judge_replayed(const struct record *record, struct gpu_record *gpu, note_list *notes);

/* See faulted_without_defect(). */
bool any_faulted_without_defect(const struct probes *probes);

#endif
