/* Finds the cause of wrong data between GPUs. See doc/links.md. */
#ifndef ANALYSIS_CAUSE_PEER_H
#define ANALYSIS_CAUSE_PEER_H

#include "record/record.h"

/* Whether the fault occurs on the link but within neither GPU. False for NULL. */
bool link_is_to_blame(const struct link_investigation *observed);

/* The one GPU that all matching links share, or UNKNOWN. */
uint64_t gpu_in_all_pairs(const link_list *links, bool (*matches)(const struct peer_link *link));

/* Whether data was only lost, never corrupted. Software can cause that too. */
bool peer_data_was_only_lost(const link_list *links);

/* Judges wrong data on the links of a GPU whose own tests passed. */
void judge_peer_data(const struct record *record, struct gpu_record *gpu, note_list *notes);

#endif
