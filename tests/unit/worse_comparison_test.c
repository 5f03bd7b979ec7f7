/* Worse evidence never improves a comparison's verdict, and less of it never earns a pass. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "support/made_runs.h"
#include "support/suite.h"

struct victim {
	run_list *runs;
	struct record *run;
	struct gpu_record *gpu;
	const char *result; /* the name of one that the model has */
	uint64_t *state;
};

/* From barely to grossly, so that every limit is met from both sides. */
static double draw_loss(uint64_t *state)
{
	return 1 - 0.002 * pow(400, draw_uniform(state));
}

static struct result *result_of(const struct victim *victim, struct gpu_record *gpu)
{
	return result_find(&gpu->results, victim->result) ? result_named(gpu, victim->result)
							  : NULL;
}

static void slow_one_value(const struct victim *victim)
{
	if (result_of(victim, victim->gpu))
		scale_speed(result_of(victim, victim->gpu), draw_loss(victim->state));
}

static void slow_one_run(const struct victim *victim)
{
	const double factor = draw_loss(victim->state);

	LIST_EACH(struct result, result, victim->gpu->results)
		scale_speed(result, factor);
}

static void slow_in_every_run(const struct victim *victim)
{
	const double factor = sqrt(draw_loss(victim->state));

	LIST_EACH(struct record, run, *victim->runs)
		LIST_EACH(struct gpu_record, gpu, run->gpus)
			if (text_equal(gpu->uuid, victim->gpu->uuid) && result_of(victim, gpu))
				scale_speed(result_of(victim, gpu), factor);
}

static void add_problem(const struct victim *victim)
{
	static const enum code codes[] = {CODE_ECC, CODE_REMAP, CODE_NO_PROOF, CODE_DRIVER_ERROR};

	notes_add(&victim->gpu->problems, codes[draw_below(victim->state, ARRAY_LENGTH(codes))],
		  "made up");
}

static void worsen_readings(const struct victim *victim)
{
	struct health *health = &victim->gpu->health;

	health->load.max_core_celsius += 30 * draw_uniform(victim->state);
	health->load.memory_mhz *= draw_loss(victim->state);
	health->after.ecc_corrected = or_zero(health->after.ecc_corrected) + 1;
}

static void drop_one_value(const struct victim *victim)
{
	if (result_of(victim, victim->gpu))
		remove_result(victim->gpu, result_of(victim, victim->gpu));
}

static void skip_in_every_run(const struct victim *victim)
{
	LIST_EACH(struct record, run, *victim->runs)
		LIST_EACH(struct gpu_record, gpu, run->gpus)
			if (text_equal(gpu->uuid, victim->gpu->uuid) && result_of(victim, gpu)) {
				remove_result(gpu, result_of(victim, gpu));
				*LIST_ADD(gpu->skipped) = (struct skip){text_copy(victim->result)};
			}
}

static void share_the_gpu(const struct victim *victim)
{
	victim->gpu->health.load.other_jobs = victim->gpu->health.idle.jobs = 1;
}

static void drop_readings(const struct victim *victim)
{
	victim->gpu->health.load.max_core_celsius = victim->gpu->health.load.memory_mhz = NAN;
}

static void drop_the_gpu(const struct victim *victim)
{
	if (victim->run->gpus.count == 1)
		return;
	schema_clear(&gpu_record_schema, victim->gpu);
	*victim->gpu = victim->run->gpus.items[--victim->run->gpus.count];
}

static const struct {
	void (*apply)(const struct victim *victim);
	bool removes;
	uint64_t weight; /* those that settle the verdict at once are rare */
} harms[] = {
	{slow_one_value, false, 24},  {slow_one_run, false, 8},	   {slow_in_every_run, false, 6},
	{add_problem, false, 1},      {worsen_readings, false, 2}, {drop_one_value, true, 8},
	{skip_in_every_run, true, 1}, {share_the_gpu, true, 2},	   {drop_readings, true, 2},
	{drop_the_gpu, true, 1},
};

/* One of each pace, and one whose unit is better when lower. */
static const char *const watched[] = {"verify", "latency-dram", "h2d"};

/* To one of the first so many runs. Gives whether it removed evidence. */
static bool do_harm(run_list *runs, uint64_t among, uint64_t *state)
{
	ck_assert_ptr_nonnull(runs->items);

	struct record *run = &runs->items[draw_below(state, among)];
	const struct victim victim = {runs, run,
				      &run->gpus.items[draw_below(state, run->gpus.count)],
				      watched[draw_below(state, ARRAY_LENGTH(watched))], state};
	uint64_t total = 0;
	size_t chosen = 0;

	for (size_t i = 0; i < ARRAY_LENGTH(harms); i++)
		if (draw_below(state, total += harms[i].weight) < harms[i].weight)
			chosen = i;
	harms[chosen].apply(&victim);
	return harms[chosen].removes;
}

/* Nobody can prove a loss from a figure that is gone, so a failure may become inconclusive. */
static enum verdict least_after(enum verdict before, bool removed, enum verdict without_evidence)
{
	return removed && before > without_evidence ? without_evidence : before;
}

