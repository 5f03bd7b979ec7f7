/* From the counts of a probe's builds to what they mean. doc/probes.md gives the rules in words. */
#ifndef ANALYSIS_PROBE_FINDING_H
#define ANALYSIS_PROBE_FINDING_H

#include "record/probes.h"

/*
 * Sets the outcomes, the finding and the safe level. `was_stopped` says that a launch was turned
 * down, faulted or hung, which a build that is merely unfinished does not show.
 */
void probe_derive(struct probe *probe, bool was_stopped);

/* The first build with that outcome, or NULL. */
const struct probe_build *probe_first(const struct probe *probe, enum build_outcome outcome);

#endif
