/* Each experiment fills in its part of the investigation. doc/faults.md describes them. */
#ifndef WORKLOAD_DIAGNOSE_EXPERIMENTS_H
#define WORKLOAD_DIAGNOSE_EXPERIMENTS_H

#include "workload/diagnose/context.h"

/* Returns false if the experiment could not be carried out. */
typedef bool experiment_run(struct diag_context *diag);

experiment_run try_rerun, try_survey, try_readers, try_link, try_cell, try_disturb, try_map,
	try_cache, try_traffic, try_march, try_wait, try_jit;

/* diagnose_word() uses these two. The second overwrites the suspect word. */
void reread_suspect(struct diag_context *diag, uint64_t expected, struct rereads *rereads);
void examine_host_buffer(struct diag_context *diag);

/* suspects.c: adds suspects from the places in `seen`. */
void choose_suspects(struct diag_context *diag);

/* Copies the suspect with the clearest evidence into the investigation, and returns the copy. */
const struct cell_trial *select_suspect(struct diag_context *diag);

/* How often the memory cell has gone wrong, in any way. */
uint64_t events_of(const struct cell_trial *cell);

bool has_wrong_bit(const struct suspect_cell *suspect, uint64_t word, uint64_t written);

/* A write to a word that lies in L2 lands in the same cells, and DRAM has no part in it. */
bool is_wrong_in_cache(struct diag_context *diag, const struct suspect_cell *suspect,
		       uint64_t written);

#endif
