/* A record that is fit for posting in public. */
#ifndef ANALYSIS_REDACT_H
#define ANALYSIS_REDACT_H

#include "record/record.h"

/*
 * Replaces host names, serials and UUIDs, wherever they stand, with pseudonyms. The same name
 * always gets the same pseudonym, so redacted records can still be compared; a pseudonym stays.
 */
void redact_record(struct record *record);

#endif
