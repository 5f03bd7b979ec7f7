/* A record that is fit for posting in public. */
#ifndef ANALYSIS_REDACT_REDACT_H
#define ANALYSIS_REDACT_REDACT_H

#include "record/record.h"

/*
 * Replaces host names, serials, UUIDs and private folders with pseudonyms. A name always gets the
 * same pseudonym, so redacted records can still be compared. Pseudonyms stay as they are.
 */
void redact_record(struct record *record, const text_list *user_names);

#endif
