#include "workload/engine/link_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"

/* Far longer than the other GPUs' transfers take. A GPU that hangs must not hold up the rest. */
#define LONGEST_WAIT_SECONDS 0.5
#define RETRY_SECONDS 0.00125

/*
 * Workers share no descriptor, but they can all lock their parent's folder in /proc. Without the
 * lock a transfer may overlap another GPU's, which only makes it slower.
 */
int link_lock(struct session *session)
{
	const double until = clock_now() + LONGEST_WAIT_SECONDS;
	char *path = text_format("/proc/%ld", (long)getppid());
	const int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	free(path);
	while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
	       clock_now() < until) {
		clock_sleep(RETRY_SECONDS);
		session_heartbeat(session);
	}
	return lock;
}

void link_unlock(int lock)
{
	if (lock >= 0)
		(void)close(lock);
}
