/* One run among the several that a command keeps in its record's `rounds`. */
#ifndef CLI_ROUND_H
#define CLI_ROUND_H

#include "cli/subrun.h"

/* Runs and judges a sub-run that has been begun, and frees it. The backdrop may be NULL. */
void round_run(struct subrun *subrun, struct record *round, const struct backdrop *backdrop);

/* False, with the reason among the problems, after a signal or the deadline. */
bool round_may_start(const struct settings *settings, note_list *problems);

#endif
