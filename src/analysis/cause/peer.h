/* From wrong data between GPUs to its cause. doc/links.md gives the rules in words. */
#ifndef ANALYSIS_CAUSE_PEER_H
#define ANALYSIS_CAUSE_PEER_H

#include "record/record.h"

/* Whether the fault follows the link, and stays away within both GPUs. NULL shows nothing. */
bool link_is_to_blame(const struct link_investigation *observed);

/* The GPU that is in each of several pairs with such a link; or UNKNOWN. */
uint64_t gpu_in_all_pairs(const link_list *links, bool (*is_such)(const struct peer_link *link));

/* Whether the data that went wrong between GPUs was only lost, as software can lose it too. */
bool peer_data_was_only_lost(const link_list *links);

/* For a GPU that has no wrong data of its own: a note and a diagnosis, if its links had any. */
void judge_peer_data(const struct record *record, struct gpu_record *gpu, note_list *notes);

#endif
