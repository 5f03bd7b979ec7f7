/* From what a run observed to its verdict. */
#ifndef ANALYSIS_VERDICT_H
#define ANALYSIS_VERDICT_H

#include "record/record.h"

struct policy {
	bool strict;
	double min_gbps; /* each NAN if not asked for */
	double min_percent;
};

/* Fills in the verdicts, warnings and diagnoses, and withholds rates. Once for a record. */
void judge_record(struct record *record, const struct policy *policy);

/* The rules that judge_record() applies. Each adds to the notes what it has to say. */
void judge_health(const struct gpu_record *gpu, note_list *notes);
void judge_rates(struct gpu_record *gpu, const struct policy *policy, note_list *notes);

/* These two may also set the reason that a pass gives, and the first a diagnosis. */
void judge_probes(const struct record *record, struct gpu_record *gpu, note_list *notes);
void judge_comparison(struct record *record, note_list *notes);

/* Whether another compute job had the GPU before the run, or during it. */
bool gpu_had_job(const struct gpu_record *gpu);
bool gpu_was_shared(const struct gpu_record *gpu);

#endif
