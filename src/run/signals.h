/* The parent's signals. */
#ifndef RUN_SIGNALS_H
#define RUN_SIGNALS_H

#include <stdbool.h>

/*
 * From here on a closed pipe or a full quota is an error of the write. For a supervisor, SIGINT,
 * SIGTERM and SIGHUP are only counted.
 */
bool signals_prepare(bool to_supervise);

/* Undoes that, in a child that is to become the user's program. */
bool signals_restore(void);

/* How many have come, and the name of the last. */
int signals_count(void);
const char *signals_last_name(void);

#endif
