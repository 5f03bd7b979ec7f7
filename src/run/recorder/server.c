#include "run/recorder/server.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"

struct serving {
	struct recording *recording;
	int listener;
	LIST_OF(struct recorded_process *) processes;
	uint64_t process_count;
};

static bool is_ready(int descriptor, short events)
{
	return poll(&(struct pollfd){descriptor, events}, 1, 0) > 0;
}

static void abandon_process(const struct recorded_process *process)
{
	if (!is_ready(process->socket, POLLRDHUP))
		process->recording->lost_processes++;
	(void)shutdown(process->socket, SHUT_RDWR);
}

/* With `all`, those that still run are no longer served, and go on as if we had never been there.
 */
static void release_processes(struct serving *serving, bool all)
{
	LIST_EACH(struct recorded_process *, process, serving->processes)
		if (all)
			abandon_process(*process);
	for (uint64_t i = serving->processes.count; i-- > 0;) {
		struct recorded_process *process = serving->processes.items[i];

		if (!all && !process->has_ended)
			continue;
		(void)pthread_join(process->thread, NULL);
		(void)close(process->socket);
		free(process);
		serving->processes.items[i] = serving->processes.items[--serving->processes.count];
	}
}

static void accept_process(struct serving *serving)
{
	struct recorded_process *process = allocate(1, sizeof(*process));
	struct ucred peer = {0};
	socklen_t size = sizeof(peer);

	release_processes(serving, false);
	process->recording = serving->recording;
	process->number = serving->process_count;
	process->socket = accept4(serving->listener, NULL, NULL, SOCK_CLOEXEC);

	/* Any user can reach a socket that has no file. */
	const bool is_ours =
		getsockopt(process->socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
		peer.uid == geteuid();

	process->pid = peer.pid;
	if (is_ours && pthread_create(&process->thread, NULL, process_serve, process) == 0) {
		*LIST_ADD(serving->processes) = process;
		serving->process_count++;
		return;
	}
	serving->recording->lost_processes += is_ours;
	(void)close(process->socket);
	free(process);
}

static void write_start(struct recording *recording)
{
	static const char *const names[] = {FIELD_NAME(capture, command),
					    FIELD_NAME(capture, started),
					    FIELD_NAME(capture, max_size), NULL};
	struct label now = clock_timestamp();
	const struct capture start = {.command = recording->request->command,
				      .started = now.text,
				      .max_size = recording->writer.max_size};

	(void)capture_add_entry(&recording->writer, "program",
				schema_write_some(&capture_schema, &start, names), false);
}

static void write_end(struct recording *recording, int wait_status)
{
	static const char *const names[] = {FIELD_NAME(capture, end),
					    FIELD_NAME(capture, status),
					    FIELD_NAME(capture, graph_launches),
					    FIELD_NAME(capture, unlisted_kernels),
					    FIELD_NAME(capture, lost_processes),
					    NULL};
	struct capture end = {
		.end = WIFEXITED(wait_status) ? END_EXITED : END_SIGNALLED,
		.status = (uint64_t)(WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
							    : WTERMSIG(wait_status)),
		.graph_launches = recording->graph_launches,
		.lost_processes = recording->lost_processes,
	};

	for (uint64_t i = 0; i < recording->kernels.count; i++) {
		recording_list_kernel(recording, i);
		end.unlisted_kernels += !recording->kernels.items[i].is_listed;
	}
	(void)capture_add_entry(&recording->writer, "program",
				schema_write_some(&capture_schema, &end, names), true);
}

static _Noreturn void serve(struct recording *recording, int listener, int channel)
{
	struct serving serving = {recording, listener};
	struct pollfd waits[] = {{channel, POLLIN}, {listener, POLLIN}};
	int wait_status;

	(void)prctl(PR_SET_NAME, "capture-server");
	write_start(recording);
	while (!waits[0].revents)
		if (poll(waits, ARRAY_LENGTH(waits), -1) > 0 && waits[1].revents)
			accept_process(&serving);
	if (recv(channel, &wait_status, sizeof(wait_status), 0) != sizeof(wait_status))
		_exit(EXIT_FAILURE);
	/* A process may have connected just before the program ended. */
	for (int i = 0; i < SOMAXCONN && is_ready(listener, POLLIN); i++)
		accept_process(&serving);
	release_processes(&serving, true);
	write_end(recording, wait_status);
	(void)send(channel, "", 1, MSG_NOSIGNAL);
	_exit(EXIT_SUCCESS);
}

struct capture_server server_start(struct recording *recording, int listener)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return (struct capture_server){-1, -1};

	const pid_t pid = fork();

	if (pid == 0) {
		(void)close(ends[0]);
		serve(recording, listener, ends[1]);
	}
	(void)close(ends[1]);
	return (struct capture_server){pid, ends[0]};
}

bool server_finish(const struct capture_server *server, int wait_status)
{
	const bool ok =
		send(server->channel, &wait_status, sizeof(wait_status), MSG_NOSIGNAL) > 0 &&
		recv(server->channel, &(char){0}, 1, 0) == 1;

	(void)close(server->channel);
	if (server->pid > 0)
		(void)waitpid(server->pid, NULL, 0);
	return ok;
}
