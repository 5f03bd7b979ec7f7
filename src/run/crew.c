#include "run/crew.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>

#include "analysis/limits.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "base/units.h"
#include "run/signals.h"
#include "workload/peer/peer.h"

#define TURN_SECONDS 0.1

/* Without persistence mode, starting the driver on eight large GPUs can take a minute. */
#define PREPARING_SECONDS 120.0
#define CLEANING_SECONDS 60.0
#define WATCHER_SECONDS 10.0

/* After a signal, for workers to end their sweep and for the counters to be read. */
#define PATIENCE_SECONDS 3.0

/* And this much more if all have stopped, and are only giving their memory back. */
#define TIDYING_SECONDS 12.0

#define DYING_SECONDS 0.5

bool crew_start(struct crew *crew, struct child *child, const char *role, const struct job *job,
		const char *visible, struct error *error)
{
	const char *library_path = getenv("LD_LIBRARY_PATH");
	text_list settings = {0};

	if (visible)
		texts_add(&settings, "CUDA_VISIBLE_DEVICES=%s", visible);
	/* Loading libcuda by its path would mix it with the system's compiler. */
	if (job->driver_folder)
		texts_add(&settings, "LD_LIBRARY_PATH=%s%s%s", job->driver_folder,
			  library_path && library_path[0] ? ":" : "", text_or(library_path, ""));
	if (job->driver_folder || crew->supervision->without_jit_cache)
		texts_add(&settings, "CUDA_CACHE_DISABLE=1");

	const bool started = child_start(child, role, job, &settings, error);

	texts_free(&settings);
	return started;
}

struct job crew_assign(struct crew *crew, uint64_t slot, const struct job *job)
{
	const struct gpu_record *gpu = &crew->record->gpus.items[slot];
	struct slot *own = &crew->slots.items[slot];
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
	own->has_worked = false;
	schema_clear(&progress_schema, &own->progress);
	return assigned;
}

bool slot_is_at_work(const struct crew *crew, const struct slot *slot)
{
	const struct child *child = slot->is_linked ? &crew->peers : &slot->worker;

	return child_is_live(child) && !child->done;
}

/* The children that serve all GPUs, and from FIRST_WORKER on one for each slot. */
enum { FINDER, WATCHER, PEERS, FIRST_WORKER };

/* NULL after the last. */
static struct child *nth_child(struct crew *crew, uint64_t n)
{
	struct child *const helpers[] = {&crew->finder, &crew->watcher, &crew->peers};

