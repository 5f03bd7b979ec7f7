#include "run/child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

bool child_start(struct child *child, const char *role, const struct job *job,
		 const text_list *settings, struct error *error)
{
	const int job_file = memfd_create("job", MFD_CLOEXEC);
	int sockets[2] = {-1, -1};
	int output[2] = {-1, -1};
	const bool is_open = job_file >= 0 &&
			     message_send(job_file, schema_write(&job_schema, job)) &&
			     lseek(job_file, 0, SEEK_SET) == 0 &&
			     socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
			     pipe2(output, O_CLOEXEC) == 0;
	const int descriptors[] = {job_file, output[1], output[1], sockets[1]};
	const pid_t pid = process_start_role(role, is_open ? descriptors : NULL, settings, error);

	*child = (struct child){
		.pid = pid, .messages.descriptor = sockets[0], .output.descriptor = output[0]};
	/* The child has its own copies. These calls fail only for what was never opened. */
	(void)close(job_file);
	(void)close(sockets[1]);
	(void)close(output[1]);
	if (pid == 0)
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
	/* The state comes first, so that a child that counts as ended has been read to its end. */
	check_state(child);
	reader_fill(&child->messages);
	reader_fill(&child->output);
	for (char *line; (line = reader_line(&child->output)); free(line))
		if (line[0])
			text_set(&child->last_output, line);
	child->silence += child->stopped ? 0 : elapsed;
}

json_t *child_receive(struct child *child)
{
	char *line = child->killed ? NULL : reader_line(&child->messages);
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

void child_order(struct child *child, enum order_kind kind, double now)
{
	struct order order;

	/* The padding is sent too. */
	memset(&order, 0, sizeof(order));
	order.kind = kind;
	order.given_at = now;
	/* The call fails only if the child has gone, or has been asked to stop. */
	(void)send(child->messages.descriptor, &order, sizeof(order), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void child_ask_to_stop(struct child *child)
{
	/* The call fails only if the child has gone already. */
	(void)shutdown(child->messages.descriptor, SHUT_WR);
}

void child_kill(struct child *child)
{
	if (child->pid > 0)
		(void)kill(child->pid, SIGKILL);
	child->killed = true;
}

void child_free(struct child *child)
{
	reader_close(&child->messages);
	reader_close(&child->output);
	free(child->last_output);
	*child = NO_CHILD;
}
