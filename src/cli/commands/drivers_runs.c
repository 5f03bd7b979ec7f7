#include "cli/commands/drivers_runs.h"

#include <inttypes.h>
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

/* Of a run that passed; its load still tells the extremes. */
enum { SAMPLES_KEPT = 3 };

enum { FUZZ_SEED = 1 };

struct contender {
	const char *label;
	uint64_t runs;
	bool is_out; /* no GPU finished its benchmarks, so more rounds would only waste time */
	bool kernel_is_out; /* the user's kernel did not pass, so its time is of no use */
};

struct contest {
	const struct settings *settings;
	struct record *record;
	struct contender *drivers;
	uint64_t count;
	double started;
	double saved_at;
	bool is_over;
	uint64_t round_number; /* of the benchmarks, from 1 */
};

static bool any_is_on_a_result(const limit_list *limits)
{
	LIST_EACH(const struct limit, limit, *limits)
		if (!metric_named(limit->name))
			return true;
	return false;
}

static void set_round_options(struct subrun *subrun, const struct contest *contest,
			      const char *driver)
{
	const struct job *job = &contest->settings->job;

	if (!text_equal(driver, SYSTEM_DRIVER))
		subrun_set(subrun, "driver", driver);
	if (subrun->kind == TO_DRIVERS_FUZZ) {
		subrun_set_count(subrun, "programs", job->fuzz.programs);
		/* The programs after a reboot must be those before it. */
		subrun_set_count(subrun, "seed", FUZZ_SEED);
	}
	/* Only the first run of a user's kernel tries every level. */
	if (subrun->kind == TO_DRIVERS_KERNEL && contest->round_number > 1)
		subrun_set_count(subrun, "jit-opt", smaller(job->jit_level, DEFAULT_JIT_LEVEL));
	/* Whoever brings a kernel wants its time, and not to wait for the memory's. */
	if (subrun->kind == TO_DRIVERS_BENCH && job->probe.ptx.path && job->tests.count == 0 &&
	    !any_is_on_a_result(&contest->settings->limits))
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

static void run_once(const struct contest *contest, enum subrun_kind kind, const char *driver,
		     struct record *round)
{
	struct subrun subrun = {contest->settings, kind};

	set_round_options(&subrun, contest, driver);
	subrun_begin(&subrun, round);
	subrun_run(&subrun, round, NULL);
	LIST_EACH(struct gpu_record, gpu, round->gpus)
		if (gpu->verdict == VERDICT_PASS)
			thin_samples(&gpu->health);
}

/* The rounds are kept sorted by driver. */
static void file_round(struct contest *contest, struct contender *driver,
		       const struct record *round)
{
	struct record *record = contest->record;
	uint64_t place = 0;

	for (const struct contender *other = contest->drivers; other <= driver; other++)
		place += other->runs;
	(void)LIST_ADD(record->rounds);
	memmove(&record->rounds.items[place + 1], &record->rounds.items[place],
		(record->rounds.count - 1 - place) * sizeof(*round));
	record->rounds.items[place] = *round;
	record->simulated |= round->simulated;
	driver->runs++;
}

static void forget_comparison(struct record *record)
{
	if (record->comparison)
		schema_clear(&comparison_schema, record->comparison);
	free(record->comparison);
	record->comparison = NULL;
}

static void remark_on_method(const struct contest *contest, text_list *remarks)
{
	bool swapped = false;

	for (uint64_t i = 0; i < contest->count; i++)
		swapped |= !text_equal(contest->drivers[i].label, SYSTEM_DRIVER);
	if (swapped)
		texts_add(remarks, "Only the driver's user space was swapped; the kernel module "
				   "stayed the same. That needs a data-centre card.");
	if (swapped || contest->count == 1)
		texts_add(remarks, "To compare whole drivers, or on GeForce: gpumemstress drivers "
				   "-o before.json, change the driver and reboot, the same with "
				   "after.json, then compare before.json after.json.");
}

static void take_stock(const struct contest *contest)
{
	struct record *record = contest->record;
	const struct record *round = record->rounds.items;

	forget_comparison(record);
	record->seconds = clock_now() - contest->started;

	struct run_set run_set = {.comparison = record->comparison =
					  schema_new(&comparison_schema)};

	record->comparison->kind = COMPARISON_DRIVERS;
	record->comparison->threshold_percent = contest->settings->threshold_percent;
	for (uint64_t i = 0; i < contest->count; i++) {
		run_set_add_side(&run_set, contest->drivers[i].label);
		for (uint64_t run = 0; run < contest->drivers[i].runs; run++)
			run_set_add_run(&run_set, round++, contest->drivers[i].label);
	}
	compare_run_set(&run_set, &(text_list){0});
	remark_on_method(contest, &record->comparison->remarks);
	if (run_set.real_source && run_set.simulated && !record->injected)
		notes_add(&record->problems, CODE_NOT_COMPARABLE,
			  "driver %s is simulated, and %s is real", run_set.unreal_source,
			  run_set.real_source);
	run_set_free(&run_set);
}

static void save_if_due(struct contest *contest, bool has_news)
{
	struct error error = {0};

	if (contest->settings->outputs.count == 0 || contest->is_over ||
	    (!has_news && clock_now() - contest->saved_at < SAVE_SECONDS))
		return;
	take_stock(contest);
	if (!checkpoint(contest->record, contest->settings, &error))
		print_error("%s; the run goes on", error.reason);
	contest->saved_at = clock_now();
}

/* With no driver or no GPU there is nothing to compare. */
static const struct note *find_obstacle(const struct record *round)
{
	const struct note *note = notes_find(&round->problems, CODE_NO_DRIVER);

	LIST_EACH(const struct gpu_record, gpu, round->gpus)
		note = note ? note : notes_find(&gpu->problems, CODE_NO_DRIVER);
	return note || round->gpus.count > 0 ? note : round->problems.items;
}

static bool may_go_on(struct contest *contest)
{
	contest->is_over = contest->is_over ||
			   !subrun_may_start(contest->settings, &contest->record->problems);
	return !contest->is_over;
}

static void take_turn(struct contest *contest, struct contender *driver, enum subrun_kind kind,
		      const char *stage)
{
	struct record round;
	bool any_finished = false;

	if (driver->is_out || !may_go_on(contest))
		return;
	print_error("%s%s%s with driver %s", subrun_command(kind)->name,
		    kind == TO_DRIVERS_KERNEL ? " --ptx" : "", stage, driver->label);
	run_once(contest, kind, driver->label, &round);
	file_round(contest, driver, &round);

	const struct note *blocker = find_obstacle(&round);

	if (blocker)
		notes_add(&contest->record->problems, blocker->code, "driver %s: %s", driver->label,
			  blocker->reason);
	LIST_EACH(const struct gpu_record, gpu, round.gpus)
		any_finished |= gpu->complete;
	driver->is_out = kind == TO_DRIVERS_BENCH && !any_finished;
	driver->kernel_is_out |=
		kind == TO_DRIVERS_KERNEL && verdict_exit_status(round.verdict) != EXIT_PASS;
	contest->is_over =
		blocker || (round.verdict == VERDICT_FAIL && contest->settings->job.stop_on_error);
	save_if_due(contest, round.verdict == VERDICT_FAIL);
}

/* Every other round goes backwards, so that a card's warming favours no driver. */
static void run_benchmarks(struct contest *contest)
{
	const uint64_t rounds = contest->settings->rounds;

	for (uint64_t number = 1; number <= rounds; number++) {
		char *stage = text_format(", round %" PRIu64 " of %" PRIu64 ",", number, rounds);

		contest->round_number = number;
		for (uint64_t i = 0; i < contest->count; i++) {
			struct contender *driver =
				&contest->drivers[number % 2 ? i : contest->count - 1 - i];

			if (contest->settings->job.probe.ptx.path && !driver->kernel_is_out)
				take_turn(contest, driver, TO_DRIVERS_KERNEL, stage);
			take_turn(contest, driver, TO_DRIVERS_BENCH, stage);
		}
		free(stage);
	}
}

/* A driver that cannot start leaves only a message, unless another has shown a fault. */
static bool is_only_a_message(const struct record *record)
{
	bool met_obstacle = false;

	LIST_EACH(const struct record, round, record->rounds) {
		if (round->verdict == VERDICT_FAIL)
			return false;
		met_obstacle |= find_obstacle(round) != NULL;
	}
	return met_obstacle || record->rounds.count == 0;
}

void run_drivers(const struct settings *settings, struct record *record)
{
	const uint64_t count = settings->arguments.count;
	const double now = clock_now();
	struct contest contest = {
		.settings = settings,
		.record = record,
		.drivers = allocate(count, sizeof(struct contender)),
		.count = count,
		.started = now,
		.saved_at = now,
	};

	for (uint64_t i = 0; i < count; i++)
		contest.drivers[i].label = settings->arguments.items[i];
	/* The first round may take long, and no older verdict may stand meanwhile. */
	save_if_due(&contest, true);
	for (uint64_t i = 0; i < count; i++)
		take_turn(&contest, &contest.drivers[i], TO_DRIVERS_CHECK, "");
	for (uint64_t i = 0; i < count; i++)
		take_turn(&contest, &contest.drivers[i], TO_DRIVERS_PROBES, "");
	for (uint64_t i = 0; i < count && settings->job.fuzz.programs > 0; i++)
		take_turn(&contest, &contest.drivers[i], TO_DRIVERS_FUZZ, "");

	const uint64_t rounds_before = record->rounds.count;

	run_benchmarks(&contest);
	take_stock(&contest);
	if (record->rounds.count == rounds_before && is_only_a_message(record))
		forget_comparison(record);
	if (record->rounds.count > 0)
		schema_copy(&driver_schema, &record->driver, &record->rounds.items[0].driver);
	record->complete = !contest.is_over;
	free(contest.drivers);
}