	if (n < FIRST_WORKER)
		return helpers[n];
	return n - FIRST_WORKER < crew->slots.count ? &crew->slots.items[n - FIRST_WORKER].worker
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
static void give_up(struct crew *crew, uint64_t n, enum code code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *reason = text_format_list(format, arguments);
	va_end(arguments);
	if (n == PEERS)
		links_break_off(crew, code, reason);
	else
		notes_add(n < FIRST_WORKER ? &crew->record->problems
					   : &crew->record->gpus.items[n - FIRST_WORKER].problems,
			  code, "%s", reason);
	free(reason);
	child_kill(nth_child(crew, n));
}

static void wait_for_news(struct crew *crew, double seconds)
{
	struct pollfd *lines = allocate(2 * (crew->slots.count + FIRST_WORKER), sizeof(*lines));
	nfds_t count = 0;

	for (const struct child *child; (child = nth_child(crew, count / 2));) {
		lines[count++] = (struct pollfd){child->line.descriptor, POLLIN};
		lines[count++] = (struct pollfd){child->output.descriptor, POLLIN};
		/* It is on its way out, and its SIGCHLD may come before poll() does. */
		if (child->pid > 0 && child->line.descriptor < 0)
			seconds = fmin(seconds, 0.002);
	}
	/* A signal only ends the wait early, which is what it should do. */
	(void)poll(lines, count, (int)ceil(fmax(seconds, 0) * 1000));
	free(lines);
}

static void hear(struct crew *crew, uint64_t n)
{
	static bool (*const hearers[])(struct crew *, const json_t *,
				       struct error *) = {hear_finder, hear_watcher, hear_peers};
	struct child *child = nth_child(crew, n);
	struct error error = {0};

	for (json_t *message; (message = child_receive(child)); json_decref(message))
		if (!(n < FIRST_WORKER ? hearers[n](crew, message, &error)
				       : hear_worker(crew, n - FIRST_WORKER, message, &error)))
			give_up(crew, n, CODE_WORKER_DIED, "%s made no sense: %s", nth_name(n),
				error.reason);
}

/* Such a child speaks at least ten times a second, as long as its work moves. */
static void check_work_silence(struct crew *crew, uint64_t n, enum phase phase, const char *test)
{
	const double silence = nth_child(crew, n)->silence;
	const bool is_ending = phase == PHASE_CLEANING;

	if (phase == PHASE_WORKING && silence > crew->supervision->stall_seconds + TURN_SECONDS)
		give_up(crew, n, CODE_HANG,
			"the GPU's work stood still for %s, in test %s; look for Xid lines in the "
			"kernel log (dmesg)",
			time_label(crew->supervision->stall_seconds).text, text_or(test, "set-up"));
	else if (phase != PHASE_WORKING &&
		 silence > (is_ending ? CLEANING_SECONDS : PREPARING_SECONDS))
		give_up(crew, n, CODE_DRIVER_ERROR, "the driver did not answer for %s during %s",
			time_label(silence).text, is_ending ? "clean-up" : "set-up");
}

static void check_helper_silence(struct crew *crew, uint64_t n)
{
	struct child *child = nth_child(crew, n);
	const bool is_watching = n == WATCHER && crew->has_inventory;
	const double limit = is_watching ? WATCHER_SECONDS : PREPARING_SECONDS;

	/* Between its list and our choice of GPUs, the watcher is waiting for us. */
	if (is_watching && child_is_live(&crew->finder) && !crew->finder.done)
		child->silence = 0;
	if (child->silence > limit && !child->done)
		give_up(crew, n, CODE_DRIVER_ERROR, "the driver did not answer %s for %s%s",
			nth_name(n), time_label(limit).text,
			n == WATCHER ? ", so the ECC counters are unknown" : "");
}

static void check_silence(struct crew *crew, uint64_t n)
{
	if (n < PEERS) {
		check_helper_silence(crew, n);
	} else if (n == PEERS) {
		check_work_silence(crew, n, crew->errand.phase, test_peer.name);
	} else {
		const struct progress *progress = &crew->slots.items[n - FIRST_WORKER].progress;

		check_work_silence(crew, n, progress->phase, progress->activity);
	}
}

static void check_death(struct crew *crew, uint64_t n)
{
	const struct child *child = nth_child(crew, n);

	if (!child->ended || child->done || child->killed)
		return;

	char *fate = child_fate(child);

	give_up(crew, n, CODE_WORKER_DIED, "%s %s", nth_name(n), fate);
	free(fate);
}

static void abort_all(struct crew *crew, enum code code, char *reason)
{
	struct child *child;

	crew->abort = (struct note){code, reason};
	for (uint64_t n = 0; (child = nth_child(crew, n)); n++) {
		if (child_is_live(child) && !child->done)
			give_up(crew, n, code, "%s", reason);
		child_kill(child);
	}
}

static bool all_are_tidying(const struct crew *crew)
{
	LIST_EACH(const struct slot, slot, crew->slots)
		if (child_is_live(&slot->worker) && slot->progress.phase != PHASE_CLEANING)
			return false;
	return !child_is_live(&crew->peers) || crew->errand.phase == PHASE_CLEANING;
}

/* Why the workers are to stop, or NULL. */
static char *reason_to_stop(const struct crew *crew)
{
	if (signals_count() > crew->supervision->earlier_signals)
		return text_format("%s ended the run before it was done", signals_last_name());
	for (uint64_t i = 0; i < crew->slots.count; i++) {
		const struct gpu_record *gpu = &crew->record->gpus.items[i];
		const struct limit *limit = harmful_breach(&crew->supervision->stop_at, gpu);

		if (limit)
			return text_format("GPU %" PRIu64
					   " broke the limit %s, which ended the run",
					   gpu->index, limit->text);
	}
	return NULL;
}

static void check_deadlines(struct crew *crew, double now)
{
	if (!crew->stop_reason && (crew->stop_reason = reason_to_stop(crew))) {
		crew->stop_by = now + PATIENCE_SECONDS;
		LIST_EACH(struct slot, slot, crew->slots)
			child_ask_to_stop(&slot->worker);
		child_ask_to_stop(&crew->peers);
	}
	if (now >= crew->supervision->deadline)
		abort_all(crew, CODE_DEADLINE,
			  text_copy("--timeout ended the run before it was done"));
	else if (now >= crew->stop_by + (all_are_tidying(crew) ? TIDYING_SECONDS : 0) ||
		 (crew->stop_reason && crew->slots.count == 0))
		abort_all(crew, CODE_INTERRUPTED, text_copy(crew->stop_reason));
}

static void hold_meeting(struct crew *crew)
{
	bool anyone_waits = false;

	LIST_EACH(const struct slot, slot, crew->slots) {
		const bool has_come = slot->progress.meetings > crew->meetings_held;

		if (!has_come && child_is_live(&slot->worker) &&
		    slot->progress.phase != PHASE_CLEANING)
			return;
		anyone_waits |= has_come;
	}
	if (!anyone_waits)
		return;
	crew->meetings_held++;
	LIST_EACH(struct slot, slot, crew->slots)
		child_let_go_on(&slot->worker);
}

static void show(struct crew *crew)
{
	struct live_gpu *gpus = allocate(crew->slots.count, sizeof(*gpus));

	LIST_EACH(const struct slot, slot, crew->slots) {
		const ptrdiff_t i = slot - crew->slots.items;

		gpus[i] = (struct live_gpu){&crew->record->gpus.items[i], &slot->progress,
					    &slot->reading, slot_is_at_work(crew, slot)};
	}
	crew->observer->update(crew->observer->context, crew->record, gpus);
	free(gpus);
}

bool crew_turn(struct crew *crew)
{
	struct child *child;

	if (crew->abort.reason)
		return false;
	wait_for_news(crew, fmin(TURN_SECONDS, crew->supervision->deadline - clock_now()));

	const double now = clock_now();
	/* A turn that took far too long was spent stopped by Ctrl-Z, as were the children. */
	const double elapsed = fmin(now - crew->turned_at, 2 * TURN_SECONDS);

	crew->turned_at = now;
	crew->record->seconds = now - crew->started;
	for (uint64_t n = 0; (child = nth_child(crew, n)); n++) {
		child_poll(child, elapsed);
		hear(crew, n);
		if (child_is_live(child))
			check_silence(crew, n);
		check_death(crew, n);
	}
	hold_meeting(crew);
	check_deadlines(crew, now);
	/* Also while the driver starts, so that a run killed then leaves no older verdict. */
	if (crew->observer && crew->slots.count == crew->record->gpus.count)
		show(crew);
	return !crew->abort.reason;
}

void crew_dismiss(struct crew *crew)
{
	const double until = clock_now() + DYING_SECONDS;
	struct child *child;

	for (uint64_t n = 0; (child = nth_child(crew, n)); n++)
		child_kill(child);
	for (uint64_t n = 0; (child = nth_child(crew, n)); n++) {
		/* One that has done all its work and holds no memory needs no waiting for. */
		const bool matters = n >= PEERS || !child->done;

		for (child_poll(child, 0); matters && child->pid > 0 && clock_now() < until;
		     child_poll(child, 0))
			clock_sleep(0.002);
		if (matters && child->pid > 0)
			notes_add(&crew->record->warnings, CODE_LEFT_BEHIND,
				  "%s, process %d, is stuck in the driver and was left behind",
				  nth_name(n), (int)child->pid);
		child_free(child);
	}
}
