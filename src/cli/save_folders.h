/*
 * The folders of --save-outputs and fuzz --save. What an earlier run left there would seem to be
 * this one's. It may be a user's only copy, so it is moved to a subfolder and not deleted.
 */
#ifndef CLI_SAVE_FOLDERS_H
#define CLI_SAVE_FOLDERS_H

#include "cli/options/settings.h"

/* Refuses, as bad usage, another file of the run that saving could overwrite or move. */
bool save_folders_avoid(const struct settings *settings, const char *role, const char *path,
			struct error *error);

/* Makes the folders, moves earlier runs' files aside, and lists where to. Errors are bad-file. */
bool save_folders_prepare(const struct settings *settings, text_list *moved_to,
			  struct error *error);

#endif
