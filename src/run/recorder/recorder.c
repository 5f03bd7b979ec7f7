/* One recording from start to end: the folder, the socket, our two processes, and the signals. */
#include "run/recorder/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "run/recorder/keeper.h"
#include "run/recorder/server.h"

struct recorder {
	struct recording recording;
	struct sockaddr_un address;
	int listener, signals;
	struct program_keeper keeper;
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

static void await_end(struct recorder *recorder, double deadline, struct program_result *result)
{
	enum { LOOK_MILLISECONDS = 100 };
	struct pollfd waits[] = {{recorder->keeper.channel, POLLIN}, {recorder->signals, POLLIN}};

	while (!waits[0].revents) {
		if (clock_now() >= deadline)
			keeper_signal(&recorder->keeper, SIGKILL);
		if (poll(waits, ARRAY_LENGTH(waits), isnan(deadline) ? -1 : LOOK_MILLISECONDS) > 0)
			pass_on_signals(recorder, result);
	}
	keeper_finish(&recorder->keeper, result);
}

static void follow_program(struct recorder *recorder, double deadline,
			   struct program_result *result)
{
	const struct capture_server server = server_start(&recorder->recording, recorder->listener);

	/* Without the server, a process that connects must be refused and not left waiting. */
	(void)close(recorder->listener);
	recorder->listener = -1;
	await_end(recorder, deadline, result);
	result->is_cut_off = !server_finish(&server, result->wait_status);
}

static void recorder_close(struct recorder *recorder)
{
	capture_writer_close(&recorder->recording.writer);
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

	const bool is_new = access(folder, F_OK) != 0;
	const bool has_folder = capture_writer_open(
		&recording->writer, folder,
		request->max_size ? request->max_size : DEFAULT_CAPTURE_SIZE, error);
	bool ok = has_folder && listen_for_processes(&recorder, error) &&
		  catch_signals(&recorder, error) && keeper_start(&recorder.keeper, &start, error);

	if (ok) {
		if (!start.is_part_of_run)
			close_inherited_descriptors();
		follow_program(&recorder, deadline, result);
		ok = !result->start_error ||
		     fail(error, CODE_BAD_FILE, "cannot run %s: %s", request->command.items[0],
			  strerror(result->start_error));
	}
	recorder_close(&recorder);
	if (has_folder && !ok)
		capture_remove_files(folder);
	if (is_new && !ok)
		(void)rmdir(folder);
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
	return record(request, folder, (struct program_start){.is_part_of_run = true}, deadline,
		      result, error);
}
