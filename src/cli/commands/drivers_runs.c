#include "cli/commands/drivers_runs.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/limits/metrics.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "cli/checkpoint.h"
#include "cli/commands/command.h"
#include "cli/deliver.h"
#include "cli/subrun_record.h"
#include "compare/compare.h"
#include "generator/target.h"

/* A run that passed keeps only this many samples; its `load` still has the extremes. */
enum { SAMPLES_KEPT = 3 };

enum { FUZZ_SEED = 1 };

struct driver_state {
	const char *label;
	uint64_t runs;
	bool is_dropped;	/* no GPU finished its benchmarks, so it gets no more rounds */
	bool kernel_is_dropped; /* the user's kernel did not pass, so its time is useless */
};

struct drivers_run {
	const struct settings *settings;
	struct record *record;
	struct driver_state *drivers;
	uint64_t count;
	double started;
	double saved_at;
	bool is_over;
	uint64_t round_number; /* of the benchmarks, from 1 */
};

static bool has_result_limit(const limit_list *limits)
{
	LIST_EACH(const struct limit, limit, *limits)
		if (!metric_named(limit->name))
			return true;
	return false;
}

static bool has_user_code(const struct job *job)
{
	return job->probe.ptx.path || job->replay.folder;
}

/* A driver that takes less PTX than another would get other programs of the same seed. */
static void share_instructions(struct subrun *subrun, const struct record *record)
{
	enum instruction_set oldest = SET_COUNT - 1;

	LIST_EACH(const struct record, run, record->rounds) {
		const enum instruction_set set =
			target_for(UINT_MAX, cuda_version_of(run->driver.cuda)).set;

		if (run->driver.cuda && set < oldest)
			oldest = set;
	}
	if (oldest == SET_COUNT - 1)
		return;

	char *name = text_format("sm_%u", set_needs[oldest].architecture);

	subrun_set(subrun, "instructions", name);
	free(name);
}

static void set_subrun_options(struct subrun *subrun, const struct drivers_run *state,
			       const char *driver)
{
	const struct job *job = &state->settings->job;

	if (!text_equal(driver, SYSTEM_DRIVER))
		subrun_set(subrun, "driver", driver);
	if (subrun->kind == TO_DRIVERS_FUZZ) {
		subrun_set_count(subrun, "programs", job->fuzz.programs);
		/* The programs after a reboot must be those before it. */
		subrun_set_count(subrun, "seed", FUZZ_SEED);
		share_instructions(subrun, state->record);
	}
	/* Only the first run of a user's kernel tries every level. */
	if (subrun->kind == TO_DRIVERS_KERNEL && job->probe.ptx.path && state->round_number > 1)
		subrun_set_count(subrun, "jit-opt", smaller(job->jit_level, DEFAULT_JIT_LEVEL));
	/* With a user's kernel, the slow memory benchmarks run only on request. */
	if (subrun->kind == TO_DRIVERS_BENCH && has_user_code(job) && job->tests.count == 0 &&
	    !has_result_limit(&state->settings->limits))
		subrun_set(subrun, "test", "driver");
}

static void thin_samples(struct health *health)
{
	const uint64_t count = health->samples.count;

	if (count <= SAMPLES_KEPT)
		return;
	for (uint64_t i = 0; i < SAMPLES_KEPT; i++)
		health->samples.items[i] =
			health->samples.items[(2 * i + 1) * count / (UINT64_C(2) * SAMPLES_KEPT)];
	health->samples.count = SAMPLES_KEPT;
}

static void run_once(const struct drivers_run *state, enum subrun_kind kind, const char *driver,
		     struct record *run)
{
	struct subrun subrun = {state->settings, kind};

	set_subrun_options(&subrun, state, driver);
	subrun_begin(&subrun, run);
	subrun_run(&subrun, run, NULL);
	LIST_EACH(struct gpu_record, gpu, run->gpus)
		if (gpu->verdict == VERDICT_PASS)
			thin_samples(&gpu->health);
}

/* The sub-runs are kept sorted by driver. */
static void insert_subrun(struct drivers_run *state, struct driver_state *driver,
			  const struct record *run)
{
	struct record *record = state->record;
	uint64_t place = 0;

	for (const struct driver_state *other = state->drivers; other <= driver; other++)
		place += other->runs;
	(void)LIST_ADD(record->rounds);
	memmove(&record->rounds.items[place + 1], &record->rounds.items[place],
		(record->rounds.count - 1 - place) * sizeof(*run));
	record->rounds.items[place] = *run;
	record->simulated |= run->simulated;
	driver->runs++;
}

static void clear_comparison(struct record *record)
{
	schema_free(&comparison_schema, record->comparison);
	record->comparison = NULL;
}

static void remark_on_method(const struct drivers_run *state, text_list *remarks)
{
	bool swapped = false;

	for (uint64_t i = 0; i < state->count; i++)
		swapped |= !text_equal(state->drivers[i].label, SYSTEM_DRIVER);
	if (swapped)
		texts_add(remarks, "Only the driver's libraries were swapped; the kernel module "
				   "stayed the same. Only data-centre cards allow that.");
	if (swapped || state->count == 1)
		texts_add(remarks,
			  "To compare whole drivers, or on GeForce: run gpumemstress drivers -o "
			  "before.json, change the driver and reboot, run it with the same options "
			  "and -o after.json, and then gpumemstress compare before.json "
			  "after.json.");
}

