/*
 * The controls that must hold before software is blamed for a wrong result. Every command's rules
 * ask here, so that none is more lenient than another. doc/faults.md gives them in words.
 */
#ifndef ANALYSIS_COMPILER_CONTROLS_H
#define ANALYSIS_COMPILER_CONTROLS_H

#include "record/record.h"

#define CHECK_THE_CARD "Run gpumemstress check --level standard, which tests the card itself."

/* What our own tests say of a card on which other code went wrong. */
enum card_status {
	CARD_UNCHECKED, /* they did not run to their end, or were themselves miscompiled */
	CARD_CLEARED,
	CARD_SUSPECT, /* they failed, in a way that a compiler could cause too */
	CARD_FAULTY,
};

enum confidence { CONFIDENCE_NONE, CONFIDENCE_PROBABLE, CONFIDENCE_CERTAIN };

/* By the check that followed its probes or its search, or by the load between a kernel's runs. */
enum card_status card_status_of(const struct gpu_record *gpu);

/* By a run of the check command on it. */
enum card_status card_status_after_check(const struct gpu_record *checked);

/* Such as "the card passed a check". */
const char *card_status_words(enum card_status card);

/* How far the evidence goes to show that the compiler is at fault. */
enum confidence confidence_in_miscompile(struct compiler_controls controls, enum card_status card);

/* Gives the GPU a diagnosis with that cause. NULL if an earlier rule has given it one. */
struct diagnosis *begin_diagnosis(struct gpu_record *gpu, enum cause cause);

/* Passes on a failure of the check that followed, unless its wrong words have done so. */
void judge_card_check(const struct gpu_record *gpu, note_list *notes);

#endif
