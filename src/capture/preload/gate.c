/* Nobody waits here without a limit. A thread that gives up passes, and the launch is marked. */
#include <time.h>

#include "capture/preload/preload.h"

#define LONGEST_WAIT_NS UINT64_C(10000000000)
#define LEAVING_NS UINT64_C(100000000)
enum { SHORTEST_PAUSE_NS = 10000, LONGEST_PAUSE_NS = 1000000 };

static atomic_bool is_closed, was_passed;
static atomic_int inside;

bool pause_within(uint64_t *slept_ns, uint64_t limit_ns)
{
	const uint64_t wanted = SHORTEST_PAUSE_NS + *slept_ns / 4;
	const uint64_t pause = wanted < LONGEST_PAUSE_NS ? wanted : LONGEST_PAUSE_NS;
	int cancelling;

	if (*slept_ns >= limit_ns)
		return false;
	(void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
	(void)nanosleep(&(struct timespec){.tv_nsec = (long)pause}, NULL);
	(void)pthread_setcancelstate(cancelling, &cancelling);
	*slept_ns += pause;
	return true;
}

void gate_enter(void)
{
	uint64_t slept = 0;

	for (inside++; is_closed && !was_passed; inside++) {
		inside--;
		if (!pause_within(&slept, LONGEST_WAIT_NS))
			was_passed = true;
	}
}

void gate_leave(void)
{
	inside--;
}

bool gate_close(void)
{
	uint64_t slept = 0;

	while (atomic_exchange(&is_closed, true)) {
		if (!pause_within(&slept, LONGEST_WAIT_NS)) {
			was_passed = true;
			return false;
		}
	}
	was_passed = false;
	for (slept = 0; inside > 0 && !was_passed;)
		if (!pause_within(&slept, LEAVING_NS))
			was_passed = true;
	return true;
}

void gate_open(void)
{
	is_closed = false;
}

bool gate_was_passed(void)
{
	return was_passed;
}
