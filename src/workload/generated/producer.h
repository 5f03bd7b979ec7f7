/*
 * A process that generates and compiles a series of programs ahead of their launches. It uses the
 * driver's compiler with no context, so it takes nothing of the GPU, and its crash or hang costs
 * one program. It waits whenever its pipe to the worker is full.
 */
#ifndef WORKLOAD_GENERATED_PRODUCER_H
#define WORKLOAD_GENERATED_PRODUCER_H

#include <sys/types.h>

#include "record/generated.h"
#include "workload/engine/session.h"
#include "workload/generated/long_program.h"

#define ROLE_PRODUCER "__producer"

/*
 * A program takes a small part of a second. The compiler has hung if it uses this much CPU time, or
 * none for this long. Neither happens merely because the host is busy.
 */
enum { HANG_SECONDS = 4 };

/* Both ends are this very program, so structs go through the pipes as they are. */
struct program_series {
	uint64_t seed;	 /* of the next program */
	uint64_t stride; /* in programs; 0 for just one */
	uint64_t segment_count;
	uint64_t architecture;
	uint64_t level;
};

/* The cubin follows, unless the compiler refused the program. */
struct product_header {
	struct recipe recipe;
	uint64_t cubin_bytes;
};

struct producer {
	struct program_series series;
	uint64_t pipe_bytes; /* how far it works ahead; 0 for the default */
	pid_t pid;	     /* 0 while there is no process */
	int pipe;
};

struct product {
	uint64_t seed;
	enum discard_reason failure;
	struct recipe recipe;
	char *cubin; /* NULL after a failure; the caller frees it */
};

/* Does nothing if it runs already. A failure goes to the session's error. */
bool producer_start(struct producer *producer, struct session *session);
void producer_stop(struct producer *producer);

bool producer_is_ready(const struct producer *producer);

/*
 * Waits for the next program, but not after `until`, which is by clock_now() and may be NAN. False
 * if that time came first, or if the job is to end.
 */
bool producer_take(struct producer *producer, struct session *session, double until,
		   struct product *product);

/* If this process was started as a producer, does that work and gives true. */
bool run_if_producer(int argc, char **argv, int *exit_status);

#endif
