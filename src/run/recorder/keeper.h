/*
 * The process between us and the user's program. LD_PRELOAD names a descriptor of the keeper's, so
 * no file has to be executable or removed. The keeper stays until the last descendant has gone.
 */
#ifndef RUN_RECORDER_KEEPER_H
#define RUN_RECORDER_KEEPER_H

#include <signal.h>

#include "run/recorder/request.h"

struct program_start {
	const text_list *command;
	const char *socket_name;
	sigset_t mask; /* the signals that were blocked when we began */
	/* Its output goes to standard error, and its descendants end if the run is cut short. */
	bool is_part_of_run;
};

struct program_keeper {
	pid_t pid;
	int channel; /* can be read once the program has ended */
};

bool keeper_start(struct program_keeper *keeper, const struct program_start *start,
		  struct error *error);

/* Passes on a signal, unless it went to the whole process group, and so the program has it. */
void keeper_signal(const struct program_keeper *keeper, int number);

/* Waits for the program's end. */
void keeper_finish(struct program_keeper *keeper, struct program_result *result);

/* For a forked process that must keep no pipe of our caller's open. */
void close_descriptors_but(int kept, int other);

/* All but standard error, so that a pipe is closed as soon as the program closes it. */
void close_inherited_descriptors(void);

#endif
