/* The worker's side of a sandbox. No call waits without a limit. */
#include "workload/fuzz/sandbox.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"
#include "base/process.h"

/* Time is counted in ticks, so that none passes while the run is stopped by Ctrl-Z. */
enum { TICK_MS = 50 };

/* As for a worker: starting the driver can take a minute. */
#define STARTING_SECONDS 120.0
#define EXIT_SECONDS 10.0

struct time_limit {
	double seconds;
	double cpu_until; /* by cpu_seconds_of(), or INFINITY */
};

enum io_result { IO_DONE, IO_CLOSED, IO_TIMED_OUT, IO_ABANDONED };

/* Includes the sandbox's ptxas. Unlike wall time, CPU time does not grow on a busy machine. */
static double cpu_seconds_of(const struct sandbox *sandbox)
{
	char *path = text_format("/proc/%d/task/%d/children", sandbox->pid, sandbox->pid);
	char *children = sandbox->ptxas ? file_first_line(path) : NULL;
	const pid_t child = (pid_t)strtol(text_or(children, ""), NULL, 10);

	free(children);
	free(path);
	return process_cpu_seconds(sandbox->pid) + process_cpu_seconds(child);
}

static enum io_result await_socket(const struct sandbox *sandbox, short event,
				   struct time_limit *limit)
{
	struct pollfd ready = {sandbox->socket, event};

	while (!*sandbox->abandoned) {
		if (poll(&ready, 1, TICK_MS) > 0)
			return IO_DONE;
		limit->seconds -= TICK_MS / 1e3;
		if (limit->seconds <= 0 || cpu_seconds_of(sandbox) > limit->cpu_until)
			return IO_TIMED_OUT;
	}
	return IO_ABANDONED;
}

/* Exactly one of `from` and `to` is given. */
static enum io_result transfer(const struct sandbox *sandbox, const void *from, void *to,
			       uint64_t size, struct time_limit *limit)
{
	for (uint64_t done = 0; done < size;) {
		const enum io_result waited = await_socket(sandbox, to ? POLLIN : POLLOUT, limit);

		if (waited != IO_DONE)
			return waited;

		const ssize_t length =
			to ? recv(sandbox->socket, (char *)to + done, size - done, MSG_DONTWAIT)
			   : send(sandbox->socket, (const char *)from + done, size - done,
				  MSG_DONTWAIT | MSG_NOSIGNAL);

		if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
			return IO_CLOSED;
		done += length > 0 ? (uint64_t)length : 0;
	}
	return IO_DONE;
}

static enum io_result ask(const struct sandbox *sandbox, struct wire_request request,
			  const void *first, const void *second, struct wire_reply *reply,
			  struct time_limit *limit)
{
	enum io_result result = transfer(sandbox, &request, NULL, sizeof(request), limit);

	if (result == IO_DONE)
		result = transfer(sandbox, first, NULL, request.first_bytes, limit);
	if (result == IO_DONE)
		result = transfer(sandbox, second, NULL, request.second_bytes, limit);
	return result == IO_DONE ? transfer(sandbox, NULL, reply, sizeof(*reply), limit) : result;
}

static bool has_ended(struct sandbox *sandbox, int *status)
{
	for (int tries = 0; tries < EXIT_SECONDS / 0.002; tries++) {
		if (waitpid(sandbox->pid, status, WNOHANG) != 0)
			return true;
		clock_sleep(0.002);
	}
	return false;
}

/* Gives the status from waitpid(). A process that survives SIGKILL is left behind. */
static int end_process(struct sandbox *sandbox, bool by_force)
{
	int status = 0;

	/* Neither call fails unless the process has gone already. */
	(void)close(sandbox->socket);
	if (by_force || !has_ended(sandbox, &status)) {
		(void)kill(sandbox->pid, SIGKILL);
		(void)has_ended(sandbox, &status);
	}
	sandbox->pid = 0;
	return status;
}

void sandbox_stop(struct sandbox *sandbox)
{
	if (sandbox->pid > 0)
		(void)end_process(sandbox, false);
}

static bool set_failure(struct sandbox *sandbox, enum symptom_kind kind)
{
	sandbox->has_failed = true;
	sandbox->failure = kind;
	return false;
}

/* False for SIGKILL, which comes from outside, as when the host runs out of memory. */
static bool has_crashed(struct sandbox *sandbox)
{
	const struct process_end end = process_end_of(end_process(sandbox, false));

	fail(&sandbox->error, CODE_WORKER_DIED, "a compiling process %s", end.text);
	return end.signal != SIGKILL;
}

/* Ends the process unless the request succeeded. After a timeout, the caller sets the error. */
static bool check_reply(struct sandbox *sandbox, enum io_result result,
			const struct wire_reply *reply)
{
	if (result == IO_DONE && reply->error.code == CODE_NONE)
		return true;
	if (result == IO_DONE)
		sandbox->error = reply->error;
	if (result == IO_CLOSED)
		(void)has_crashed(sandbox);
	else
		(void)end_process(sandbox, true);
	return false;
}

