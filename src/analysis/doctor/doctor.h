/* From the runs of the doctor command to one answer. doc/doctor.md gives the rules in words. */
#ifndef ANALYSIS_DOCTOR_DOCTOR_H
#define ANALYSIS_DOCTOR_DOCTOR_H

#include "analysis/compiler/controls.h"
#include "analysis/verdict.h"

/* Takes the place of judge_record(), and calls it for a round that is still under way. */
void judge_doctor(struct record *record, const struct policy *policy);

/* subruns.c. A GPU is named by its entry in the first round, which has them all. */

/* These give NULL if there is no such round, or the GPU was not in it. */
const struct record *subrun_of(const struct record *record, enum stage stage);
const struct gpu_record *gpu_in_stage(const struct record *record, enum stage stage,
				      const struct gpu_record *gpu);

/* The check that speaks for its card: the unoptimised one, if the compiler broke the first. */
const struct gpu_record *checked_gpu(const struct record *record, const struct gpu_record *gpu);

/* The seconds of load that all its GPUs bore, without the pauses between load steps. */
double shortest_load(const struct record *load);

/* Whether that stage is to be run on it, given the rounds before. */
bool stage_is_due(const struct record *record, enum stage stage, const struct gpu_record *gpu);

/* Its problems and warnings, in every round. The caller frees the items. */
struct round_note {
	const struct record *run;
	const struct gpu_record *gpu; /* as that round saw it */
	const struct note *note;
	enum card_status card; /* by the check that followed what the note tells of */
};
typedef LIST_OF(struct round_note) subrun_note_list;
subrun_note_list subrun_notes_of(const struct record *record, const struct gpu_record *gpu);

/* findings.c */

/* Whose fault it is, and what to do. The culprit is none for what is no fault. */
struct attribution {
	enum culprit culprit;
	bool certain;
	const char *next; /* NULL to follow the diagnosis */
};
struct attribution attribution_of(const struct round_note *noted);

/* Fills in the findings, with the one to deal with first at their head. */
void list_findings(struct record *record);

/* checklist.c: what the rounds that have been judged say of each item. */
item_list checklist_of(const struct record *record);
enum stage stage_of_item(enum item_kind name);

/* gaps.c: fills in what was not covered. Comes after the checklist. */
void list_gaps(struct record *record);

#endif
