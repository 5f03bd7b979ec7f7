/* A child process, as its parent sees it. Nothing here blocks for long. */
#ifndef RUN_CHILD_H
#define RUN_CHILD_H

#include <sys/types.h>

#include "run/message.h"
#include "workload/job.h"

struct child {
	pid_t pid; /* 0 if it was never started, or is gone */
	struct line_reader messages;
	struct line_reader output; /* its standard output and error, which are never ours */
	char *last_output;	   /* the last line of `output` */
	double silence; /* seconds since its last message, not counting time spent stopped */
	bool stopped;
	bool done;
	bool killed;
	bool ended;
	int status; /* from waitpid(), once it has ended */
};

#define NO_CHILD ((struct child){.messages.descriptor = -1, .output.descriptor = -1})

/* `settings` are as for process_start(). */
bool child_start(struct child *child, const char *role, const struct job *job,
		 const text_list *settings, struct error *error);

/* Reads what it has sent, and notes whether it has ended. `elapsed` adds to its silence. */
void child_poll(struct child *child, double elapsed);

/* Its next message, which the caller frees, or NULL. */
json_t *child_receive(struct child *child);

/* Whether the child is running and has not been killed. */
bool child_is_live(const struct child *child);

void child_order(struct child *child, enum order_kind kind, double now);
void child_ask_to_stop(struct child *child);
void child_kill(struct child *child);

void child_free(struct child *child);

#endif
