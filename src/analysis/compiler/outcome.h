/* From the counts of a probe's builds to what they mean. doc/probes.md gives the rules in words. */
#ifndef ANALYSIS_COMPILER_OUTCOME_H
#define ANALYSIS_COMPILER_OUTCOME_H

#include "record/probes.h"

/*
 * Sets the outcomes, the finding and the safe level. `was_stopped` says that a launch was turned
 * down, faulted or hung, which a build that is merely unfinished does not show.
 */
void probe_derive(struct probe *probe, bool was_stopped);

/* Whether the same builds, and only those, were wrong again at other addresses. */
bool probe_follows_build(const struct probe *probe);

/* Whether some build came out otherwise there. */
bool probe_depends_on_address(const struct probe *probe);

/* Whether a build that this compiler made was wrong. */
bool probe_was_wrong_by(const struct probe *probe, enum compiler compiler);

/* The first build with that outcome, or NULL. */
const struct probe_build *probe_first(const struct probe *probe, enum build_outcome outcome);

#endif
