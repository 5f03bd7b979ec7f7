#include "run/children.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>

#include "analysis/limits/limits.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "base/process.h"
#include "base/units.h"
#include "run/signals.h"
#include "workload/peer/peer.h"

#define POLL_SECONDS 0.1

/* Without persistence mode, starting the driver on eight large GPUs can take a minute. */
#define PREPARING_SECONDS 120.0
#define CLEANING_SECONDS 60.0
#define WATCHER_SECONDS 10.0

/* After a signal, workers get this long to end their sweep, with the counters then read. */
#define STOP_SECONDS 3.0

/* They get this much more if all have stopped, and are only freeing their memory. */
#define STOP_CLEANING_SECONDS 12.0

#define KILL_SECONDS 0.5

bool run_start_child(struct run_state *run, struct child *child, const char *role,
		     const struct job *job, const char *visible, struct error *error)
{
	const char *library_path = getenv("LD_LIBRARY_PATH");
	text_list settings = {0};

	if (visible)
		texts_add(&settings, "CUDA_VISIBLE_DEVICES=%s", visible);
	/* Loading libcuda by its path would mix it with the system's compiler. */
	if (job->driver_folder)
		texts_add(&settings, "LD_LIBRARY_PATH=%s%s%s", job->driver_folder,
			  library_path && library_path[0] ? ":" : "", text_or(library_path, ""));
	if (job->driver_folder || run->supervision->without_jit_cache)
		texts_add(&settings, "CUDA_CACHE_DISABLE=1");

	const bool started = child_start(child, role, job, &settings, error);

	texts_free(&settings);
	return started;
}

struct job assign_job(struct run_state *run, uint64_t slot, const struct job *job)
{
	const struct gpu_record *gpu = &run->record->gpus.items[slot];
	struct slot *own = &run->slots.items[slot];
	struct job assigned = *job;

	assigned.uuid = gpu->uuid;
	assigned.index = gpu->index;
	assigned.drives_display = gpu->device.watchdog || gpu->board.display == ANSWER_YES;
	assigned.paged = gpu->board.paged;
	assigned.known = gpu->memory;
	assigned.known.tested_bytes = 0;
	own->read_at = clock_now();
	if (own->counted_at == 0) {
		own->counted_at = own->read_at;
		own->reading = gpu->health.idle;
	}
	own->has_worked = own->was_called = false;
	own->barriers_passed = 0;
	schema_clear(&progress_schema, &own->progress);
	return assigned;
}

bool slot_is_at_work(const struct run_state *run, const struct slot *slot)
{
	const struct child *child = slot->in_link_test ? &run->peers : &slot->worker;

	return child_is_live(child) && !child->done;
}

/* The children that serve all GPUs, and from FIRST_WORKER on one for each slot. */
enum { FINDER, WATCHER, PEERS, FIRST_WORKER };

/* Gives NULL after the last child. */
static struct child *nth_child(struct run_state *run, uint64_t n)
{
	struct child *const helpers[] = {&run->finder, &run->watcher, &run->peers};

	if (n < FIRST_WORKER)
		return helpers[n];
	return n - FIRST_WORKER < run->slots.count ? &run->slots.items[n - FIRST_WORKER].worker
						   : NULL;
}

static const char *nth_name(uint64_t n)
{
	static const char *const names[] = {"the process that finds the GPUs",
					    "the process that reads NVML",
					    "the process that tests the links", "the worker"};

	return names[smaller(n, FIRST_WORKER)];
}

/* Ends the nth child, with a problem for the GPUs that it works on, or else for the run. */
PRINTF_LIKE(4)
static void fail_child(struct run_state *run, uint64_t n, enum code code, const char *format, ...)
{
	FORMAT_ARGUMENTS(reason, format);

	if (n == PEERS)
		links_abort(run, code, reason);
	else
		notes_add(n < FIRST_WORKER ? &run->record->problems
					   : &run->record->gpus.items[n - FIRST_WORKER].problems,
			  code, "%s", reason);
	free(reason);
	child_kill(nth_child(run, n));
}

