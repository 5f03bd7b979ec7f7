/* Derives a captured kernel's outcome from the builds of its launches. See doc/probes.md. */
#ifndef ANALYSIS_COMPILER_REPLAY_OUTCOME_H
#define ANALYSIS_COMPILER_REPLAY_OUTCOME_H

#include "record/probes.h"

/* Before the card has been considered. */
enum probe_outcome launch_outcome(const struct replayed_launch *launch);

/* The launch with the worst outcome, which is the kernel's. NULL if it has none. */
const struct replayed_launch *deciding_launch(const struct probe *probe);
enum probe_outcome captured_outcome(const struct probe *probe);

/* Higher is worse. */
int outcome_rank(enum probe_outcome outcome);

/* Whether a faulty card could have caused what was seen of the kernel. */
bool captured_needs_check(const struct probe *probe);

/* Whether a launch of it faulted in the program, and the CPU ran all of that with no defect. */
bool faulted_without_defect(const struct probe *probe);

/* For a launch whose builds disagree: whether each gave its own result again, in turn. */
bool launch_follows_build(const struct replayed_launch *launch);

/* For the same: the program's own build if that is wrong, or else the first wrong one. */
const struct probe_build *launch_wrong_build(const struct replayed_launch *launch);

#endif
