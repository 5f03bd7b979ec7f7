/* Compile workers: threads that each have a sandbox. The main thread reports to the parent. */
#ifndef WORKLOAD_FUZZ_POOL_H
#define WORKLOAD_FUZZ_POOL_H

#include <pthread.h>

#include "workload/engine/session.h"
#include "workload/fuzz/sandbox.h"

struct compile_worker {
	struct sandbox sandbox;
	struct pool *pool;
	pthread_t thread;
	uint64_t multiprocessors;
	uint64_t image_words; /* the most buffer words for one run */
};

/* Does the next piece of work. False if none is left, or on an error in the sandbox. */
typedef bool pool_task(struct compile_worker *worker, void *context);

struct pool {
	struct session *session;
	pool_task *task;
	void *context;
	uint64_t started; /* workers whose sandbox started */

	pthread_mutex_t lock;
	uint64_t working;
	struct error first_refusal; /* why a sandbox did not start */
	atomic_bool abandoned;
};

/*
 * Runs the task until it is done, on as many compile workers as suit the machine, up to `most`. The
 * caller sets the first three members. The session's context is closed for good, since a GPU may
 * allow only one. Returns whether the job continues.
 */
bool pool_run(struct pool *pool, uint64_t most);

/* A task must hold this lock to touch the session or its own context. */
void pool_lock(struct pool *pool);
void pool_unlock(struct pool *pool);

#endif
