/* Turns a command line into settings. */
#ifndef CLI_OPTIONS_PARSER_H
#define CLI_OPTIONS_PARSER_H

#include "cli/options/settings.h"

void settings_init(struct settings *settings);
void settings_free(struct settings *settings);

/* Continues past the first error, which it keeps, so that --format is known for the exit status. */
bool settings_parse(struct settings *settings, int argc, char **argv, struct error *error);

#endif
