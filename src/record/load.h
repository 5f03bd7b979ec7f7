/* Saved records. */
#ifndef RECORD_LOAD_H
#define RECORD_LOAD_H

#include "record/record.h"

/* Reads into a record that is as new. An error names the file and the cause. */
bool record_load(const char *path, struct record *record, struct error *error);

#endif
