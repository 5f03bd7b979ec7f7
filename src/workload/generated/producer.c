/* The worker's side of a producer. No call waits without a limit. */
#include "workload/generated/producer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"

/* Time is counted in ticks, so that none passes while the run is stopped by Ctrl-Z. */
enum { TICK_MS = 50, TICKS_PER_SECOND = 1000 / TICK_MS };

/* For a compiler that neither spins nor stands quite still. */
enum { LONGEST_WAIT_SECONDS = 30 };

enum wait_result { WAIT_DONE, WAIT_CLOSED, WAIT_STALLED, WAIT_GIVEN_UP };

struct wait {
	struct session *session;
	double until;
	int ticks;
	int still_ticks; /* since the producer's CPU time last grew */
	double cpu_seconds;
};

bool producer_start(struct producer *producer, struct session *session)
{
	int orders[2] = {-1, -1};
	int products[2] = {-1, -1};

	if (producer->pid > 0)
		return true;

	const bool is_open =
		socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, orders) == 0 &&
		pipe2(products, O_CLOEXEC) == 0 &&
		write_all(orders[0], (const char *)&producer->series, sizeof(producer->series));
	/* Descriptor 3 must not be the worker's socket to the parent. */
	const int descriptors[] = {orders[1], products[1], STDERR_FILENO, STDERR_FILENO};

	producer->pid = process_start_role(ROLE_PRODUCER, is_open ? descriptors : NULL,
					   &(text_list){0}, &session->error);
	producer->pipe = products[0];
	if (producer->pid == 0)
		(void)close(products[0]);
	else if (producer->pipe_bytes > 0)
		/* If this fails, fewer programs are ready at a time. */
		(void)fcntl(products[0], F_SETPIPE_SZ, (int)producer->pipe_bytes);
	/* These fail only for what was never open. */
	(void)close(orders[0]);
	(void)close(orders[1]);
	(void)close(products[1]);
	return producer->pid > 0;
}

/* The process never enters the driver's kernel module, so SIGKILL ends it at once. */
static struct process_end end_process(struct producer *producer)
{
	int status = 0;

	/* None of these fails unless the process has gone already. */
	(void)kill(producer->pid, SIGKILL);
	(void)TEMP_FAILURE_RETRY(waitpid(producer->pid, &status, 0));
	(void)close(producer->pipe);
	producer->pid = 0;
	return process_end_of(status);
}

void producer_stop(struct producer *producer)
{
	if (producer->pid > 0)
		(void)end_process(producer);
}

static bool is_readable(const struct producer *producer, int milliseconds)
{
	return poll(&(struct pollfd){producer->pipe, POLLIN}, 1, milliseconds) > 0;
}

bool producer_is_ready(const struct producer *producer)
{
	return producer->pid > 0 && is_readable(producer, 0);
}

/* Counts a tick. The producer itself ends a compiler that spins. */
static bool has_stalled(const struct producer *producer, struct wait *wait)
{
	const double before = wait->cpu_seconds;

	wait->cpu_seconds = process_cpu_seconds(producer->pid);
	wait->still_ticks = before > 0 && wait->cpu_seconds == before ? wait->still_ticks + 1 : 0;
	return wait->still_ticks >= HANG_SECONDS * TICKS_PER_SECOND ||
	       ++wait->ticks >= LONGEST_WAIT_SECONDS * TICKS_PER_SECOND;
}

static enum wait_result receive(const struct producer *producer, struct wait *wait, void *bytes,
				uint64_t size)
{
	for (uint64_t done = 0; done < size;) {
		if (is_readable(producer, TICK_MS)) {
			const ssize_t length = TEMP_FAILURE_RETRY(
				read(producer->pipe, (char *)bytes + done, size - done));

			if (length <= 0)
				return WAIT_CLOSED;
			done += (uint64_t)length;
			continue;
		}
		session_heartbeat(wait->session);
		if (wait->session->stop_asked || clock_now() > wait->until)
			return WAIT_GIVEN_UP;
		if (has_stalled(producer, wait))
			return WAIT_STALLED;
	}
	return WAIT_DONE;
}

static enum wait_result receive_product(const struct producer *producer, struct wait *wait,
					struct product *product)
{
	struct product_header header;
	enum wait_result result = receive(producer, wait, &header, sizeof(header));

	if (result != WAIT_DONE)
		return result;
	product->recipe = header.recipe;
	if (header.cubin_bytes == 0) {
		product->failure = DISCARD_REFUSAL;
		return WAIT_DONE;
	}
	product->cubin = allocate(header.cubin_bytes + 1, 1);
	result = receive(producer, wait, product->cubin, header.cubin_bytes);
	if (result != WAIT_DONE)
		text_set(&product->cubin, NULL);
	return result;
}

bool producer_take(struct producer *producer, struct session *session, double until,
		   struct product *product)
{
	struct wait wait = {session, until};

	*product = (struct product){producer->series.seed};
	if (!producer_start(producer, session))
		return false;

	const enum wait_result result = receive_product(producer, &wait, product);

	if (result != WAIT_DONE) {
		const bool has_spun = end_process(producer).signal == SIGPROF;

		product->failure = has_spun || result == WAIT_STALLED ? DISCARD_COMPILER_HANG
								      : DISCARD_COMPILER_CRASH;
	}
	if (result == WAIT_GIVEN_UP)
		return false;
	producer->series.seed = program_seed(producer->series.seed, producer->series.stride);
	/* After a crash the next program is begun at once, so that it is ready in its turn. */
	return result == WAIT_DONE || producer->series.stride == 0 ||
	       producer_start(producer, session);
}
