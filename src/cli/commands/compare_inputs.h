/* The files that compare is given. */
#ifndef CLI_COMMANDS_COMPARE_INPUTS_H
#define CLI_COMMANDS_COMPARE_INPUTS_H

#include "cli/options/settings.h"
#include "compare/run_set.h"

/* Refuses, as bad usage, an --output that would replace a file that is to be read. */
bool outputs_avoid_records(const struct settings *settings, struct error *error);

/* Reads every record. In a fleet, a file that cannot be read is a finding and no error. */
bool read_records(const struct settings *settings, struct run_set *run_set, struct error *error);

#endif
