/* Verdicts on made-up records of full-sized cards. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/limits/limits.h"
#include "analysis/verdict.h"
#include "base/number.h"
#include "cli/options/require.h"
#include "reference/pattern.h"
#include "support/suite.h"
#include "telemetry/host.h"

/* clang-format off */
enum observation {
	WRONG_WORDS, DRAM_RATE, CACHE_RATE, LATENCY, LINK_RATE, FALL, TESTED, CORE_HEAT, MEMORY_HEAT,
	SLOWED, GENERATION, WIDTH, REPLAYS, CORRECTED, UNCORRECTED, EARLIER_UNCORRECTED, HISTORY,
	ROWS, REMAP_PENDING, REMAP_FAILED, REPAIR_PENDING, SRAM, RECOVERY, XIDS, NVLINKS,
	OBSERVATIONS
};
/* clang-format on */

enum { MOST_GPUS = 3 };
#define PEAK 3352.0

/* How bad each observation is, from 0 to 1; NAN where it was not made. */
struct machine {
	double badness[MOST_GPUS][OBSERVATIONS];
	uint64_t gpus;
	uint64_t seed; /* of the Xids */
	bool mig, paged, shared, brief;
	struct policy policy;
	limit_list limits;
};

static uint64_t count(double badness, double healthy, double worst)
{
	return isnan(badness) ? UNKNOWN : (uint64_t)round(healthy + (worst - healthy) * badness);
}

static enum answer flag(double badness)
{
	if (isnan(badness))
		return ANSWER_UNKNOWN;
	return badness > 0.5 ? ANSWER_YES : ANSWER_NO;
}

static struct result *add_result(struct gpu_record *gpu, const char *name, enum reach reach,
				 enum unit unit, double median)
{
	struct result *result = schema_init(&result_schema, LIST_ADD(gpu->results));

	result->name = text_copy(name);
	result->reach = reach;
	result->unit = unit;
	result->flags = RESULT_BENCHMARK;
	result->working_set_bytes = reach == REACH_DRAM ? 79 * GIB : 8 * MIB;
	result_set_spread(result, (struct spread){median, median, median});
	return result;
}

static void make_results(struct gpu_record *gpu, const double *bad)
{
	const double generation = (double)count(fmax(bad[GENERATION], 0), 5, 1);
	const double lanes = exp2((double)count(fmax(bad[WIDTH], 0), 4, 0));
	struct result *verify = add_result(gpu, "verify", REACH_DRAM, UNIT_GBPS,
					   PEAK * (0.96 - 0.9 * bad[DRAM_RATE]));

	verify->flags |= RESULT_HEADLINE | RESULT_STEADY;
	verify->peak_gbps = PEAK;
	verify->early_gbps = verify->gbps.median;
	verify->late_gbps = verify->gbps.median * (1 - bad[FALL] / 2);
	add_result(gpu, "l2", REACH_L2, UNIT_GBPS, 7700 * (1 - 0.9 * bad[CACHE_RATE]));
	add_result(gpu, "latency-dram", REACH_DRAM, UNIT_NANOSECONDS, 360 * (1 + bad[LATENCY]));
	add_result(gpu, "h2d", REACH_LINK, UNIT_GBPS,
		   0.1 * exp2(generation) * lanes * (1 - 0.9 * bad[LINK_RATE]));
}

static void make_counters(struct health *health, const double *bad)
{
	struct counters *after = &health->after;
	const uint64_t earlier = or_zero(count(bad[EARLIER_UNCORRECTED], 0, 3));
	const uint64_t lifetime = earlier + or_zero(count(bad[HISTORY], 0, 3));

	after->remapped_rows = count(bad[ROWS], 0, 600);
	after->uncorrectable_rows = after->remapped_rows;
	after->remap_pending = flag(bad[REMAP_PENDING]);
	after->remap_failed = flag(bad[REMAP_FAILED]);
	after->repair_pending = flag(bad[REPAIR_PENDING]);
	after->sram_worn_out = flag(bad[SRAM]);
	after->recovery =
		(enum recovery)or_zero(count(bad[RECOVERY], RECOVERY_NONE, RECOVERY_REBOOT));
	after->nvlinks_up = count(bad[NVLINKS], 18, 0);
	after->ecc_uncorrected = earlier;
	after->lifetime_ecc_uncorrected = lifetime;
	after->ecc_corrected = after->link_replays = 0;
	health->before = *after;
	after->link_replays = count(bad[REPLAYS], 0, 500);
	after->ecc_corrected = count(bad[CORRECTED], 0, 300);
	health->corrected_per_second = 300 * bad[CORRECTED];
	after->ecc_uncorrected = count(bad[UNCORRECTED], (double)earlier, (double)earlier + 3);
	after->lifetime_ecc_uncorrected =
		count(bad[UNCORRECTED], (double)lifetime, (double)lifetime + 3);
}

