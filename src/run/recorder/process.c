/* Serving one process of the program: which of the launches that it offers are saved. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "run/recorder/recording.h"

/* Repetitions 1, 4 and 16 are saved. After a passing obstacle the series goes on a little. */
enum { SPACING = 4, LAST_SAVED = 16, LAST_TRIED = 1024 };

/* Other processes wait while this one is read, so a stopped one must not hold them up for ever. */
enum { READING_MILLISECONDS = 30000, NO_LIMIT = -1 };

static bool receive(const struct recorded_process *process, int milliseconds,
		    enum message_kind kind, uint32_t *value)
{
	struct protocol_message message = {0};
	int ready;

	while ((ready = poll(&(struct pollfd){process->socket, POLLIN}, 1, milliseconds)) < 0 &&
	       errno == EINTR)
		;
	if (ready > 0 && recv(process->socket, &message, sizeof(message), 0) == sizeof(message) &&
	    message.kind == kind) {
		*value = message.value;
		return true;
	}
	process->recording->lost_processes += message.kind == MESSAGE_LOST;
	(void)shutdown(process->socket, SHUT_RDWR);
	return false;
}

static bool tell(const struct recorded_process *process, enum message_kind kind, uint64_t value)
{
	const struct protocol_message message = {kind, (uint32_t)value};

	return send(process->socket, &message, sizeof(message), MSG_NOSIGNAL) == sizeof(message);
}

enum unsaved_reason process_ask(struct recorded_process *process, enum message_kind kind,
				uint64_t count)
{
	const bool may_compile = kind == REQUEST_RUN || kind == REQUEST_DESCRIBE;
	uint32_t answer;

	return tell(process, kind, count) &&
			       receive(process, may_compile ? NO_LIMIT : READING_MILLISECONDS,
				       MESSAGE_ANSWER, &answer) &&
			       answer < OMISSION_COUNT
		       ? (enum unsaved_reason)answer
		       : OMITTED_BY_EXIT;
}

static bool send_descriptor(int socket, int descriptor)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control = {0};
	const struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
				       .msg_iovlen = 1,
				       .msg_control = &control,
				       .msg_controllen = sizeof(control)};

	control.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)),
					  .cmsg_level = SOL_SOCKET,
					  .cmsg_type = SCM_RIGHTS};
	memcpy(CMSG_DATA(&control.header), &descriptor, sizeof(descriptor));
	return sendmsg(socket, &message, MSG_NOSIGNAL) == 1;
}

static bool share_area(struct recorded_process *process)
{
	const int memory = memfd_create("gpumemstress-capture", MFD_CLOEXEC);
	void *mapped = memory >= 0 && ftruncate(memory, sizeof(*process->area)) == 0
			       ? mmap(NULL, sizeof(*process->area), PROT_READ | PROT_WRITE,
				      MAP_SHARED, memory, 0)
			       : MAP_FAILED;

	if (mapped != MAP_FAILED) {
		process->area = mapped;
		process->area->start_ns = process->recording->start_ns;
	}

	const bool ok = process->area && send_descriptor(process->socket, memory);

	(void)close(memory);
	return ok;
}

/* These end only when the other GPUs take part, which in a replay they do not. */
static bool is_collective(const char *name)
{
	return strstr(name, "ncclKernel") || strstr(name, "ncclDevKernel") ||
	       strstr(name, "ncclSym") || strstr(name, "nvshmem");
}

static uint64_t kernel_of_site(struct recorded_process *process, uint32_t site, const char *name,
			       bool needs_code)
{
	while (process->site_kernels.count <= site)
		(void)LIST_ADD(process->site_kernels);
	if (!process->site_kernels.items[site]) {
		const struct cached_code *code = needs_code ? code_of_offer(process) : NULL;

		process->site_kernels.items[site] =
			1 + recording_kernel(process->recording, name,
					     code ? code->digest : (struct digest){0});
	}
	return process->site_kernels.items[site] - 1;
}

