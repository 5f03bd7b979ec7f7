/* The sections, each written once for every markup. An empty section shows nothing. */
#ifndef REPORT_SECTIONS_SECTIONS_H
#define REPORT_SECTIONS_SECTIONS_H

#include "report/document.h"

typedef void run_section(struct document *document, const struct record *record);
typedef void gpu_section(struct document *document, const struct gpu_record *gpu);
typedef void comparison_section(struct document *document, const struct comparison *comparison);

run_section show_run_verdict, show_run_notes, show_tags, show_start, show_lone_driver, show_host,
	show_topology, show_peer_links, show_other_problems, show_load_steps;
gpu_section show_gpu_verdict, show_gpu_notes, show_coverage, show_skipped, show_diagnosis,
	show_repro, show_replay_loop, show_wrong_words, show_probes, show_results,
	show_arithmetic_coverage, show_generated, show_arithmetic, show_timeline, show_card,
	show_known_bugs, show_fuzz, show_nvlinks, show_gpu_problems, show_gpu_load_steps;
comparison_section show_sides, show_findings, show_pairs, show_models, show_cards,
	show_clock_answer, show_clock_sweeps, show_actions, show_fleet_findings, show_histories;

/* The failed sub-runs of `drivers`. `show_why` shows a GPU's cause and evidence. */
void show_failed_subruns(struct document *document, const struct record *record,
			 gpu_section *show_why);

/* The doctor's answer, which replaces the verdict; its sub-runs; and their evidence. */
run_section show_doctor, show_doctor_subruns;
void show_doctor_evidence(struct document *document, const struct record *record,
			  gpu_section *show_why);

/* Sentences for under a page's verdict. The caller frees them. */
text_list summary_of(const struct record *record);
run_section show_next_run;

/* The lines of the user's kernels that are at fault. False if there are none. */
bool show_excerpts(struct document *document, const struct probes *probes);
gpu_section show_gpu_excerpts;

/* One line for all GPUs with this one's code and cause, shown only for the first of them. */
void show_shared_problem(struct document *document, const struct gpu_record *gpu, bool is_first);

/* Such as "16 GPUs on 2 hosts: 15 passed, 1 warned, ...". */
void show_card_counts(struct document *document, const struct model_group *model);

/* A histogram of one figure over a model's cards, which names the outliers. */
void show_spread(struct document *document, const struct comparison *comparison, const char *title,
		 const struct estimate *cards, const struct scatter *scatter);

/* A page lists every finding; a terminal lists this many of one code. */
uint64_t most_findings_shown(const struct document *document, enum code code);

/* Says how many items were left out for lack of room. */
void show_left_out(struct document *document, uint64_t count, uint64_t shown, const char *what);

void show_replayed(struct document *document, const struct probes *probes);

/* Shared by the probe and fuzz sections. The check may be NULL. */
void show_card_check(struct document *document, const struct card_check *check);

#endif
