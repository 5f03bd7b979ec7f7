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
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"
#include "base/process.h"

/* Time is counted in ticks, so that none passes while the run is stopped by Ctrl-Z. */
enum { TICK_MS = 50 };

/* As for a worker: starting the driver can take a minute. */
#define STARTING_SECONDS 120.0
#define DYING_SECONDS 10.0

struct patience {
	double seconds;
	double cpu_until; /* by cpu_seconds_of(), or INFINITY */
};

enum passage { PASSED, LINE_CLOSED, TIMED_OUT, ABANDONED };

static double own_cpu_seconds(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	if (pid <= 0 || clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
		return 0;
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* With that of its ptxas. Unlike the wall's, this time does not grow on a machine that is busy. */
static double cpu_seconds_of(const struct sandbox *sandbox)
{
	char *path = text_format("/proc/%d/task/%d/children", sandbox->pid, sandbox->pid);
	char *children = sandbox->ptxas ? file_first_line(path) : NULL;
	const pid_t child = (pid_t)strtol(text_or(children, ""), NULL, 10);

	free(children);
	free(path);
	return own_cpu_seconds(sandbox->pid) + own_cpu_seconds(child);
}

static enum passage await_line(const struct sandbox *sandbox, short event,
			       struct patience *patience)
{
	struct pollfd ready = {sandbox->line, event};

	while (!*sandbox->abandoned) {
		if (poll(&ready, 1, TICK_MS) > 0)
			return PASSED;
		patience->seconds -= TICK_MS / 1e3;
		if (patience->seconds <= 0 || cpu_seconds_of(sandbox) > patience->cpu_until)
			return TIMED_OUT;
	}
	return ABANDONED;
}

/* Exactly one of `from` and `to` is given. */
static enum passage pass(const struct sandbox *sandbox, const void *from, void *to, uint64_t size,
			 struct patience *patience)
{
	for (uint64_t done = 0; done < size;) {
		const enum passage waited = await_line(sandbox, to ? POLLIN : POLLOUT, patience);

		if (waited != PASSED)
			return waited;

		const ssize_t length =
			to ? recv(sandbox->line, (char *)to + done, size - done, MSG_DONTWAIT)
			   : send(sandbox->line, (const char *)from + done, size - done,
				  MSG_DONTWAIT | MSG_NOSIGNAL);

		if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
			return LINE_CLOSED;
		done += length > 0 ? (uint64_t)length : 0;
	}
	return PASSED;
}

static enum passage ask(const struct sandbox *sandbox, struct wire_request request,
			const void *first, const void *second, struct wire_reply *reply,
			struct patience *patience)
{
	enum passage passage = pass(sandbox, &request, NULL, sizeof(request), patience);

	if (passage == PASSED)
		passage = pass(sandbox, first, NULL, request.first_bytes, patience);
	if (passage == PASSED)
		passage = pass(sandbox, second, NULL, request.second_bytes, patience);
	return passage == PASSED ? pass(sandbox, NULL, reply, sizeof(*reply), patience) : passage;
}

static bool has_ended(struct sandbox *sandbox, int *status)
{
	for (int tries = 0; tries < DYING_SECONDS / 0.002; tries++) {
		if (waitpid(sandbox->pid, status, WNOHANG) != 0)
			return true;
		clock_sleep(0.002);
	}
	return false;
}

/* Gives the status from waitpid(). One that is stuck in the driver even then is left behind. */
static int end_process(struct sandbox *sandbox, bool by_force)
{
	int status = 0;

	/* Neither call fails unless the process has gone already. */
	(void)close(sandbox->line);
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

static bool failure(struct sandbox *sandbox, enum symptom_kind kind)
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

/* Ends the process unless all went well. For a timeout, the caller says what it means. */
static bool settle(struct sandbox *sandbox, enum passage passage, const struct wire_reply *reply)
{
	if (passage == PASSED && reply->error.code == CODE_NONE)
		return true;
	if (passage == PASSED)
		sandbox->error = reply->error;
	if (passage == LINE_CLOSED)
		(void)has_crashed(sandbox);
	else
		(void)end_process(sandbox, true);
	return false;
}

static void forget_trouble(struct sandbox *sandbox)
{
	sandbox->has_failed = false;
	sandbox->error = (struct error){0};
}

/* The sandbox inherits the worker's choice of GPU and driver with the environment. */
static bool start_process(struct sandbox *sandbox)
{
	char *const arguments[] = {(char *)"gpumemstress", (char *)ROLE_SANDBOX, NULL};
	int ends[2] = {-1, -1};
	const bool is_open = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
	/* Descriptor 3 must not be the worker's socket to the parent. */
	const int descriptors[] = {ends[1], STDOUT_FILENO, STDERR_FILENO, STDERR_FILENO};
	const pid_t pid =
		is_open ? process_start(OWN_PROGRAM, arguments, descriptors, &(text_list){0}) : -1;

	if (pid < 0) {
		fail(&sandbox->error, CODE_WORKER_DIED, "cannot start a process: %s",
		     strerror(errno));
		(void)close(ends[0]);
	}
	(void)close(ends[1]);
	sandbox->pid = pid > 0 ? pid : 0;
	sandbox->line = ends[0];
	return pid > 0;
}

bool sandbox_start(struct sandbox *sandbox)
{
	struct patience patience = {STARTING_SECONDS, INFINITY};
	struct wire_reply reply;

	forget_trouble(sandbox);
	if (sandbox->pid > 0)
		return true;
	if (*sandbox->abandoned || !start_process(sandbox))
		return false;

	const enum passage passage = pass(sandbox, NULL, &reply, sizeof(reply), &patience);

	if (passage == TIMED_OUT)
		fail(&sandbox->error, CODE_DRIVER_ERROR,
		     "the driver did not answer a compiling process for %s",
		     time_label(STARTING_SECONDS).text);
	return settle(sandbox, passage, &reply);
}

bool sandbox_compile(struct sandbox *sandbox, const char *ptx, uint64_t level, double cpu_seconds)
{
	const char *ptxas = text_or(sandbox->ptxas, "");
	const struct wire_request request = {WIRE_COMPILE, level, strlen(ptxas), strlen(ptx)};
	struct wire_reply reply;

	if (!sandbox_start(sandbox))
		return false;

	struct patience patience = {sandbox->stall_seconds, cpu_seconds_of(sandbox) + cpu_seconds};
	const enum passage passage = ask(sandbox, request, ptxas, ptx, &reply, &patience);

	if (passage == LINE_CLOSED)
		return has_crashed(sandbox) && failure(sandbox, SYMPTOM_COMPILER_CRASH);
	if (passage == TIMED_OUT) {
		fail(&sandbox->error, CODE_DRIVER_ERROR, "the compiler did not finish");
		failure(sandbox, SYMPTOM_COMPILER_HANG);
	}
	if (!settle(sandbox, passage, &reply))
		return false;
	if (!reply.refusal[0])
		return true;
	fail(&sandbox->error, CODE_DRIVER_ERROR, "%s", reply.refusal);
	return failure(sandbox, reply.ptxas_died ? SYMPTOM_COMPILER_CRASH : SYMPTOM_REFUSAL);
}

bool sandbox_run(struct sandbox *sandbox, const struct wire_launch *launches, uint64_t count,
		 uint64_t *image, uint64_t words)
{
	const struct wire_request request = {WIRE_RUN, 0, count * sizeof(*launches),
					     words * WORD_BYTES};
	struct patience patience = {sandbox->stall_seconds, INFINITY};
	struct wire_reply reply;

	forget_trouble(sandbox);

	enum passage passage = ask(sandbox, request, launches, image, &reply, &patience);

	if (passage == PASSED && reply.error.code == CODE_NONE)
		passage = pass(sandbox, NULL, image, request.second_bytes, &patience);
	if (passage == TIMED_OUT)
		fail(&sandbox->error, CODE_HANG,
		     "the GPU's work stood still for %s; look for Xid lines in the kernel log "
		     "(dmesg)",
		     time_label(sandbox->stall_seconds).text);
	if (settle(sandbox, passage, &reply))
		return true;
	if (sandbox->error.code == CODE_HANG)
		return failure(sandbox, SYMPTOM_KERNEL_HANG);
	return sandbox->error.code == CODE_GPU_FAULT && failure(sandbox, SYMPTOM_KERNEL_FAULT);
}
