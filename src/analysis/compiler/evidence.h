/* What the rules for built-in probes and for a user's kernel have in common. */
#ifndef ANALYSIS_COMPILER_EVIDENCE_H
#define ANALYSIS_COMPILER_EVIDENCE_H

#include "record/record.h"

/* The build that shows the finding best, or NULL. */
const struct probe_build *clearest_build(const struct probe *probe);

/* Such as "offset 13 of argument 1, past its end". */
void append_place(char **text, const struct probe_mismatch *mismatch);

/* A sentence on the first mismatch of the telling build, if there is one. */
void add_mismatch(const struct probe *probe, text_list *evidence);

/* The problem that says that a launch was turned down, faulted or hung; or NULL. */
struct note *problem_of_launch(const struct gpu_record *gpu);

/* Whether a bad card could have brought that finding about. `stop` is the problem above. */
bool card_could_explain(const struct probe *probe, const struct note *stop);

/* If the worker was lost while it compiled this probe, marks the build and blames the compiler. */
void blame_crash(struct probe *probe, struct gpu_record *gpu);

#endif
