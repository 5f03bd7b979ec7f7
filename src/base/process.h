/* Starting programs, and decoding how they ended. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <sys/types.h>

#include "base/text.h"

/* The running program, even if its file has been replaced. */
#define OWN_PROGRAM "/proc/self/exe"

enum { PROCESS_DESCRIPTORS = 4 };

/*
 * The child gets `descriptors` as its 0 to 3, and no others. It dies with the calling thread, and
 * ignores the signals that a terminal or a batch system sends to the whole group. `settings` are
 * NAME=VALUE pairs that override our environment. Gives -1, and sets errno, on failure.
 */
pid_t process_start(const char *path, char *const arguments[],
		    const int descriptors[PROCESS_DESCRIPTORS], const text_list *settings);

struct process_end {
	int signal;    /* 0 if it exited */
	char text[80]; /* such as "exited with status 1" */
};

/* Decodes a status from waitpid(). */
struct process_end process_end_of(int status);

#endif
