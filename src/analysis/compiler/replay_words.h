/* What was seen of captured kernels, in words. The caller frees each text. */
#ifndef ANALYSIS_COMPILER_REPLAY_WORDS_H
#define ANALYSIS_COMPILER_REPLAY_WORDS_H

#include "record/probes.h"

/* Follows the kernel's name and a colon. It leaves out the card. */
char *captured_detail(const struct probe *probe);

/* Adds the first differing word of the kernel's deciding launch, if there is one. */
void add_captured_mismatch(const struct probe *probe, text_list *evidence);

/* For kernels that have been judged: how many had each harmless finding. */
char *captured_pass_reason(const struct probes *probes);

/* What the replay left out, or NULL if nothing. */
char *captured_gaps(const struct probes *probes);

#endif
