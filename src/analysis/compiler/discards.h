/* What the discarded programs of the test `generated` mean for the verdict. */
#ifndef ANALYSIS_COMPILER_DISCARDS_H
#define ANALYSIS_COMPILER_DISCARDS_H

#include "record/record.h"

/* The GPU must have `generated`. */
void judge_discards(const struct record *record, struct gpu_record *gpu, note_list *notes);

/* Says how to run the failed program again. The GPU must have one. */
void explain_generated(const struct record *record, const struct gpu_record *gpu,
		       text_list *evidence);

#endif
