/* Turns the doctor command's sub-runs into one answer. See doc/doctor.md. */
#ifndef ANALYSIS_DOCTOR_DOCTOR_H
#define ANALYSIS_DOCTOR_DOCTOR_H

#include "analysis/compiler/controls.h"
#include "analysis/verdict.h"

/* Replaces judge_record(), which it calls for any unfinished sub-run. */
void judge_doctor(struct record *record, const struct policy *policy);

/* subruns.c. `gpu` is always the GPU's entry in the first sub-run. */

/* These return NULL if the stage did not run, or left out the GPU. */
const struct record *subrun_of(const struct record *record, enum stage stage);
const struct gpu_record *gpu_in_stage(const struct record *record, enum stage stage,
				      const struct gpu_record *gpu);

/* The GPU's entry in the check, or in the unoptimised check if one followed. */
const struct gpu_record *checked_gpu(const struct record *record, const struct gpu_record *gpu);

/* The shortest time under load of any GPU, without the pauses between load steps. */
double shortest_load(const struct record *load);

/* A compiler that spoils most generated programs leaves no proof, and the probes must name it. */
bool lacks_only_programs(const struct gpu_record *gpu);

/* Whether the earlier sub-runs call for that stage on the GPU. */
bool stage_is_due(const struct record *record, enum stage stage, const struct gpu_record *gpu);

/* A problem or warning of a GPU in one sub-run. The caller frees a list's items. */
struct subrun_note {
	const struct record *run;
	const struct gpu_record *gpu; /* in that sub-run */
	const struct note *note;
	enum card_status card; /* from the check that followed */
};
typedef LIST_OF(struct subrun_note) subrun_note_list;
subrun_note_list subrun_notes_of(const struct record *record, const struct gpu_record *gpu);

/* attribution.c */

#define CARD_OR_DRIVER \
	"Keep the Xid lines of the kernel log (dmesg), reboot, and run doctor with another " \
	"driver. If it comes back, the card is at fault."

/* Whose fault a note is, and what to do. A harmless note has no culprit. */
struct attribution {
	enum culprit culprit;
	bool certain;
	const char *next; /* NULL to follow the diagnosis */
};
struct attribution attribution_of(const struct subrun_note *entry);
struct attribution attribution_of_machine(const struct note *problem);

/* findings.c */

/* A next step, fitted to what the sub-runs saw. */
const char *doctor_advice(const struct record *record, const char *general);

/* Fills in the findings, the most urgent first. */
void list_findings(struct record *record);

/* checklist.c */
item_list checklist_of(const struct record *record);
enum stage stage_of_item(enum item_kind name);

/* gaps.c; call it after checklist_of(). */
void list_gaps(struct record *record);

#endif
