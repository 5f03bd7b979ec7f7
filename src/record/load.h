/* Saved records. */
#ifndef RECORD_LOAD_H
#define RECORD_LOAD_H

#include "record/record.h"

/* Reads into a record that is as new. An error names the file and the cause. */
bool record_load(const char *path, struct record *record, struct error *error);

/* Adds the paths of a folder's .json files, sorted by name. */
bool records_list(const char *folder, text_list *paths, struct error *error);

#endif
