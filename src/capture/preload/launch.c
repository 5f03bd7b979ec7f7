/* What happens at every launch: counting it, and now and then offering it to the recorder. */
#include <stdio.h>
#include <time.h>

#include "capture/preload/preload.h"

static uint64_t launches;

static bool is_early(const struct shared_area *area)
{
	struct timespec now;

	return area->start_ns && clock_gettime(CLOCK_MONOTONIC, &now) == 0 &&
	       (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec < area->start_ns;
}

struct counted_launch {
	struct known_handle *kernel;
	struct launch_site *site; /* NULL if it cannot be followed */
	uint32_t site_number;
	uint64_t order;
	bool is_of_interest;
};

static struct counted_launch count(struct shared_area *area, void *function, cuda_context context)
{
	struct counted_launch counted = {.site_number = MOST_SITES};

	tables_lock();
	counted.order = launches++;
	counted.kernel = handles_kernel(function);
	counted.site = counted.kernel ? handles_site(counted.kernel, context) : NULL;
	if (counted.site) {
		counted.site_number = counted.site->number;
		counted.is_of_interest = counted.site->next != 0;
		area->launches[counted.site_number]++;
	}
	tables_unlock();
	return counted;
}

/* Gives the repetition to offer, or 0. Of an obstacle the recorder hears only once. */
static uint32_t claim(struct launch_site *site, enum unsaved_reason obstacle)
{
	uint32_t repetition = 0;

	tables_lock();
	if (obstacle) {
		repetition = !(site->told >> obstacle & 1);
		site->told |= UINT32_C(1) << obstacle;
	} else if (++site->repetitions >= site->next && site->next) {
		repetition = site->repetitions;
	}
	tables_unlock();
	return repetition;
}

static void offer(const struct counted_launch *counted, enum unsaved_reason obstacle,
		  struct offered_launch *launch)
{
	const uint32_t repetition = claim(counted->site, obstacle);

	if (!repetition || !gate_close())
		return;

	/* The recorder may have gone, or have had enough, while another thread had the gate. */
	struct shared_area *area = connection_area();

	tables_lock();

	const bool is_wanted =
		area && counted->site->next && (obstacle || repetition >= counted->site->next);

	if (is_wanted) {
		launch->kernel = *counted->kernel;
		launch->code = launch->kernel.code ? *launch->kernel.code : (struct loaded_code){0};
		area->offer.site = launch->site = counted->site_number;
		area->offer.repetition = repetition;
		area->offer.obstacle = obstacle;
		area->offer.order = counted->order;
		area->offer.code_number = launch->code.number;
		area->offer.code_address = (uintptr_t)launch->code.image;
		area->offer.code_size = launch->code.size;
		(void)snprintf(area->offer.name, NAME_BYTES, "%s", launch->kernel.name);
	}
	tables_unlock();

	const uint32_t next = is_wanted ? exchange_serve(area, launch) : 0;

	tables_lock();
	if (is_wanted && (!obstacle || !next))
		counted->site->next = next;
	tables_unlock();
	gate_open();
}

cuda_status launch_watch(const struct launch_call *call)
{
	struct shared_area *area = connection_area();
	struct offered_launch launch = {
		.stream = stream_named(call->config.stream, call->is_per_thread)};

	if (!area || !call->function)
		return call->pass_on(call);
	(void)REAL(context_current, &launch.context);

	const struct counted_launch counted = count(area, call->function, launch.context);

	if (counted.is_of_interest) {
		const enum unsaved_reason obstacle = stream_is_in_graph(launch.stream)
							     ? OMITTED_IN_GRAPH
						     : is_early(area)  ? OMITTED_AS_EARLY
						     : !launch.context ? OMITTED_AS_UNREADABLE
								       : NOT_OMITTED;

		launch.call = obstacle ? NULL : call;
		offer(&counted, obstacle, &launch);
	}
	if (launch.was_made)
		return launch.status;
	gate_enter();

	const cuda_status status = call->pass_on(call);

	if (status == DRIVER_OK) {
		tables_lock();
		streams_note_use(launch.context, launch.stream);
		streams_note_launch(counted.site_number);
		tables_unlock();
	}
	gate_leave();
	return note_status(status);
}

void launch_note_graph_node(void *function)
{
	struct shared_area *area = function ? connection_area() : NULL;
	struct offered_launch launch = {0};

	if (!area)
		return;
	(void)REAL(context_current, &launch.context);

	const struct counted_launch counted = count(area, function, launch.context);

	if (counted.is_of_interest)
		offer(&counted, OMITTED_IN_GRAPH, &launch);
}
