/* From the bytes of a saved file to plain JSON text, whatever Windows or mail did to them. */
#ifndef RECORD_SAVED_TEXT_H
#define RECORD_SAVED_TEXT_H

#include "base/file.h"

/* These bound the time and memory that parsing takes. A record is 10 levels deep. */
enum { MOST_JSON_DEPTH = 32, MOST_JSON_VALUES = 2000000 };

/*
 * Rewrites the contents as UTF-8 with the same line numbers. Fails if they are no single, whole
 * JSON object within the limits; the error gives only the cause.
 */
bool saved_text_restore(struct contents *contents, struct error *error);

#endif
