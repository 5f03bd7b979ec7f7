/* Whether the card itself is healthy, which must be known before software is blamed. */
#ifndef ANALYSIS_COMPILER_CONTROLS_H
#define ANALYSIS_COMPILER_CONTROLS_H

#include "analysis/advice.h"
#include "analysis/compiler/confidence.h"

/* From the check after probe or fuzz, or from the load between a kernel's runs. */
enum card_status card_status_of(const struct gpu_record *gpu);

/* From a run of the check command. */
enum card_status card_status_after_check(const struct gpu_record *checked);

const char *card_status_words(enum card_status card);

/* Whether code that need not end was stopped, on a card that then passed its check. */
bool endless_kernel_was_stopped(const struct gpu_record *gpu);

/* NULL if an earlier rule has already diagnosed the GPU. */
struct diagnosis *begin_diagnosis(struct gpu_record *gpu, enum cause cause);

/* The same, with the cause that the finding of a user's kernel gives. */
struct diagnosis *begin_kernel_diagnosis(struct gpu_record *gpu, const struct probe *probe);

/* Notes a failure of the check that followed probe or fuzz. */
void judge_card_check(const struct gpu_record *gpu, note_list *notes);

#endif