static void make_sensors(struct health *health, const double *bad, const struct machine *machine)
{
	struct load *load = &health->load;
	uint64_t state = machine->seed;
	const uint64_t doublings = count(bad[WIDTH], 4, 0);

	load->max_core_celsius = 60 + 50 * bad[CORE_HEAT];
	load->max_memory_celsius = 70 + 40 * bad[MEMORY_HEAT];
	load->too_hot_seconds = bad[SLOWED];
	load->link.generation = count(bad[GENERATION], 5, 1);
	load->link.width = doublings == UNKNOWN ? UNKNOWN : UINT64_C(1) << doublings;
	load->other_jobs = machine->shared;
	health->xids_watched = isnan(bad[XIDS]) ? ANSWER_NO : ANSWER_YES;
	while (health->xids.count < or_zero(count(bad[XIDS], 0, 4)))
		*LIST_ADD(health->xids) = (struct xid){1 + random_next(&state) % 180, 1};
}

static struct gpu_record *add_gpu(struct record *record, const struct machine *machine)
{
	const double *bad = machine->badness[record->gpus.count];
	struct gpu_record *gpu = schema_init(&gpu_record_schema, LIST_ADD(record->gpus));
	const uint64_t tested = or_zero(count(bad[TESTED], 79, 1)) * GIB;

	gpu->index = record->gpus.count - 1;
	gpu->name = text_copy("H100");
	gpu->complete = !isnan(bad[TESTED]) && !isnan(bad[WRONG_WORDS]);
	gpu->passes = 1;
	gpu->load_seconds = machine->brief ? 0.2 : 60;
	gpu->faults.bad_words = or_zero(count(bad[WRONG_WORDS], 0, 1));
	gpu->memory = (struct memory){80 * GIB, 79 * GIB, tested, tested, 5, true, 80 * GIB};
	gpu->device.compute_capability = text_copy("9.0");
	gpu->device.l2_bytes = 50 * MIB;
	gpu->device.ecc = ANSWER_YES;
	gpu->device.mig = machine->mig;
	gpu->board.paged = machine->paged;
	gpu->board.max_link = (struct link){5, 16};
	gpu->board.core_limit_celsius = 87;
	gpu->board.memory_limit_celsius = 95;
	make_results(gpu, bad);
	make_counters(&gpu->health, bad);
	make_sensors(&gpu->health, bad, machine);
	return gpu;
}

static void make_record(struct record *record, const struct machine *machine)
{
	schema_init(&record_schema, record);
	record->complete = true;
	while (record->gpus.count < machine->gpus)
		(void)add_gpu(record, machine);
}

struct judgement {
	enum verdict first_gpu;
	char reason[400];
};

static struct judgement judge(const struct machine *machine)
{
	struct judgement judgement;
	struct record record;
	bool run_is_worst = true;

	make_record(&record, machine);
	judge_record(&record, &machine->policy);
	require_limits(&record, &machine->limits);
	judgement.first_gpu = record.gpus.items[0].verdict;
	text_fit(judgement.reason, sizeof(judgement.reason), "%s", record.gpus.items[0].reason);
	LIST_EACH(const struct gpu_record, gpu, record.gpus)
		run_is_worst &= record.verdict >= gpu->verdict;
	if (!run_is_worst)
		ck_abort_msg("a GPU's verdict is worse than the run's: %s", record.reason);
	schema_clear(&record_schema, &record);
	return judgement;
}

static double fraction(uint64_t *state)
{
	return (double)(random_next(state) >> 11) / 0x1p53;
}

