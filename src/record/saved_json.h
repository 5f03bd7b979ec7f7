/* Parses a saved file as JSON, and explains what is wrong with a broken one. */
#ifndef RECORD_SAVED_JSON_H
#define RECORD_SAVED_JSON_H

#include "base/file.h"
#include "schema/schema.h"

/* Both take a file that has been decoded. This one is schema_scan(), with the same limits. */
bool saved_json_scan(const struct contents *file, const struct schema *schema, void *object);

/* Returns one object, or NULL. The bytes are overwritten. The error does not name the file. */
json_t *saved_json(struct contents *file, struct error *error);

#endif
