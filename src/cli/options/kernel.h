/* The options that describe a user's kernel, for each command that has TOPIC_KERNEL. */
#ifndef CLI_OPTIONS_KERNEL_H
#define CLI_OPTIONS_KERNEL_H

#include "cli/options/options.h"

extern const struct option probe_options[];

bool take_ptxas(struct settings *settings, const char *value, struct error *error);

/* Also reads the files. A bad file is no usage error; the request keeps it for the record. */
bool validate_probe_options(struct settings *settings, struct error *error);

#endif