static void draw_machine(struct machine *machine, const limit_list *limits, uint64_t *state)
{
	const uint64_t first_limit = random_next(state) % limits->count;

	*machine = (struct machine){.gpus = 1 + random_next(state) % MOST_GPUS};
	machine->seed = random_next(state);
	machine->mig = fraction(state) < 0.1;
	machine->paged = fraction(state) < 0.1;
	machine->shared = fraction(state) < 0.1;
	machine->brief = fraction(state) < 0.5;
	machine->policy =
		(struct policy){fraction(state) < 0.3, NAN, fraction(state) < 0.2 ? 85 : NAN};
	machine->limits.items = limits->items + first_limit;
	machine->limits.count = smaller(random_next(state) % 3, limits->count - first_limit);
	for (size_t gpu = 0; gpu < MOST_GPUS; gpu++) {
		for (size_t i = 0; i < OBSERVATIONS; i++) {
			const double draw = fraction(state);

			machine->badness[gpu][i] = draw < 0.01	 ? NAN
						   : draw < 0.05 ? fraction(state)
								 : 0;
		}
	}
}

static void parse_limits(limit_list *limits)
{
	static const char *const texts[] = {
		"verify>=85%",	      "h2d>=45",	"l2>=7000",	    "latency-dram<=400",
		"temperature<=85",    "link-width>=16", "remapped-rows<=8", "nvlinks>=18",
		"link-generation>=5", "tested>=70G",
	};

	for (size_t i = 0; i < ARRAY_LENGTH(texts); i++)
		ck_assert(limits_parse(limits, texts[i], &(struct error){0}));
}

enum { TRIALS = 20000 };

START_TEST(a_worse_observation_never_gives_a_better_verdict)
{
	uint64_t worsened[OBSERVATIONS] = {0};
	limit_list limits = {0};

	parse_limits(&limits);
	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		const uint64_t which = seed % OBSERVATIONS;
		uint64_t state = seed;
		struct machine machine;
		double *badness = &machine.badness[0][which];

		draw_machine(&machine, &limits, &state);
		*badness = fraction(&state) < 0.5 ? 0 : fraction(&state);

		const struct judgement before = judge(&machine);

		*badness += (1 - *badness) * fraction(&state);

		const struct judgement after = judge(&machine);

		if (after.first_gpu < before.first_gpu)
			ck_abort_msg("seed %" PRIu64 ": '%s' became '%s'", seed, before.reason,
				     after.reason);
		worsened[which] += after.first_gpu > before.first_gpu;
	}
	for (size_t i = 0; i < OBSERVATIONS; i++)
		ck_assert_msg(worsened[i] > 0, "observation %zu never counted", i);
	schema_free_list(&limit_schema, &limits);
}
END_TEST

/* A benchmark that did not run, and a count that only a limit asks for, are not missed. */
static bool must_be_missed(enum observation which)
{
	return which != CACHE_RATE && which != LATENCY && which != LINK_RATE && which != FALL &&
	       which != NVLINKS && which != ROWS && which != HISTORY &&
	       which != EARLIER_UNCORRECTED;
}

/*
 * What was not seen cannot convict. But it must never count for more than a good observation, nor
 * go unmentioned in a pass.
 */
START_TEST(a_missing_observation_is_never_good_news)
{
	limit_list limits = {0};
	uint64_t passes = 0;

	parse_limits(&limits);
	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		const enum observation which = (enum observation)(seed % OBSERVATIONS);
		uint64_t state = seed;
		struct machine machine;

		draw_machine(&machine, &limits, &state);
		machine.badness[0][which] = 0;
		/* A good rate has not fallen, and had a good link. */
		if (which == DRAM_RATE)
			machine.badness[0][FALL] = 0;
		if (which == LINK_RATE)
			machine.badness[0][GENERATION] = machine.badness[0][WIDTH] = 0;

		const struct judgement seen = judge(&machine);

		machine.badness[0][which] = NAN;

		const struct judgement unseen = judge(&machine);
		const bool is_silent = unseen.first_gpu == VERDICT_PASS && must_be_missed(which) &&
				       !strstr(unseen.reason, "not watched") &&
				       !strstr(unseen.reason, "not judged");

		/* Without these the run was cut short, and its figures are not yet final. */
		const bool is_cut = which == TESTED || which == WRONG_WORDS;

		if (is_silent ||
		    unseen.first_gpu < (is_cut ? VERDICT_INCONCLUSIVE : seen.first_gpu))
			ck_abort_msg("seed %" PRIu64 ": '%s' became '%s'", seed, seen.reason,
				     unseen.reason);
		passes += seen.first_gpu == VERDICT_PASS;
	}
	ck_assert_uint_gt(passes, TRIALS / 10);
	schema_free_list(&limit_schema, &limits);
}
END_TEST

static const struct machine healthy = {.gpus = 1, .policy = {false, NAN, NAN}};

