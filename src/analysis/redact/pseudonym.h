/* Stand-ins for names. They never change, so that redacted records of any release compare. */
#ifndef ANALYSIS_REDACT_PSEUDONYM_H
#define ANALYSIS_REDACT_PSEUDONYM_H

#include "base/text.h"

/* A pseudonym is this prefix and hexadecimal digits. */
#define PSEUDONYM_PREFIX "redacted-"

/* The longest name that DNS allows. Further characters are ignored. */
enum { LONGEST_SECRET = 253 };

/* One for each name, whatever its case. The caller frees them. */
text_list pseudonyms_of(const text_list *names);

#endif
