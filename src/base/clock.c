#include "base/clock.h"

#include <stdlib.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
	struct timespec now;

	/* Linux always has these clocks, and no deadline could be kept without them. */
	if (clock_gettime(clock, &now) != 0)
		abort();
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clock_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

double clock_thread_seconds(void)
{
	return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void clock_sleep(double seconds)
{
	const time_t whole = (time_t)seconds;
	const struct timespec length = {whole, (long)((seconds - (double)whole) * 1e9)};

	if (seconds > 0)
		(void)nanosleep(&length, NULL);
}

struct label clock_timestamp(void)
{
	const time_t now = time(NULL);
	struct label label;
	struct tm parts;

	if (!gmtime_r(&now, &parts) ||
	    !strftime(label.text, sizeof(label.text), "%Y-%m-%dT%H:%M:%SZ", &parts))
		label.text[0] = '\0';
	return label;
}
