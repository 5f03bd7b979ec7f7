/* Reads a saved record from its file, and checks that it is consistent. */
#ifndef RECORD_LOAD_H
#define RECORD_LOAD_H

#include "record/record.h"

/* Reads into a newly initialised record. An error names the file and the cause. */
bool record_load(const char *path, struct record *record, struct error *error);

#endif
