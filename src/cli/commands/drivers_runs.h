/* The runs of the drivers command, each in fresh processes under one driver. */
#ifndef CLI_COMMANDS_DRIVERS_RUNS_H
#define CLI_COMMANDS_DRIVERS_RUNS_H

#include "cli/options/settings.h"

/* What stands for the installed driver among the arguments. */
#define SYSTEM_DRIVER "system"

/* Fills a record that has been begun, and saves it to the output files along the way. */
void run_drivers(const struct settings *settings, struct record *record);

#endif
