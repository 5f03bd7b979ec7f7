/* The few wrong words whose cells are examined. The driver writes them, the copy engine reads. */
#ifndef WORKLOAD_DIAGNOSE_SUSPECTS_H
#define WORKLOAD_DIAGNOSE_SUSPECTS_H

#include "workload/diagnose/context.h"

/* Adds to the lab's, from the places that it has seen. */
void choose_suspects(struct diag_context *diag);

/* Puts the most telling suspect in the inquiry, and gives it. */
const struct cell_trial *select_suspect(struct diag_context *diag);

/* How often it has gone wrong, in any way. */
uint64_t events_of(const struct cell_trial *cell);

bool has_wrong_bit(const struct suspect_cell *suspect, uint64_t word, uint64_t written);

/* A write to a word that lies in L2 lands in the same cells, and DRAM has no part in it. */
bool is_wrong_in_cache(struct diag_context *diag, const struct suspect_cell *suspect,
		       uint64_t written);

#endif
