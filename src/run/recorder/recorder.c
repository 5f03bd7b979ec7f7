/* One recording from start to end: the socket, a thread for each process, and the signals. */
#include "run/recorder/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "run/recorder/keeper.h"
#include "run/recorder/recording.h"

struct recorder {
	struct recording recording;
	struct sockaddr_un address;
	int listener, signals;
	struct program_keeper keeper;
	LIST_OF(struct recorded_process *) processes;
	uint64_t process_count;
};

void capture_request_free(struct capture_request *request)
{
	texts_free(&request->command);
	texts_free(&request->patterns);
}

static bool listen_for_processes(struct recorder *recorder, struct error *error)
{
	struct sockaddr_un *address = &recorder->address;
	uint64_t random = 0;
	const bool has_name = getrandom(&random, sizeof(random), 0) == sizeof(random);

	address->sun_family = AF_UNIX;
	text_fit(address->sun_path + 1, sizeof(address->sun_path) - 1, "gpumemstress-%016" PRIx64,
		 random);
	return (has_name &&
		(recorder->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0)) >= 0 &&
		bind(recorder->listener, (const struct sockaddr *)address, sizeof(*address)) == 0 &&
		listen(recorder->listener, SOMAXCONN) == 0) ||
	       fail(error, CODE_WORKER_DIED, "cannot make a socket for the program: %s",
		    strerror(errno));
}

