/* From the bytes of a saved file to its JSON, or to why it has none. */
#ifndef RECORD_SAVED_JSON_H
#define RECORD_SAVED_JSON_H

#include <jansson.h>

#include "base/file.h"

/* One object, within the limits. Uses up the bytes. The error gives only the cause. */
json_t *saved_json(struct contents *file, struct error *error);

#endif
