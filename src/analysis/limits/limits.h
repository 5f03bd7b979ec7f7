/* Holding GPUs to a site's acceptance limits. */
#ifndef ANALYSIS_LIMITS_LIMITS_H
#define ANALYSIS_LIMITS_LIMITS_H

#include "base/units.h"
#include "record/record.h"

/*
 * Gives each GPU of a judged record the limits and their outcomes. Verdicts can only get worse. For
 * the drivers command, the limits apply to its benchmark sub-runs.
 */
void require_limits(struct record *record, const limit_list *limits);

/* Adds the limit to the GPU's, with its outcome, and a note unless it was met. */
void limit_apply(struct gpu_record *gpu, const struct limit *wanted, enum code code,
		 note_list *notes);

/* --min-bandwidth: a limit with the code `slow`, while the GPU is judged. Both may be NAN. */
void require_bandwidth(struct gpu_record *gpu, double gbps, double percent, note_list *notes);

/* A broken limit that guards against harm, or NULL. */
const struct limit *harmful_breach(const limit_list *limits, const struct gpu_record *gpu);

/* The measured value, with enough decimals to tell it from the bound. */
struct label limit_measure_label(const struct limit *limit);

#endif