/* Those of job control stop us together with the program, and the rest are about our own work. */
static bool catch_signals(struct recorder *recorder, struct error *error)
{
	static const int ours[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGCHLD, SIGPIPE,
				   SIGXFSZ, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
	sigset_t passed;

	(void)sigfillset(&passed);
	for (size_t i = 0; i < ARRAY_LENGTH(ours); i++)
		(void)sigdelset(&passed, ours[i]);
	return (sigprocmask(SIG_BLOCK, &passed, NULL) == 0 &&
		(recorder->signals = signalfd(-1, &passed, SFD_CLOEXEC | SFD_NONBLOCK)) >= 0) ||
	       fail(error, CODE_WORKER_DIED, "cannot handle signals: %s", strerror(errno));
}

static void pass_on_signals(const struct recorder *recorder, struct program_result *result)
{
	struct signalfd_siginfo info;

	while (read(recorder->signals, &info, sizeof(info)) == sizeof(info)) {
		const int number = (int)info.ssi_signo;

		keeper_signal(&recorder->keeper, number);
		if (number == SIGINT || number == SIGTERM || number == SIGHUP)
			result->interruption = number;
	}
}

/* With `all`, those that still run are no longer served, and go on as if we had never been there.
 */
static void release_processes(struct recorder *recorder, bool all)
{
	LIST_EACH(struct recorded_process *, process, recorder->processes)
		if (all)
			(void)shutdown((*process)->socket, SHUT_RDWR);
	for (uint64_t i = recorder->processes.count; i-- > 0;) {
		struct recorded_process *process = recorder->processes.items[i];

		if (!all && !process->has_ended)
			continue;
		(void)pthread_join(process->thread, NULL);
		(void)close(process->socket);
		free(process);
		recorder->processes.items[i] =
			recorder->processes.items[--recorder->processes.count];
	}
}

static void accept_process(struct recorder *recorder)
{
	struct recorded_process *process = allocate(1, sizeof(*process));
	struct ucred peer = {0};
	socklen_t size = sizeof(peer);

	release_processes(recorder, false);
	process->recording = &recorder->recording;
	process->number = recorder->process_count;
	process->socket = accept4(recorder->listener, NULL, NULL, SOCK_CLOEXEC);

	/* Any user can reach a socket that has no file. */
	const bool is_ours =
		getsockopt(process->socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
		peer.uid == geteuid();

	process->pid = peer.pid;
	if (is_ours && pthread_create(&process->thread, NULL, process_serve, process) == 0) {
		*LIST_ADD(recorder->processes) = process;
		recorder->process_count++;
		return;
	}
	(void)close(process->socket);
	free(process);
}

static void serve(struct recorder *recorder, double deadline, struct program_result *result)
{
	enum { KEEPER, SIGNALS, LISTENER, LOOK_MILLISECONDS = 100 };
	struct pollfd waits[] = {{recorder->keeper.channel, POLLIN},
				 {recorder->signals, POLLIN},
				 {recorder->listener, POLLIN}};

	while (!waits[KEEPER].revents) {
		if (clock_now() >= deadline)
			keeper_signal(&recorder->keeper, SIGKILL);
		if (poll(waits, ARRAY_LENGTH(waits), isnan(deadline) ? -1 : LOOK_MILLISECONDS) <= 0)
			continue;
		pass_on_signals(recorder, result);
		if (waits[LISTENER].revents)
			accept_process(recorder);
	}
	keeper_finish(&recorder->keeper, result);
	release_processes(recorder, true);
	free(recorder->processes.items);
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
	static const char *const names[] = {FIELD_NAME(capture, end), FIELD_NAME(capture, status),
					    FIELD_NAME(capture, graph_launches),
					    FIELD_NAME(capture, unlisted_kernels), NULL};
	struct capture end = {
		.end = WIFEXITED(wait_status) ? END_EXITED : END_SIGNALLED,
		.status = (uint64_t)(WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
							    : WTERMSIG(wait_status)),
		.graph_launches = recording->graph_launches,
	};

	for (uint64_t i = 0; i < recording->kernels.count; i++) {
		recording_list_kernel(recording, i);
		end.unlisted_kernels += !recording->kernels.items[i].is_listed;
	}
	(void)capture_add_entry(&recording->writer, "program",
				schema_write_some(&capture_schema, &end, names), true);
}

static void recorder_close(struct recorder *recorder)
{
	struct recording *recording = &recorder->recording;

	LIST_EACH(struct recorded_kernel, kernel, recording->kernels) {
		free(kernel->seen.name);
		texts_free(&kernel->gpus);
	}
	free(recording->kernels.items);
	name_index_free(&recording->kernel_numbers);
	capture_writer_close(&recording->writer);
	(void)close(recorder->listener);
	(void)close(recorder->signals);
}

static bool record(const struct capture_request *request, const char *folder,
		   struct program_start start, double deadline, struct program_result *result,
		   struct error *error)
{
	struct recorder recorder = {
		.recording = {.request = request, .lock = PTHREAD_MUTEX_INITIALIZER},
		.listener = -1,
		.signals = -1,
	};
	struct recording *recording = &recorder.recording;

	*result = (struct program_result){0};
	start.command = &request->command;
	start.socket_name = recorder.address.sun_path + 1;
	(void)sigprocmask(SIG_BLOCK, NULL, &start.mask);
	if (request->skip_seconds > 0)
		recording->start_ns = (uint64_t)((clock_now() + request->skip_seconds) * 1e9);

	const bool has_folder = capture_writer_open(
		&recording->writer, folder,
		request->max_size ? request->max_size : DEFAULT_CAPTURE_SIZE, error);
	bool ok = has_folder && listen_for_processes(&recorder, error) &&
		  catch_signals(&recorder, error) && keeper_start(&recorder.keeper, &start, error);

	if (ok) {
		write_start(recording);
		serve(&recorder, deadline, result);
		write_end(recording, result->wait_status);
		ok = !result->start_error ||
		     fail(error, CODE_BAD_FILE, "cannot run %s: %s", request->command.items[0],
			  strerror(result->start_error));
	}
	recorder_close(&recorder);
	if (has_folder && !ok)
		capture_remove_files(folder);
	(void)sigprocmask(SIG_SETMASK, &start.mask, NULL);
	return ok;
}

bool capture_program(const struct capture_request *request, const char *folder,
		     struct program_result *result, struct error *error)
{
	return record(request, folder, (struct program_start){0}, NAN, result, error);
}

bool capture_program_aside(const struct capture_request *request, const char *folder,
			   double deadline, struct program_result *result, struct error *error)
{
	return record(request, folder, (struct program_start){.output_aside = true}, deadline,
		      result, error);
}
