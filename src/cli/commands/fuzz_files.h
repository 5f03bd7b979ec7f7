/* What fuzz --save writes: for each family a folder that NVIDIA can run. Errors are bad-file. */
#ifndef CLI_COMMANDS_FUZZ_FILES_H
#define CLI_COMMANDS_FUZZ_FILES_H

#include "cli/options/settings.h"

/* Saves all that it can, and keeps the first error. */
void findings_save(const struct record *record, const struct settings *settings,
		   struct error *error);

#endif