static void add_noisy_run(run_list *runs, const struct record *model, uint64_t host, uint64_t gpus,
			  uint64_t *state, enum noise_kind kind, double percent)
{
	struct record *run = add_run(runs, model, host, gpus);

	LIST_EACH(struct gpu_record, gpu, run->gpus)
		add_noise(gpu, state, kind, percent);
}

enum { WORLDS = 10, HARMS = 10, SEEDS = 5 };

static void worsen_the_new_side(const struct record *model, uint64_t seed)
{
	uint64_t state = seed;
	const uint64_t gpus = 1 + draw_below(&state, 2);
	const enum noise_kind kind = draw_below(&state, 2) ? NOISE_HEAVY : NOISE_NORMAL;
	const double percent = 0.03 * pow(20, draw_uniform(&state));
	run_list sides[2] = {{0}};

	for (int side = 0; side < 2; side++)
		for (uint64_t runs = 3 + draw_below(&state, 7); runs > 0; runs--)
			add_noisy_run(&sides[side], model, 1, gpus, &state, kind, percent);
	ck_assert_ptr_nonnull(sides[0].items);
	if (draw_below(&state, 3) == 0)
		notes_add(&sides[0].items[0].gpus.items[0].problems, CODE_ECC, "an old fault");

	enum verdict before = verdict_of(&sides[0], &sides[1]);

	for (int harm = 0; harm < HARMS; harm++) {
		const bool removed = do_harm(&sides[1], sides[1].count, &state);
		const enum verdict after = verdict_of(&sides[0], &sides[1]);

		ck_assert_msg(after >= least_after(before, removed, VERDICT_INCONCLUSIVE),
			      "seed %" PRIu64 ", harm %d: from %s to %s", seed, harm,
			      verdict_names[before], verdict_names[after]);
		before = after;
	}
	runs_free(&sides[0]);
	runs_free(&sides[1]);
}

START_TEST(a_worse_new_side_is_never_judged_better)
{
	const struct record *model = model_run();

	for (int world = 0; world < WORLDS; world++)
		worsen_the_new_side(model, (uint64_t)_i * WORLDS + (uint64_t)world);
}
END_TEST

/* A run that is not given leaves no trace, so this can hold only for a loss that is serious. */
START_TEST(leaving_runs_out_hides_no_serious_loss)
{
	const struct record *model = model_run();
	uint64_t state = (uint64_t)_i;
	run_list sides[2] = {{0}};

	for (int run = 0; run < 16; run++)
		add_noisy_run(&sides[run % 2], model, 1, 1, &state, NOISE_HEAVY, 0.5);
	LIST_EACH(struct record, run, sides[1])
		scale_speed(result_named(run->gpus.items, "copy"), 0.92);
	while (sides[0].count > 0 && sides[1].count > 0) {
		run_list *side = &sides[draw_below(&state, 2)];

		ck_assert_int_ge(verdict_of(&sides[0], &sides[1]), VERDICT_INCONCLUSIVE);
		schema_clear(&record_schema, &side->items[--side->count]);
	}
	runs_free(&sides[0]);
	runs_free(&sides[1]);
}
END_TEST

/* A card that is barely past a limit may be back within it when a peer moves the median. */
static bool is_marginal(const struct comparison *comparison)
{
	LIST_EACH(const struct model_rate, rate, comparison->models.items[0].rates)
		LIST_EACH(const struct outlier, outlier, rate->scatter.outliers)
			if (fabs(outlier->value / rate->scatter.limit - 1) < 0.01 ||
			    fabs(outlier->value / rate->slow_limit - 1) < 0.01)
				return true;
	return false;
}

/* The peers are the measure, so the harm strikes at most a third of the hosts. */
static void worsen_the_fleet(const struct record *model, uint64_t seed)
{
	uint64_t state = seed;
	const uint64_t hosts = 4 + draw_below(&state, 12);
	const uint64_t gpus = 1 + draw_below(&state, 2);
	enum verdict before = VERDICT_PASS;
	run_list runs = {0};

	for (uint64_t host = 0; host < hosts; host++)
		add_noisy_run(&runs, model, host, gpus, &state, NOISE_NORMAL, 0.2);
	for (int harm = 0; harm < HARMS; harm++) {
		const bool removed = do_harm(&runs, hosts / 3, &state);
		struct record record = compare_runs(&runs, NULL);
		const enum verdict after = record.verdict;

		ck_assert_msg(after >= least_after(before, removed, VERDICT_WARN),
			      "seed %" PRIu64 ", harm %d: from %s to %s", seed, harm,
			      verdict_names[before], verdict_names[after]);
		before = is_marginal(record.comparison) ? VERDICT_PASS : after;
		schema_clear(&record_schema, &record);
	}
	runs_free(&runs);
}

START_TEST(a_worse_fleet_is_never_judged_better)
{
	const struct record *model = model_run();

	for (int world = 0; world < WORLDS; world++)
		worsen_the_fleet(model, (uint64_t)_i * WORLDS + (uint64_t)world);
}
END_TEST

TEST_MAIN({a_worse_new_side_is_never_judged_better, SEEDS},
	  {leaving_runs_out_hides_no_serious_loss, SEEDS},
	  {a_worse_fleet_is_never_judged_better, SEEDS})
