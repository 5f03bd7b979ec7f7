/* Finds the cause of wrong words in the datapath tests. See doc/datapath.md. */
#ifndef ANALYSIS_CAUSE_DATAPATH_H
#define ANALYSIS_CAUSE_DATAPATH_H

#include "analysis/cause/arithmetic.h"

/*
 * The trial that shows which part of the suspect multiprocessor is bad, or NULL. The first trial
 * is the path's, and the others are its controls.
 */
const struct sm_unit_trial *part_that_fails(const struct arithmetic *paths);

/* From the datapath tests alone. */
struct blame blame_path(const struct gpu_record *gpu);

/* The causes that could spoil the words of a path, if none is named. */
uint32_t path_causes_open(void);

void explain_path(const struct gpu_record *gpu, text_list *evidence);

#endif
