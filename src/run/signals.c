#include "run/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t count;
static volatile sig_atomic_t last;
static enum { UNTOUCHED, WAS_DEFAULT, WAS_IGNORED } inherited[NSIG];

static void on_signal(int number)
{
	count = count + 1;
	last = number;
}

static void on_child(int number)
{
	(void)number;
}

static bool handle(int number, void (*handler)(int))
{
	const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
	struct sigaction old;

	if (sigaction(number, &action, &old) != 0)
		return false;
	if (inherited[number] == UNTOUCHED)
		inherited[number] = old.sa_handler == SIG_IGN ? WAS_IGNORED : WAS_DEFAULT;
	return true;
}

bool signals_restore(void)
{
	for (int number = 1; number < NSIG; number++)
		if (inherited[number] != UNTOUCHED &&
		    !handle(number, inherited[number] == WAS_IGNORED ? SIG_IGN : SIG_DFL))
			return false;
	return true;
}

/* nohup asks for a run that outlives its terminal. */
static bool is_ignored(int number)
{
	struct sigaction current;

	return sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_IGN;
}

bool signals_prepare(bool to_supervise)
{
	if (!handle(SIGPIPE, SIG_IGN) || !handle(SIGXFSZ, SIG_IGN))
		return false;
	/* Handling SIGCHLD wakes poll(), and undoes an inherited SIG_IGN that would hide exits. */
	return !to_supervise ||
	       (handle(SIGINT, on_signal) && handle(SIGTERM, on_signal) &&
		(is_ignored(SIGHUP) || handle(SIGHUP, on_signal)) && handle(SIGCHLD, on_child));
}

int signals_count(void)
{
	return count;
}

const char *signals_last_name(void)
{
	if (last == SIGINT)
		return "SIGINT";
	return last == SIGTERM ? "SIGTERM" : "SIGHUP";
}
