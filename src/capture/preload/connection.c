/* The socket to the recorder, and the memory that is shared with it. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "capture/preload/preload.h"

/* Polls are counted and not timed, so that a job that was stopped for an hour goes on. */
enum { POLL_MILLISECONDS = 1000, MOST_POLLS = 60 };

static struct sockaddr_un recorder = {.sun_family = AF_UNIX};
static pthread_once_t prepared = PTHREAD_ONCE_INIT, connected = PTHREAD_ONCE_INIT;
static struct shared_area *_Atomic area;
static int descriptor = -1;
static struct stat identity;

/* A program may close descriptors that it did not open, and use their numbers again. */
static bool is_still_ours(void)
{
	struct stat now;

	return fstat(descriptor, &now) == 0 && now.st_ino == identity.st_ino &&
	       now.st_dev == identity.st_dev;
}

/* The area stays mapped, since other threads may be using it. */
static bool disconnect(void)
{
	if (descriptor >= 0 && is_still_ours())
		(void)close(descriptor);
	descriptor = -1;
	area = NULL;
	return false;
}

static int open_connection(void)
{
	const int opened = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (opened < 0 ||
	    connect(opened, (const struct sockaddr *)&recorder, sizeof(recorder)) == 0)
		return opened;
	(void)close(opened);
	return -1;
}

/* The recorder cannot tell a lost connection from the end of the process, so it is told. */
static bool give_up(void)
{
	const struct protocol_message message = {MESSAGE_LOST};
	const int opened = open_connection();

	if (opened >= 0) {
		(void)send(opened, &message, sizeof(message), MSG_NOSIGNAL);
		(void)close(opened);
	}
	return disconnect();
}

static bool await_message(void)
{
	struct pollfd waiting = {.fd = descriptor, .events = POLLIN};

	for (int polls = 0; polls < MOST_POLLS;) {
		const int ready = poll(&waiting, 1, POLL_MILLISECONDS);

		if (ready > 0 || (ready < 0 && errno != EINTR))
			return ready > 0;
		polls += ready == 0;
	}
	return false;
}

static bool receive_area(void)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control = {0};
	struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = sizeof(control)};
	int memory;

	if (!await_message() || recvmsg(descriptor, &message, MSG_CMSG_CLOEXEC) != 1 ||
	    control.header.cmsg_type != SCM_RIGHTS)
		return false;
	memcpy(&memory, CMSG_DATA(&control.header), sizeof(memory));

	void *mapped = mmap(NULL, sizeof(*area), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);

	(void)close(memory);
	if (mapped != MAP_FAILED)
		area = mapped;
	return mapped != MAP_FAILED || give_up();
}

/* Once our recorder has gone, another user could take its name. */
static bool is_our_users(void)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
	       peer.uid == geteuid();
}

/* A child cannot use its parent's GPU. One whose parent had not begun to makes its own connection.
 */
static void after_fork_in_child(void)
{
	(void)disconnect();
	tables_unlock();
}

static void prepare_once(void)
{
	const char *name = getenv(RECORDER_VARIABLE);

	if (name && strlen(name) < sizeof(recorder.sun_path) - 1 &&
	    pthread_atfork(tables_lock, tables_unlock, after_fork_in_child) == 0)
		memcpy(recorder.sun_path + 1, name, strlen(name));
}

/* Before the program can change its environment. Another library's constructor may come earlier
 * still. */
__attribute__((constructor)) static void prepare(void)
{
	(void)pthread_once(&prepared, prepare_once);
}

static void connect_once(void)
{
	int cancelling;

	prepare();
	if (!recorder.sun_path[1])
		return;
	(void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
	descriptor = open_connection();
	if (descriptor < 0 || fstat(descriptor, &identity) != 0 || !is_our_users() ||
	    !connection_send(MESSAGE_HELLO, 0) || !receive_area())
		(void)disconnect();
	(void)pthread_setcancelstate(cancelling, &cancelling);
}

struct shared_area *connection_area(void)
{
	return pthread_once(&connected, connect_once) == 0 ? area : NULL;
}

bool connection_send(enum message_kind kind, uint32_t value)
{
	const struct protocol_message message = {kind, value};

	return (is_still_ours() &&
		send(descriptor, &message, sizeof(message), MSG_NOSIGNAL) == sizeof(message)) ||
	       give_up();
}

bool connection_receive(struct protocol_message *message)
{
	return (await_message() && is_still_ours() &&
		recv(descriptor, message, sizeof(*message), 0) == sizeof(*message)) ||
	       give_up();
}
