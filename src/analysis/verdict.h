/* From what a run observed to its verdict. */
#ifndef ANALYSIS_VERDICT_H
#define ANALYSIS_VERDICT_H

#include "analysis/health/sharing.h"

struct policy {
	bool strict;
	double min_gbps; /* each NAN if not asked for */
	double min_percent;
};

/* Fills in the verdicts, warnings and diagnoses, and withholds rates. Once for a record. */
void judge_record(struct record *record, const struct policy *policy);

/* These last steps derive the verdict, code and reason from the problems and warnings. */
void conclude_gpu(struct gpu_record *gpu, const struct policy *policy);
void conclude_run(struct record *record, const struct policy *policy);

/* Gives link rates their peak, and withholds the rates that cannot be trusted. Comes first. */
void screen_rates(struct gpu_record *gpu);

/*
 * The rules that judge_record() applies. Each adds to the notes what bears on the verdict, and to
 * the GPU's remarks what does not.
 */
void judge_health(struct gpu_record *gpu, note_list *notes);
bool is_beyond_repair(const struct health *health);
void judge_xids(struct gpu_record *gpu, note_list *notes);
void judge_nvlinks(const struct record *record, struct gpu_record *gpu, note_list *notes);
void judge_fabric(enum fabric fabric, note_list *notes);
void judge_coverage(const struct record *record, struct gpu_record *gpu, note_list *notes);
void judge_scope(const struct record *record, struct gpu_record *gpu);

/* "GPU 1, 3: remark", or the remark alone if all GPUs have it. The caller frees it. */
char *shared_remark(const struct record *record, const struct note *remark);

/* Describes what the GPUs passed. The caller frees the text. */
char *what_was_tested(const struct gpu_record *gpus, uint64_t count);

/* Findings on a faulty card say nothing about the compiler. */
void drop_findings_of_faulty_card(struct gpu_record *gpu);

/* These rules may also set the reason of a pass, and a GPU's diagnosis. */
void judge_probes(const struct record *record, struct gpu_record *gpu, note_list *notes);
void judge_known_bugs(const struct record *record, struct gpu_record *gpu, note_list *notes);
void judge_fuzz(const struct record *record, struct gpu_record *gpu, note_list *notes);
void judge_comparison(struct record *record, note_list *notes);

#endif
