/* Accesses that do not wait for an asynchronous copy or a wgmma, or lack the fence before one. */
#ifndef INTERPRETER_CHECKS_RACES_MISSING_WAIT_H
#define INTERPRETER_CHECKS_RACES_MISSING_WAIT_H

#include "interpreter/checks/races/race_state.h"

/* For accesses that began in a fixed order: how the first may still be under way, or NULL. */
const char *missing_wait(const struct race_state *state, const struct ptx_access *access,
			 const struct word_history *word, const struct access_record *old,
			 const struct access_record *next);

#endif
