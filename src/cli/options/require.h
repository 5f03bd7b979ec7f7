/* The limits of --require, as people write them. */
#ifndef CLI_OPTIONS_REQUIRE_H
#define CLI_OPTIONS_REQUIRE_H

#include "record/limit.h"

/* Adds one limit, or those of @FILE. */
bool limits_parse(limit_list *limits, const char *value, struct error *error);

#endif
