/* The speed of the links between GPUs: their peaks, which are slow, and each GPU's figures. */
#ifndef ANALYSIS_HEALTH_PEER_RATES_H
#define ANALYSIS_HEALTH_PEER_RATES_H

#include "record/record.h"

/* The result that stands for all of a GPU's links. */
#define PEER_ROW "peer"
#define FASTEST_PEER_ROW PEER_ROW "-fastest"

/* Sets each link's route, peak and `slow`, and withholds rates that cannot be trusted. */
void screen_links(struct record *record);

enum extreme { SLOWEST_LINK, FASTEST_LINK };

/* peer_rows.c: of the links on which the GPU sends, each by its best method. NULL for none. */
const struct peer_link *extreme_link(const struct record *record, const struct gpu_record *gpu,
				     enum extreme wanted);

/* peer_rows.c: adds the links' figures to the GPU's results. */
void add_peer_results(const struct record *record, struct gpu_record *gpu);

void judge_peer_rates(const struct record *record, struct gpu_record *gpu, note_list *notes);

#endif
