/* Faults at seeded random places and rates. Writes the tables of doc/detection.md. */
#include "base/number.h"
#include "base/text.h"
#include "reference/pattern.h"
#include "support/fault_models.h"

enum { RUNS = 50, PAIRS = 200, FULL_RUNS = 4, LEAST_NAMED_PERCENT = 90 };

/* No rule was written with these runs in view. Whoever changes the rules draws a new one. */
#define FIRST_SEED UINT64_C(834161)

#define UNTIL_FOUND "--level standard --stop-on-error"

struct round_counts {
	const struct fault_model *models[2];
	const char *command;
};

struct tally {
	int runs;
	int found;
	int right;
};

static struct round_counts trial_of(const struct fault_model *one, const struct fault_model *other,
				    uint64_t seed, const char *options)
{
	const char *faults = fault_settings(one, seed);

	if (other != one)
		faults = kept("%s %s", faults, fault_settings(other, seed));
	return (struct round_counts){{one, other}, check_command(faults, seed, options)};
}

/* Several at once, since a diagnosis spends some of its time waiting. */
static void run_trials(const struct round_counts *trials, size_t count)
{
	char *script = NULL;

	for (size_t i = 0; i < count; i++)
		text_append(&script, "%s >%zu.json 2>/dev/null || :\n", trials[i].command, i);
	write_text("trials", keep(script));

	const struct run run = run_shell("", "xargs -a trials -d '\\n' -n 1 -P 4 sh -c");

	assert_status(run, 0);
}

/* Gives the record's part about the GPU. */
static const json_t *judge(const struct round_counts *trials, size_t index, struct tally *tally)
{
	const struct round_counts *trial = &trials[index];
	const json_t *record = load_json(kept("%zu.json", index));
	const char *verdict = text_at(record, "verdict");
	const char *cause = json_string_value(at(record, "gpus.0.diagnosis.cause"));
	const bool is_right = text_equal(cause, trial->models[0]->cause) ||
			      text_equal(cause, trial->models[1]->cause);

	ck_assert_msg(is_right || !cause || text_equal(cause, "unknown"), "%s says %s",
		      trial->command, cause);
	tally->runs++;
	tally->found += text_equal(verdict, "fail") || text_equal(verdict, "inconclusive");
	tally->right += is_right;
	return at(record, "gpus.0");
}

static void find_all(const struct round_counts *trials, size_t count, struct tally *tally)
{
	run_trials(trials, count);
	for (size_t i = 0; i < count; i++) {
		(void)judge(trials, i, tally);
		ck_assert_msg(tally->found == tally->runs, "%s passes", trials[i].command);
	}
}

static void add_row(char **table, const char *name, const char *settings, const char *cause,
		    struct tally tally)
{
	text_append(table, "| %s | %s | %s | %d | %d | %d |\n", name, settings, cause, tally.runs,
		    tally.found, tally.right);
}

static struct tally try_alone(const struct fault_model *model)
{
	struct round_counts trials[RUNS];
	struct tally tally = {0};

	for (uint64_t i = 0; i < RUNS; i++)
		trials[i] = trial_of(model, model, FIRST_SEED + i, UNTIL_FOUND);
	find_all(trials, RUNS, &tally);
	return tally;
}

static struct tally try_pairs(void)
{
	struct round_counts trials[PAIRS];
	struct tally tally = {0};
	uint64_t state = scramble(FIRST_SEED);

	for (uint64_t i = 0; i < PAIRS; i++) {
		const uint64_t one = random_next(&state) % FAULT_MODELS;
		const uint64_t other =
			(one + 1 + random_next(&state) % (FAULT_MODELS - 1)) % FAULT_MODELS;

		trials[i] = trial_of(&fault_models[one], &fault_models[other],
				     FIRST_SEED + RUNS + i, UNTIL_FOUND);
	}
	find_all(trials, PAIRS, &tally);
	return tally;
}

START_TEST(every_fault_is_found_and_no_wrong_cause_is_named)
{
	char *table = text_copy("| fault | setting | cause | runs | found | named |\n"
				"|---|---|---|--:|--:|--:|\n");
	struct tally all = {0};

	for (const struct fault_model *model = fault_models; model < fault_models + FAULT_MODELS;
	     model++) {
		const struct tally tally = try_alone(model);

		add_row(&table, model->name,
			kept("`%.*s`", (int)strcspn(model->settings, "="), model->settings),
			kept("`%s`", model->cause), tally);
		all = (struct tally){all.runs + tally.runs, all.found + tally.found,
				     all.right + tally.right};
	}
	add_row(&table, "all of those", "", "", all);
	add_row(&table, "two of them at once", "", "either", try_pairs());
	write_text(build_path("causes.md"), keep(table));
	ck_assert_int_ge(100 * all.right / all.runs, LEAST_NAMED_PERCENT);
}
END_TEST

static const char *test_name(const json_t *tests, size_t index)
{
	return text_at(tests, kept("%zu.name", index));
}

static char *heading(const json_t *tests)
{
	char *names = text_copy("| fault | quick | standard |");
	char *rule = kept("|---|--:|--:|");

	for (size_t i = 0; i < json_array_size(tests); i++) {
		text_append(&names, " %s |", test_name(tests, i));
		rule = kept("%s--:|", rule);
	}
	text_append(&names, "\n%s\n", rule);
	return names;
}

static void add_detections(char **table, const struct fault_model *model, const json_t *tests)
{
	struct round_counts trials[2 * FULL_RUNS];
	const json_t *gpus[FULL_RUNS];
	struct tally quick = {0};
	struct tally standard = {0};

	for (uint64_t i = 0; i < FULL_RUNS; i++) {
		trials[i] = trial_of(model, model, FIRST_SEED + i, "--level standard");
		trials[FULL_RUNS + i] = trial_of(model, model, FIRST_SEED + i, "--level quick");
	}
	run_trials(trials, ARRAY_LENGTH(trials));
	for (size_t i = 0; i < FULL_RUNS; i++) {
		gpus[i] = judge(trials, i, &standard);
		(void)judge(trials, FULL_RUNS + i, &quick);
	}
	ck_assert_msg(standard.found == FULL_RUNS, "standard missed %s", model->name);
	ck_assert_msg(quick.found == FULL_RUNS || !model->quick_finds_it, "quick missed %s",
		      model->name);
	text_append(table, "| %s | %d | %d |", model->name, quick.found, standard.found);
	for (size_t test = 0; test < json_array_size(tests); test++) {
		const char *path = kept("tests.%s.bad_words", test_name(tests, test));
		int found = 0;

		for (size_t i = 0; i < FULL_RUNS; i++)
			found += json_integer_value(at(gpus[i], path)) > 0;
		text_append(table, " %d |", found);
	}
	text_append(table, "\n");
}

/* These runs go on after a fault, and so may look into it more than once. */
START_TEST(each_level_finds_what_it_promises)
{
	const struct run healthy = run_shell("", "%s", check_command("", 1, "-t dram,cache,host"));
	const json_t *tests = at(healthy.json, "gpus.0.tests");
	char *table = heading(tests);

	for (size_t i = 0; i < FAULT_MODELS; i++)
		add_detections(&table, &fault_models[i], tests);
	write_text(build_path("matrix.md"), keep(table));
}
END_TEST

TEST_MAIN(ONCE(every_fault_is_found_and_no_wrong_cause_is_named),
	  ONCE(each_level_finds_what_it_promises))
