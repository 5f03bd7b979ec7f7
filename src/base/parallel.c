#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/number.h"

/* Each thread may hold a large file, and a login node has other users. */
enum { MOST_THREADS = 4 };

struct queue {
	atomic_uint_fast64_t next;
	uint64_t count;
	void (*work)(uint64_t number, void *context);
	void *context;
};

static void *drain(void *shared)
{
	struct queue *queue = shared;

	for (uint64_t number; (number = atomic_fetch_add(&queue->next, 1)) < queue->count;)
		queue->work(number, queue->context);
	return NULL;
}

uint64_t count_processors(uint64_t if_unknown)
{
	cpu_set_t allowed;

	return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? (uint64_t)CPU_COUNT(&allowed)
								    : if_unknown;
}

void parallel_for(uint64_t count, void (*work)(uint64_t number, void *context), void *context)
{
	const uint64_t threads =
		smaller(smaller(count, count_processors(MOST_THREADS)), MOST_THREADS);
	struct queue queue = {.count = count, .work = work, .context = context};
	pthread_t helpers[MOST_THREADS];
	uint64_t started = 0;

	/* The work of a thread that cannot be started is left to the others. */
	while (started + 1 < threads && pthread_create(&helpers[started], NULL, drain, &queue) == 0)
		started++;
	(void)drain(&queue);
	while (started > 0)
		(void)pthread_join(helpers[--started], NULL);
}
