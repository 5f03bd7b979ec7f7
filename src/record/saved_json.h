/* Parses a saved file as JSON, and explains what is wrong with a broken one. */
#ifndef RECORD_SAVED_JSON_H
#define RECORD_SAVED_JSON_H

#include <jansson.h>

#include "base/file.h"

/* Returns one object, or NULL. The bytes are overwritten. The error does not name the file. */
json_t *saved_json(struct contents *file, struct error *error);

#endif