static void clear_failure(struct sandbox *sandbox)
{
	sandbox->has_failed = false;
	sandbox->error = (struct error){0};
}

/* The sandbox inherits the worker's choice of GPU and driver with the environment. */
static bool start_process(struct sandbox *sandbox)
{
	const char *role = sandbox->architecture ? ROLE_COMPILER : ROLE_SANDBOX;
	/* A context has eight queues to the GPU unless told otherwise, and one stream needs one. */
	char *one_queue = (char *)"CUDA_DEVICE_MAX_CONNECTIONS=1";
	const text_list settings = {.items = &one_queue, .count = 1};
	int ends[2] = {-1, -1};
	const bool is_open = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
	/* Descriptor 3 must not be the worker's socket to the parent. */
	const int descriptors[] = {ends[1], STDOUT_FILENO, STDERR_FILENO, STDERR_FILENO};

	sandbox->pid =
		process_start_role(role, is_open ? descriptors : NULL, &settings, &sandbox->error);
	sandbox->socket = ends[0];
	if (sandbox->pid == 0)
		(void)close(ends[0]);
	(void)close(ends[1]);
	return sandbox->pid > 0;
}

bool sandbox_start(struct sandbox *sandbox)
{
	struct time_limit limit = {STARTING_SECONDS, INFINITY};
	struct wire_reply reply;

	clear_failure(sandbox);
	if (sandbox->pid > 0)
		return true;
	if (*sandbox->abandoned || !start_process(sandbox))
		return false;

	const enum io_result result = transfer(sandbox, NULL, &reply, sizeof(reply), &limit);

	if (result == IO_TIMED_OUT)
		fail(&sandbox->error, CODE_DRIVER_ERROR,
		     "the driver did not answer a compiling process for %s",
		     time_label(STARTING_SECONDS).text);
	return check_reply(sandbox, result, &reply);
}

bool sandbox_compile(struct sandbox *sandbox, const char *ptx, uint64_t level, double cpu_seconds)
{
	const char *ptxas = text_or(sandbox->ptxas, "");
	const struct wire_request request = {.verb = WIRE_COMPILE,
					     .level = level,
					     .architecture = sandbox->architecture,
					     .first_bytes = strlen(ptxas),
					     .second_bytes = strlen(ptx)};
	struct wire_reply reply;

	if (!sandbox_start(sandbox))
		return false;

	const double started = clock_now();
	const double cpu_before = cpu_seconds_of(sandbox);
	struct time_limit limit = {sandbox->stall_seconds, cpu_before + cpu_seconds};
	const enum io_result result = ask(sandbox, request, ptxas, ptx, &reply, &limit);

	/* The CPU time of a ptxas goes with its process. */
	sandbox->compile_seconds =
		sandbox->ptxas ? clock_now() - started : cpu_seconds_of(sandbox) - cpu_before;
	if (result == IO_CLOSED)
		return has_crashed(sandbox) && set_failure(sandbox, SYMPTOM_COMPILER_CRASH);
	if (result == IO_TIMED_OUT) {
		fail(&sandbox->error, CODE_DRIVER_ERROR, "the compiler did not finish");
		set_failure(sandbox, SYMPTOM_COMPILER_HANG);
	}
	if (!check_reply(sandbox, result, &reply))
		return false;
	if (!reply.refusal[0])
		return true;
	fail(&sandbox->error, CODE_DRIVER_ERROR, "%s", reply.refusal);

	/* From driver 590 on, the compiler catches some of its own crashes. */
	const bool crashed = reply.ptxas_died || strstr(reply.refusal, "Internal compiler error");

	return set_failure(sandbox, crashed ? SYMPTOM_COMPILER_CRASH : SYMPTOM_REFUSAL);
}

bool sandbox_run(struct sandbox *sandbox, const struct wire_launch *launches, uint64_t count,
		 uint64_t *image, uint64_t words)
{
	const struct wire_request request = {.verb = WIRE_RUN,
					     .first_bytes = count * sizeof(*launches),
					     .second_bytes = words * WORD_BYTES};
	struct time_limit limit = {sandbox->stall_seconds, INFINITY};
	struct wire_reply reply;

	clear_failure(sandbox);

	enum io_result result = ask(sandbox, request, launches, image, &reply, &limit);

	if (result == IO_DONE && reply.error.code == CODE_NONE)
		result = transfer(sandbox, NULL, image, request.second_bytes, &limit);
	if (result == IO_TIMED_OUT)
		fail(&sandbox->error, CODE_HANG,
		     "the GPU made no progress for %s; look for Xid lines in the kernel log "
		     "(dmesg)",
		     time_label(sandbox->stall_seconds).text);
	if (check_reply(sandbox, result, &reply))
		return true;
	if (sandbox->error.code == CODE_HANG)
		return set_failure(sandbox, SYMPTOM_KERNEL_HANG);
	return sandbox->error.code == CODE_GPU_FAULT && set_failure(sandbox, SYMPTOM_KERNEL_FAULT);
}