static enum code code_of(struct record *record)
{
	judge_record(record, &healthy.policy);

	const enum code code = record->code;

	schema_clear(&record_schema, record);
	return code;
}

START_TEST(a_card_that_is_still_waking_is_not_slow)
{
	static const struct {
		double seconds, first_mhz, best_share;
		enum code code;
	} runs[] = {{0.2, 405, 0.3, CODE_NONE},
		    {0.2, 2619, 0.9, CODE_NONE},
		    {0.2, 2619, 0.3, CODE_SLOW},
		    {60, 405, 0.9, CODE_SLOW}};
	struct record record;

	for (size_t i = 0; i < ARRAY_LENGTH(runs); i++) {
		make_record(&record, &healthy);

		struct gpu_record *gpu = record.gpus.items;

		gpu->load_seconds = runs[i].seconds;
		gpu->health.load.min_memory_mhz = runs[i].first_mhz;
		gpu->health.load.memory_mhz = 2619;
		gpu->results.items[0].gbps =
			(struct spread){0.3 * PEAK, 0, runs[i].best_share * PEAK};
		ck_assert_int_eq(code_of(&record), runs[i].code);
	}
}
END_TEST

START_TEST(cards_of_one_model_are_not_held_to_what_their_host_decides)
{
	struct machine machine = healthy;
	struct record record;

	machine.gpus = 2;
	machine.badness[1][LATENCY] = 1;
	machine.badness[1][LINK_RATE] = 0.7;
	make_record(&record, &machine);
	ck_assert_int_eq(code_of(&record), CODE_LOW_RATE);
	make_record(&record, &machine);
	record.gpus.items[1].results.items[2].flags |= RESULT_HOST_BOUND;
	ck_assert_int_eq(code_of(&record), CODE_NONE);
}
END_TEST

static const struct {
	uint64_t used;
	uint64_t others;
	bool display;
	bool is_free;
} tenancies[] = {
	{600 * MIB, 4 * MIB, false, true},  {1100 * MIB, 520 * MIB, false, false},
	{35 * GIB, 35 * GIB, false, false}, {3 * GIB, 3 * GIB, true, true},
	{41 * GIB, 0, true, false},	    {9 * GIB, UNKNOWN, false, true},
	{35 * GIB, UNKNOWN, false, false},
};

START_TEST(memory_shows_a_job_that_no_list_does)
{
	struct gpu_record gpu;

	schema_init(&gpu_record_schema, &gpu);
	gpu.memory.total_bytes = 80 * GIB;
	gpu.memory.free_bytes = 80 * GIB - tenancies[_i].used;
	gpu.memory.others_bytes = tenancies[_i].others;
	gpu.device.watchdog = tenancies[_i].display;
	ck_assert(gpu_is_free(&gpu, &(struct error){0}) == tenancies[_i].is_free);
}
END_TEST

START_TEST(every_xid_is_told)
{
	for (uint64_t code = 1; code < 200; code++) {
		struct record record;

		make_record(&record, &healthy);
		*LIST_ADD(record.gpus.items[0].health.xids) = (struct xid){code, 1};
		judge_record(&record, &healthy.policy);
		assert_contains(record.reason, kept("Xid %" PRIu64, code));
		if (code < 8 || code > 175)
			ck_assert_int_eq(record.code, CODE_XID);
		schema_clear(&record_schema, &record);
	}
}
END_TEST

START_TEST(a_cgroups_page_cache_is_room)
{
	ck_assert(mkdir("root", 0700) == 0 && mkdir("root/job", 0700) == 0);
	ck_assert_uint_eq(cgroup_room("./root", "/job"), UNKNOWN);
	write_text("root/job/memory.max", "max\n");
	write_text("root/memory.max", "1000\n");
	write_text("root/memory.current", "990\n");
	write_text("root/memory.stat", "anon 90\nfile 900\ninactive_file 700\nactive_file 100\n");
	ck_assert_uint_eq(cgroup_room("./root", "/job"), 810);
}
END_TEST

TEST_MAIN(ONCE(a_worse_observation_never_gives_a_better_verdict),
	  ONCE(a_missing_observation_is_never_good_news),
	  ONCE(a_card_that_is_still_waking_is_not_slow),
	  ONCE(cards_of_one_model_are_not_held_to_what_their_host_decides),
	  EACH(memory_shows_a_job_that_no_list_does, tenancies), ONCE(every_xid_is_told),
	  ONCE(a_cgroups_page_cache_is_room))
