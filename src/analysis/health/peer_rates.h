/* The speed of the links between GPUs: their peaks, which are slow, and each GPU's figures. */
#ifndef ANALYSIS_HEALTH_PEER_RATES_H
#define ANALYSIS_HEALTH_PEER_RATES_H

#include "record/record.h"

/* Of a GPU's results, the one that stands for all its links. */
#define PEER_ROW "peer"

/* Fills in what is derived of each link, and withholds the rates of those that had wrong words. */
void screen_links(struct record *record);

/* peer_rows.c: adds the GPU's own figures to its results, for limits, comparisons and fleets. */
void add_peer_results(const struct record *record, struct gpu_record *gpu);

void judge_peer_rates(const struct record *record, struct gpu_record *gpu, note_list *notes);

#endif
