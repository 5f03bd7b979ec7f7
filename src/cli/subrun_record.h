/* One run among the several that a command keeps in its record's `rounds`. */
#ifndef CLI_SUBRUN_RECORD_H
#define CLI_SUBRUN_RECORD_H

#include "cli/subrun.h"

/* Runs and judges a sub-run that has been begun, and frees it. `outer` may be NULL. */
void subrun_run(struct subrun *subrun, struct record *run, const struct outer_run *outer);

/* False, with the reason among the problems, after a signal or the deadline. */
bool subrun_may_start(const struct settings *settings, note_list *problems);

#endif