static void wait_for_messages(struct run_state *run, double seconds)
{
	struct pollfd *inputs = allocate(2 * (run->slots.count + FIRST_WORKER), sizeof(*inputs));
	nfds_t count = 0;

	for (const struct child *child; (child = nth_child(run, count / 2));) {
		inputs[count++] = (struct pollfd){child->messages.descriptor, POLLIN};
		inputs[count++] = (struct pollfd){child->output.descriptor, POLLIN};
		/* This child is exiting, and its SIGCHLD may come before poll() starts. */
		if (child->pid > 0 && child->messages.descriptor < 0)
			seconds = fmin(seconds, 0.002);
	}
	/* A signal only ends the wait early, which is what it should do. */
	(void)poll(inputs, count, (int)ceil(fmax(seconds, 0) * 1000));
	free(inputs);
}

static void handle_messages(struct run_state *run, uint64_t n)
{
	static bool (*const handlers[])(struct run_state *, const json_t *, struct error *) = {
		handle_finder, handle_watcher, handle_peers};
	struct child *child = nth_child(run, n);
	struct error error = {0};

	for (json_t *message; (message = child_receive(child)); json_decref(message))
		if (!(n < FIRST_WORKER ? handlers[n](run, message, &error)
				       : handle_worker(run, n - FIRST_WORKER, message, &error)))
			fail_child(run, n, CODE_WORKER_DIED, "%s sent an invalid message: %s",
				   nth_name(n), error.reason);
}

/* A child at work sends at least ten messages a second, as long as its work progresses. */
static void check_work_silence(struct run_state *run, uint64_t n, enum phase phase,
			       const char *test)
{
	const double silence = nth_child(run, n)->silence;
	const bool is_ending = phase == PHASE_CLEANING;

	if (phase == PHASE_WORKING && silence > run->supervision->stall_seconds + POLL_SECONDS)
		fail_child(run, n, CODE_HANG,
			   "the GPU made no progress for %s, in test %s; look for Xid lines in the "
			   "kernel log (dmesg)",
			   time_label(run->supervision->stall_seconds).text,
			   text_or(test, "set-up"));
	else if (phase != PHASE_WORKING &&
		 silence > (is_ending ? CLEANING_SECONDS : PREPARING_SECONDS))
		fail_child(run, n, CODE_DRIVER_ERROR, "the driver did not answer for %s during %s",
			   time_label(silence).text, is_ending ? "clean-up" : "set-up");
}

static void check_helper_silence(struct run_state *run, uint64_t n)
{
	struct child *child = nth_child(run, n);
	const bool is_watching = n == WATCHER && run->has_inventory;
	const double limit = is_watching ? WATCHER_SECONDS : PREPARING_SECONDS;

	/* Between its list and our choice of GPUs, the watcher is waiting for us. */
	if (is_watching && child_is_live(&run->finder) && !run->finder.done)
		child->silence = 0;
	if (child->silence > limit && !child->done)
		fail_child(run, n, CODE_DRIVER_ERROR, "the driver did not answer %s for %s%s",
			   nth_name(n), time_label(limit).text,
			   n == WATCHER ? ", so the ECC counters are unknown" : "");
}

static void check_silence(struct run_state *run, uint64_t n)
{
	if (n < PEERS) {
		check_helper_silence(run, n);
	} else if (n == PEERS) {
		check_work_silence(run, n, run->step.phase, test_peer.name);
	} else {
		const struct progress *progress = &run->slots.items[n - FIRST_WORKER].progress;

		check_work_silence(run, n, progress->phase, progress->activity);
	}
}

static void check_death(struct run_state *run, uint64_t n)
{
	const struct child *child = nth_child(run, n);

	if (child->ended && !child->done && !child->killed)
		fail_child(run, n, CODE_WORKER_DIED, "%s %s%s%.200s", nth_name(n),
			   process_end_of(child->status).text, child->last_output ? ": " : "",
			   text_or(child->last_output, ""));
}

static void abort_all(struct run_state *run, enum code code, char *reason)
{
	struct child *child;

	run->abort = (struct note){code, reason};
	for (uint64_t n = 0; (child = nth_child(run, n)); n++) {
		if (child_is_live(child) && !child->done)
			fail_child(run, n, code, "%s", reason);
		child_kill(child);
	}
}

