/* The parts of paths, within any text, that may name a person. */
#ifndef ANALYSIS_REDACT_PRIVATE_PATHS_H
#define ANALYSIS_REDACT_PRIVATE_PATHS_H

#include <stddef.h>

#include "base/text.h"

/* The length to hide from text[at] on, or 0. */
size_t private_path_at(const char *text, size_t at, const text_list *user_names);

#endif
