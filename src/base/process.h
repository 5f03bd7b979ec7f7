/* Starting programs, and decoding how they ended. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

enum { PROCESS_DESCRIPTORS = 4 };

/*
 * The child gets `descriptors` as its 0 to 3, and no others. It dies with the calling thread, and
 * ignores the signals that a terminal or a batch system sends to the whole group. `settings` are
 * NAME=VALUE pairs that override our environment. Gives -1, and sets errno, on failure.
 */
pid_t process_start(const char *path, char *const arguments[],
		    const int descriptors[PROCESS_DESCRIPTORS], const text_list *settings);

/*
 * Starts this program again in a role. `descriptors` is NULL if they could not be opened, for the
 * cause in errno. Gives 0, and the error worker-died, on failure.
 */
pid_t process_start_role(const char *role, const int *descriptors, const text_list *settings,
			 struct error *error);

/* The CPU time that a process has used, or 0 if it is not there. */
double process_cpu_seconds(pid_t pid);

struct process_end {
	int signal;    /* 0 if it exited */
	char text[80]; /* such as "exited with status 1" */
};

/* Decodes a status from waitpid(). */
struct process_end process_end_of(int status);

#endif
