/* Words the answer to "how far can I raise the memory clock?". */
#ifndef ANALYSIS_CLOCK_ANSWER_H
#define ANALYSIS_CLOCK_ANSWER_H

#include "record/comparison.h"

/* Whether any step has an offset. If none has, the clocks were set outright. */
bool sweep_has_offsets(const struct clock_sweep *sweep);

/* Whether the records were made to find a memory clock, and not only happen to hold several. */
bool comparison_is_about_clocks(const struct comparison *comparison);

/* Goes on from the word "bandwidth". The caller frees it. */
char *sweep_answer(const struct clock_sweep *sweep);

#endif