static uint64_t next_repetition(uint64_t repetition, enum unsaved_reason omission)
{
	switch (omission) {
	case OMITTED_IN_GRAPH:
	case OMITTED_AS_EARLY:
		return 1;
	case OMITTED_AS_QUEUED:
	case OMITTED_AS_REFUSED:
	case OMITTED_AS_UNREADABLE:
		return repetition < LAST_TRIED ? SPACING * repetition : 0;
	/* Another launch may have other memory. */
	case NOT_OMITTED:
	case OMITTED_FOR_SIZE:
	case OMITTED_FOR_MANAGED:
	case OMITTED_FOR_PEER:
		return repetition < LAST_SAVED ? SPACING * repetition : 0;
	default:
		return 0;
	}
}

/* The area is the program's to overwrite by mistake, so nothing in it is taken on trust. */
static bool answer_offer(struct recorded_process *process)
{
	const struct launch_offer *offer = &process->area->offer;
	const uint32_t site = offer->site, obstacle = offer->obstacle;

	if (site >= MOST_SITES || obstacle >= OMISSION_COUNT)
		return false;

	char *name = text_head(offer->name, NAME_BYTES);
	struct kernel_launch launch = {.name = text_valid(name),
				       .process = process->number,
				       .order = offer->order,
				       .repetition = offer->repetition};
	enum unsaved_reason omission =
		!kernel_name_matches(&process->recording->request->patterns, name) ? OMITTED_BY_NAME
		: is_collective(name) ? OMITTED_AS_COLLECTIVE
				      : NOT_OMITTED;

	launch.kernel = kernel_of_site(process, site, launch.name, !omission);
	if (!omission)
		omission = obstacle ? (enum unsaved_reason)obstacle : save_launch(process, &launch);
	recording_omit(process->recording, launch.kernel, omission);

	const uint64_t next = next_repetition(launch.repetition, omission);

	launch_unload(&launch);
	schema_clear(&kernel_launch_schema, &launch);
	free(name);
	return tell(process, REQUEST_END, next);
}

static void collect_counts(const struct recorded_process *process)
{
	struct recording *recording = process->recording;
	const struct shared_area *area = process->area;
	struct program_fault fault = {process->number, area->fault};
	const uint64_t fault_site = area->fault_site;

	(void)pthread_mutex_lock(&recording->lock);
	recording->graph_launches += area->graph_launches;
	for (uint64_t site = 0; site < process->site_kernels.count; site++) {
		if (!process->site_kernels.items[site])
			continue;

		struct seen_kernel *kernel =
			&recording->kernels.items[process->site_kernels.items[site] - 1].seen;

		kernel->launches += area->launches[site];
		if (site == fault_site) {
			fault.kernel = kernel->name;
			fault.is_certain = area->fault_is_certain;
		}
	}
	if (fault.status)
		recording_add_fault(recording, fault);
	(void)pthread_mutex_unlock(&recording->lock);
}

/* The process speaks first. If it closed a connection with our message unread, Linux would report a
 * reset to us in place of its MESSAGE_LOST. */
static bool greet(struct recorded_process *process)
{
	if (!receive(process, NO_LIMIT, MESSAGE_HELLO, &(uint32_t){0}))
		return false;

	const bool ok = share_area(process);

	process->recording->lost_processes += !ok;
	return ok;
}

void *process_serve(void *argument)
{
	struct recorded_process *process = argument;
	bool ok = greet(process);

	while (ok)
		ok = receive(process, NO_LIMIT, MESSAGE_OFFER, &(uint32_t){0}) &&
		     answer_offer(process);
	(void)shutdown(process->socket, SHUT_RDWR);
	if (process->area) {
		collect_counts(process);
		(void)munmap(process->area, sizeof(*process->area));
	}
	code_caches_free(process);
	free(process->site_kernels.items);
	process->has_ended = true;
	return NULL;
}
