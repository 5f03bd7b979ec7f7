/* Derives a probe's outcome from the counts of its builds. See doc/probes.md. */
#ifndef ANALYSIS_COMPILER_OUTCOME_H
#define ANALYSIS_COMPILER_OUTCOME_H

#include "record/probes.h"

/* Sets the outcomes and the safe level. `was_stopped`: a launch was rejected, faulted or hung. */
void probe_derive(struct probe *probe, bool was_stopped);

/* Whether the same builds, and only those, were wrong again at other addresses. */
bool probe_follows_build(const struct probe *probe);

/* Whether some build's result changed at other addresses. */
bool probe_depends_on_address(const struct probe *probe);

bool probe_was_wrong_by(const struct probe *probe, enum compiler compiler);

const struct probe_build *probe_first(const struct probe *probe, enum build_outcome outcome);

#endif
