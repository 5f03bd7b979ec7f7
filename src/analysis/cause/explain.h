/* A diagnosis in plain sentences: the evidence, and what to do next. */
#ifndef ANALYSIS_CAUSE_EXPLAIN_H
#define ANALYSIS_CAUSE_EXPLAIN_H

#include "record/record.h"

/* A few words, such as "a bad cell in the GPU's memory". */
const char *cause_meaning(enum cause cause);

/* The same, with the multiprocessor and the unit where they are known. The caller frees it. */
char *diagnosis_summary(const struct diagnosis *diagnosis);

/* Such as "3 wrong words" or "1 place, wrong 57 times". The caller frees it. */
char *count_of_faults(const struct gpu_record *gpu);

/* Adds how many words were wrong, where, and from when. */
void explain_extent(const struct gpu_record *gpu, text_list *evidence);

/* These describe the suspect word, and those of the given experiments that ran. */
void explain_suspect(const struct investigation *observed, text_list *evidence);
void explain_experiments(const struct investigation *observed, uint32_t experiments,
			 text_list *evidence);

/* Ends the advice with the command that repeats the run on this GPU. */
void advise_repeat(const struct record *record, const struct gpu_record *gpu,
		   struct diagnosis *diagnosis);

/* Makes that command name the GPU by its PCI address, before UUIDs are redacted. */
void repeat_without_uuid(const struct gpu_record *gpu, struct diagnosis *diagnosis);

/* For a GPU with wrong data. The caller frees it. */
struct diagnosis *diagnosis_of(const struct record *record, const struct gpu_record *gpu);

#endif
