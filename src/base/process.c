#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The running program, even if its file has been replaced. */
#define OWN_PROGRAM "/proc/self/exe"

/* Copies all descriptors upwards first, since one may have a number that another needs. */
static bool place_descriptors(const int descriptors[PROCESS_DESCRIPTORS])
{
	int moved[PROCESS_DESCRIPTORS];

	for (int i = 0; i < PROCESS_DESCRIPTORS; i++)
		moved[i] = fcntl(descriptors[i], F_DUPFD_CLOEXEC, PROCESS_DESCRIPTORS);
	for (int i = 0; i < PROCESS_DESCRIPTORS; i++)
		if (dup2(moved[i], i) != i)
			return false;
	/* A child that cannot be killed must not keep a pipe of our caller's open. */
	for (int other = PROCESS_DESCRIPTORS; other < 1024; other++)
		(void)close(other);
	return true;
}

static bool set_up_signals(pid_t parent)
{
	static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

	for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
		if (signal(signals[i], SIG_IGN) == SIG_ERR)
			return false;
	return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
}

/* The list borrows its strings, and ends with NULL. */
static text_list environment_with(const text_list *settings)
{
	text_list all = {0};

	for (char **entry = environ; entry && *entry; entry++) {
		bool is_overridden = false;

		LIST_EACH(char *const, setting, *settings)
			is_overridden |= strncmp(*entry, *setting, strcspn(*setting, "=") + 1) == 0;
		if (!is_overridden)
			*LIST_ADD(all) = *entry;
	}
	LIST_EACH(char *const, setting, *settings)
		*LIST_ADD(all) = *setting;
	*LIST_ADD(all) = NULL;
	return all;
}

pid_t process_start(const char *path, char *const arguments[],
		    const int descriptors[PROCESS_DESCRIPTORS], const text_list *settings)
{
	const text_list environment = environment_with(settings);
	const pid_t parent = getpid();
	const pid_t pid = fork();

	/* Another thread may have held a lock, so the child makes only async-signal-safe calls. */
	if (pid == 0) {
		if (set_up_signals(parent) && place_descriptors(descriptors))
			execve(path, arguments, environment.items);
		_exit(127);
	}
	free(environment.items);
	return pid;
}

pid_t process_start_role(const char *role, const int *descriptors, const text_list *settings,
			 struct error *error)
{
	char *const arguments[] = {(char *)"gpumemstress", (char *)role, NULL};
	const pid_t pid =
		descriptors ? process_start(OWN_PROGRAM, arguments, descriptors, settings) : -1;

	if (pid > 0)
		return pid;
	fail(error, CODE_WORKER_DIED, "cannot start a process: %s", strerror(errno));
	return 0;
}

double process_cpu_seconds(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	if (pid <= 0 || clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
		return 0;
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct process_end process_end_of(int status)
{
	struct process_end end = {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};

	if (end.signal)
		text_fit(end.text, sizeof(end.text), "was ended by signal %d (%s)", end.signal,
			 strsignal(end.signal));
	else
		text_fit(end.text, sizeof(end.text), "exited with status %d", WEXITSTATUS(status));
	return end;
}