static bool all_are_cleaning(const struct run_state *run)
{
	LIST_EACH(const struct slot, slot, run->slots)
		if (child_is_live(&slot->worker) && slot->progress.phase != PHASE_CLEANING)
			return false;
	return !child_is_live(&run->peers) || run->step.phase == PHASE_CLEANING;
}

/* Why the workers are to stop, or NULL. */
static char *reason_to_stop(const struct run_state *run)
{
	if (signals_count() > run->supervision->earlier_signals)
		return text_format("%s ended the run before it was done", signals_last_name());
	for (uint64_t i = 0; i < run->slots.count; i++) {
		const struct gpu_record *gpu = &run->record->gpus.items[i];
		const struct limit *limit = harmful_breach(&run->supervision->stop_at, gpu);

		if (limit)
			return text_format("GPU %" PRIu64
					   " broke the limit %s, which ended the run",
					   gpu->index, limit->text);
	}
	return NULL;
}

static void check_deadlines(struct run_state *run, double now)
{
	if (!run->stop_reason && (run->stop_reason = reason_to_stop(run))) {
		run->stop_deadline = now + STOP_SECONDS;
		LIST_EACH(struct slot, slot, run->slots)
			child_ask_to_stop(&slot->worker);
		child_ask_to_stop(&run->peers);
	}
	if (now >= run->supervision->deadline)
		abort_all(run, CODE_DEADLINE,
			  text_copy("--timeout ended the run before it was done"));
	else if (now >= run->stop_deadline + (all_are_cleaning(run) ? STOP_CLEANING_SECONDS : 0) ||
		 (run->stop_reason && run->slots.count == 0))
		abort_all(run, CODE_INTERRUPTED, text_copy(run->stop_reason));
}

static void notify_observer(struct run_state *run)
{
	struct live_gpu *gpus = allocate(run->slots.count, sizeof(*gpus));

	LIST_EACH(const struct slot, slot, run->slots) {
		const ptrdiff_t i = slot - run->slots.items;

		gpus[i] = (struct live_gpu){&run->record->gpus.items[i], &slot->progress,
					    &slot->reading, slot_is_at_work(run, slot)};
	}
	run->observer->update(run->observer->context, run->record, gpus);
	free(gpus);
}

bool poll_children(struct run_state *run)
{
	struct child *child;

	if (run->abort.reason)
		return false;
	wait_for_messages(run, fmin(POLL_SECONDS, run->supervision->deadline - clock_now()));

	const double now = clock_now();
	/* A much longer gap means that Ctrl-Z stopped us, and the children too. */
	const double elapsed = fmin(now - run->polled_at, 2 * POLL_SECONDS);

	run->polled_at = now;
	run->record->seconds = now - run->started;
	for (uint64_t n = 0; (child = nth_child(run, n)); n++) {
		child_poll(child, elapsed);
		handle_messages(run, n);
		if (child_is_live(child))
			check_silence(run, n);
		check_death(run, n);
	}
	serve_barrier(run, now);
	check_deadlines(run, now);
	/* This runs while the driver starts too, so that a kill then leaves no older verdict. */
	if (run->slots.count == run->record->gpus.count)
		notify_observer(run);
	return !run->abort.reason;
}

void kill_children(struct run_state *run)
{
	const double until = clock_now() + KILL_SECONDS;
	struct child *child;

	for (uint64_t n = 0; (child = nth_child(run, n)); n++)
		child_kill(child);
	for (uint64_t n = 0; (child = nth_child(run, n)); n++) {
		/* A finder or watcher that is done holds no GPU memory, and is not waited for. */
		const bool matters = n >= PEERS || !child->done;

		for (child_poll(child, 0); matters && child->pid > 0 && clock_now() < until;
		     child_poll(child, 0))
			clock_sleep(0.002);
		if (matters && child->pid > 0)
			notes_add(&run->record->warnings, CODE_LEFT_BEHIND,
				  "%s, process %d, is stuck in the driver and was left behind",
				  nth_name(n), (int)child->pid);
		child_free(child);
	}
}
