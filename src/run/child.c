#include "run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

/* Close both ends of each, and the job, once the child has them. */
struct plumbing {
	int job;
	int line[2];
	int output[2];
};

static bool plumbing_open(struct plumbing *ends, const struct job *job)
{
	*ends = (struct plumbing){memfd_create("job", MFD_CLOEXEC), {-1, -1}, {-1, -1}};
	return ends->job >= 0 && message_send(ends->job, schema_write(&job_schema, job)) &&
	       lseek(ends->job, 0, SEEK_SET) == 0 &&
	       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends->line) == 0 &&
	       pipe2(ends->output, O_CLOEXEC) == 0;
}

static void close_if_open(int descriptor)
{
	if (descriptor >= 0)
		(void)close(descriptor);
}

bool child_start(struct child *child, const char *role, const struct job *job,
		 const text_list *settings, struct error *error)
{
	char *const arguments[] = {(char *)"gpumemstress", (char *)role, NULL};
	struct plumbing ends;
	const bool is_open = plumbing_open(&ends, job);
	const int descriptors[] = {ends.job, ends.output[1], ends.output[1], ends.line[1]};
	/* This is the very program that is running, even if its file has been replaced. */
	const pid_t pid =
		is_open ? process_start("/proc/self/exe", arguments, descriptors, settings) : -1;

	if (pid < 0)
		fail(error, CODE_WORKER_DIED, "cannot start a process: %s", strerror(errno));
	*child = (struct child){.pid = pid > 0 ? pid : 0,
				.line.descriptor = ends.line[0],
				.output.descriptor = ends.output[0]};
	close_if_open(ends.job);
	close_if_open(ends.line[1]);
	close_if_open(ends.output[1]);
	if (pid < 0)
		child_free(child);
	return pid > 0;
}

static void check_state(struct child *child)
{
	int status = 0;
	pid_t changed;

	while (child->pid > 0 &&
	       (changed = waitpid(child->pid, &status, WNOHANG | WUNTRACED | WCONTINUED)) != 0) {
		child->stopped = changed > 0 && WIFSTOPPED(status);
		if (changed < 0 || WIFEXITED(status) || WIFSIGNALED(status)) {
			child->pid = 0;
			child->ended = true;
			child->status = status;
		}
	}
}

void child_poll(struct child *child, double elapsed)
{
	/* In this order, all that it wrote before it ended has been read once it counts as ended.
	 */
	check_state(child);
	reader_fill(&child->line);
	reader_fill(&child->output);
	for (char *line; (line = reader_line(&child->output)); free(line))
		if (line[0])
			text_set(&child->last_output, line);
	child->silence += child->stopped ? 0 : elapsed;
}

json_t *child_receive(struct child *child)
{
	char *line = child->killed ? NULL : reader_line(&child->line);
	json_t *message = line ? json_loads(line, 0, NULL) : NULL;

	if (line && !message) {
		text_set(&child->last_output, "it sent a garbled message");
		child_kill(child);
	}
	if (message) {
		child->silence = 0;
		child->done |= json_is_true(json_object_get(message, KEY_DONE));
	}
	free(line);
	return message;
}

bool child_is_live(const struct child *child)
{
	return child->pid > 0 && !child->killed;
}

void child_continue(struct child *child)
{
	/* It fails only if the child has gone, or has been asked to stop. */
	if (child->line.descriptor >= 0)
		(void)send(child->line.descriptor, "\n", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void child_ask_to_stop(struct child *child)
{
	/* It fails only if the child has gone already. */
	if (child->line.descriptor >= 0)
		(void)shutdown(child->line.descriptor, SHUT_WR);
}

void child_kill(struct child *child)
{
	if (child->pid > 0)
		(void)kill(child->pid, SIGKILL);
	child->killed = true;
}

char *child_exit_text(const struct child *child)
{
	char *fate = WIFSIGNALED(child->status)
			     ? text_format("was ended by signal %d (%s)", WTERMSIG(child->status),
					   strsignal(WTERMSIG(child->status)))
			     : text_format("exited with status %d", WEXITSTATUS(child->status));

	if (child->last_output)
		text_append(&fate, ": %.200s", child->last_output);
	return fate;
}

void child_free(struct child *child)
{
	reader_close(&child->line);
	reader_close(&child->output);
	free(child->last_output);
	*child = NO_CHILD;
}
