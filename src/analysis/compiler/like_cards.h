/* Cards of one model, with one driver, must get the same bits from the same build of a kernel. */
#ifndef ANALYSIS_COMPILER_LIKE_CARDS_H
#define ANALYSIS_COMPILER_LIKE_CARDS_H

#include "record/record.h"

/* For the kernel of --ptx, once its finding is derived. This may change the finding. */
void judge_like_cards(const struct record *record, struct gpu_record *gpu, note_list *notes);

#endif
