/* What the rules for built-in probes and for a user's kernel have in common. */
#ifndef ANALYSIS_COMPILER_EVIDENCE_H
#define ANALYSIS_COMPILER_EVIDENCE_H

#include "record/record.h"

/* The build that shows the probe's outcome best, or NULL. */
const struct probe_build *clearest_build(const struct probe *probe);

/* Such as "offset 13 of argument 1, past its end". */
void append_place(char **text, const struct probe_mismatch *mismatch);

/* Such as "element 3 of argument 1 (f32) was 2, not 1", where `against` is "not". */
void append_mismatch(char **text, const struct probe_mismatch *mismatch, const char *against);

/* Describes the first mismatch of the clearest build, if any. */
void add_mismatch(const struct probe *probe, text_list *evidence);

/* The GPU's problem of a rejected, faulted or hung launch, or NULL. */
struct note *problem_of_launch(const struct gpu_record *gpu);

/* `stop` comes from problem_of_launch(). */
bool card_could_explain(const struct probe *probe, const struct note *stop);

/* If the worker was lost while it compiled this probe, marks the build and blames the compiler. */
void blame_crash(struct probe *probe, struct gpu_record *gpu);

#endif
