/* Threads that each work with a sandbox of their own, while the worker keeps its parent informed.
 */
#ifndef WORKLOAD_FUZZ_POOL_H
#define WORKLOAD_FUZZ_POOL_H

#include <pthread.h>

#include "workload/engine/session.h"
#include "workload/fuzz/sandbox.h"

/* What one thread works with. */
struct compile_worker {
	struct sandbox sandbox;
	struct pool *pool;
	pthread_t thread;
	uint64_t multiprocessors;
	uint64_t image_words; /* for one image on the GPU */
};

/*
 * Does the next piece of work. False if there is none left, or if it failed: an error that is then
 * in the desk's sandbox ends the job.
 */
typedef bool pool_task(struct compile_worker *worker, void *context);

struct pool {
	struct session *session;
	pool_task *task;
	void *context;
	uint64_t started; /* the desks whose sandbox could be opened */

	pthread_mutex_t lock;
	uint64_t working;
	struct error first_refusal; /* why one could not */
	atomic_bool abandoned;
};

/*
 * Runs the task until it is done, at so many desks as suit the machine, but no more than `most`.
 * The caller has set the first three members. The session's context is closed for good, since a GPU
 * may allow only one. False unless the job goes on.
 */
bool pool_run(struct pool *pool, uint64_t most);

/* A task touches the session, and its own context, only between these. */
void pool_lock(struct pool *pool);
void pool_unlock(struct pool *pool);

#endif