static void update_comparison(const struct drivers_run *state)
{
	struct record *record = state->record;
	const struct record *run = record->rounds.items;

	clear_comparison(record);
	record->seconds = clock_now() - state->started;

	struct run_set run_set = {.comparison = record->comparison =
					  schema_new(&comparison_schema)};

	record->comparison->kind = COMPARISON_DRIVERS;
	record->comparison->threshold_percent = state->settings->threshold_percent;
	for (uint64_t i = 0; i < state->count; i++) {
		run_set_add_side(&run_set, state->drivers[i].label);
		for (uint64_t n = 0; n < state->drivers[i].runs; n++)
			run_set_add_run(&run_set, run++, state->drivers[i].label);
	}
	compare_run_set(&run_set, &(text_list){0});
	remark_on_method(state, &record->comparison->remarks);
	if (run_set.real_source && run_set.simulated && !record->injected)
		notes_add(&record->problems, CODE_NOT_COMPARABLE,
			  "driver %s is simulated, and %s is real", run_set.unreal_source,
			  run_set.real_source);
	run_set_free(&run_set);
}

static void save_if_due(struct drivers_run *state, bool at_once)
{
	struct error error = {0};

	if (state->settings->outputs.count == 0 || state->is_over ||
	    (!at_once && clock_now() - state->saved_at < SAVE_SECONDS))
		return;
	update_comparison(state);
	if (!checkpoint(state->record, state->settings, &error))
		print_error("%s; the run goes on", error.reason);
	state->saved_at = clock_now();
}

/* With no driver or no GPU there is nothing to compare. */
static const struct note *find_blocker(const struct record *run)
{
	const struct note *note = notes_find(&run->problems, CODE_NO_DRIVER);

	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		note = note ? note : notes_find(&gpu->problems, CODE_NO_DRIVER);
	return note || run->gpus.count > 0 ? note : run->problems.items;
}

static bool may_continue(struct drivers_run *state)
{
	state->is_over =
		state->is_over || !subrun_may_start(state->settings, &state->record->problems);
	return !state->is_over;
}

static void run_with_driver(struct drivers_run *state, struct driver_state *driver,
			    enum subrun_kind kind, const char *stage)
{
	struct record run;
	const char *option = state->settings->job.replay.folder ? " --replay" : " --ptx";
	bool any_finished = false;

	if (driver->is_dropped || !may_continue(state))
		return;
	print_error("%s%s%s with driver %s", subrun_command(kind)->name,
		    kind == TO_DRIVERS_KERNEL ? option : "", stage, driver->label);
	run_once(state, kind, driver->label, &run);
	insert_subrun(state, driver, &run);

	const struct note *blocker = find_blocker(&run);

	if (blocker)
		notes_add(&state->record->problems, blocker->code, "driver %s: %s", driver->label,
			  blocker->reason);
	LIST_EACH(const struct gpu_record, gpu, run.gpus)
		any_finished |= gpu->complete;
	driver->is_dropped = kind == TO_DRIVERS_BENCH && !any_finished;
	driver->kernel_is_dropped |=
		kind == TO_DRIVERS_KERNEL && verdict_exit_status(run.verdict) != EXIT_PASS;
	state->is_over =
		blocker || (run.verdict == VERDICT_FAIL && state->settings->job.stop_on_error);
	save_if_due(state, run.verdict == VERDICT_FAIL);
}

/* Every other round goes backwards, so that a card's warming favours no driver. */
static void run_benchmarks(struct drivers_run *state)
{
	const uint64_t rounds = state->settings->rounds;

	for (uint64_t number = 1; number <= rounds; number++) {
		char *stage = text_format(", round %" PRIu64 " of %" PRIu64 ",", number, rounds);

		state->round_number = number;
		for (uint64_t i = 0; i < state->count; i++) {
			struct driver_state *driver =
				&state->drivers[number % 2 ? i : state->count - 1 - i];

			if (has_user_code(&state->settings->job) && !driver->kernel_is_dropped)
				run_with_driver(state, driver, TO_DRIVERS_KERNEL, stage);
			run_with_driver(state, driver, TO_DRIVERS_BENCH, stage);
		}
		free(stage);
	}
}

/* A driver that cannot start leaves only a message, unless another has shown a fault. */
static bool is_only_a_message(const struct record *record)
{
	bool was_blocked = false;

	LIST_EACH(const struct record, run, record->rounds) {
		if (run->verdict == VERDICT_FAIL)
			return false;
		was_blocked |= find_blocker(run) != NULL;
	}
	return was_blocked || record->rounds.count == 0;
}

void run_drivers(const struct settings *settings, struct record *record)
{
	const uint64_t count = settings->arguments.count;
	const double now = clock_now();
	struct drivers_run state = {
		.settings = settings,
		.record = record,
		.drivers = allocate(count, sizeof(struct driver_state)),
		.count = count,
		.started = now,
		.saved_at = now,
	};

	for (uint64_t i = 0; i < count; i++)
		state.drivers[i].label = settings->arguments.items[i];
	/* The first sub-run may take long, and no older verdict may stand meanwhile. */
	save_if_due(&state, true);
	for (uint64_t i = 0; i < count; i++)
		run_with_driver(&state, &state.drivers[i], TO_DRIVERS_CHECK, "");
	for (uint64_t i = 0; i < count; i++)
		run_with_driver(&state, &state.drivers[i], TO_DRIVERS_PROBES, "");
	for (uint64_t i = 0; i < count && settings->job.fuzz.programs > 0; i++)
		run_with_driver(&state, &state.drivers[i], TO_DRIVERS_FUZZ, "");

	const uint64_t runs_before = record->rounds.count;

	run_benchmarks(&state);
	update_comparison(&state);
	if (record->rounds.count == runs_before && is_only_a_message(record))
		clear_comparison(record);
	if (record->rounds.count > 0)
		schema_copy(&driver_schema, &record->driver, &record->rounds.items[0].driver);
	record->complete = !state.is_over;
	free(state.drivers);
}
