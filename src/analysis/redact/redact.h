/* A record that is fit for posting in public. */
#ifndef ANALYSIS_REDACT_REDACT_H
#define ANALYSIS_REDACT_REDACT_H

#include "record/record.h"

/*
 * Replaces host names, serials, UUIDs and the private folders of paths, wherever they stand, with
 * pseudonyms. The same name always gets the same pseudonym, so redacted records can still be
 * compared; a pseudonym stays.
 */
void redact_record(struct record *record, const text_list *user_names);

#endif
