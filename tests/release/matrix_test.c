/* Every fault model against every test, at seeded random places. Writes the table of doc/tests.md.
 */
#include "base/text.h"
#include "support/fault_models.h"

enum { TRIALS = 8, MOST_TESTS = 32 };

struct row {
	int by_test[MOST_TESTS];
	int by_quick;
	int by_standard;
	int right;
};

static const char *test_name(const json_t *tests, size_t index)
{
	return text_at(tests, kept("%zu.name", index));
}

static void count_cause(const struct fault_model *model, uint64_t trial, const struct run *run,
			struct row *row)
{
	const char *cause = text_at(run->json, "gpus.0.diagnosis.cause");

	row->right += text_equal(cause, model->cause);
	ck_assert_msg(text_equal(cause, model->cause) || text_equal(cause, "unknown"),
		      "%s is called %s", fault_settings(model, trial), cause);
}

static void try_model(const struct fault_model *model, uint64_t trial, const json_t *tests,
		      struct row *row)
{
	const struct run quick = run_with_fault(model, trial, "--stop-on-error");
	const struct run standard = run_with_fault(model, trial, "--level standard");

	ck_assert_msg(quick.status == 1 || !model->quick_finds_it, "quick missed %s",
		      fault_settings(model, trial));
	ck_assert_msg(standard.status == 1 || model->may_be_missed, "standard missed %s",
		      fault_settings(model, trial));
	row->by_quick += quick.status == 1;
	row->by_standard += standard.status == 1;
	if (quick.status == 1)
		count_cause(model, trial, &quick, &(struct row){0});
	if (standard.status == 1)
		count_cause(model, trial, &standard, row);
	for (size_t i = 0; i < json_array_size(tests); i++)
		row->by_test[i] +=
			json_integer_value(at(standard.json, kept("gpus.0.tests.%s.bad_words",
								  test_name(tests, i)))) > 0;
}

static char *heading(const json_t *tests)
{
	char *names = text_copy("| fault | cause | right | quick | standard |");
	char *rule = keep(text_copy("|---|---|--:|--:|--:|"));

	for (size_t i = 0; i < json_array_size(tests); i++) {
		text_append(&names, " %s |", test_name(tests, i));
		rule = kept("%s--:|", rule);
	}
	text_append(&names, "\n%s\n", rule);
	return names;
}

START_TEST(faults_are_found_and_their_causes_named)
{
	const struct run healthy =
		run_program(SMALL_MACHINE, "--level standard --retention-wait 1ms -f json");
	const json_t *tests = at(healthy.json, "gpus.0.tests");
	char *table = heading(tests);
	int right = 0;
	int found = 0;

	ck_assert_uint_le(json_array_size(tests), MOST_TESTS);
	for (const struct fault_model *model = fault_models; model < fault_models + FAULT_MODELS;
	     model++) {
		struct row row = {0};

		for (uint64_t trial = 1; trial <= TRIALS; trial++)
			try_model(model, trial, tests, &row);
		text_append(&table, "| %s | `%s` | %d | %d | %d |", model->name, model->cause,
			    row.right, row.by_quick, row.by_standard);
		for (size_t i = 0; i < json_array_size(tests); i++)
			text_append(&table, " %d |", row.by_test[i]);
		text_append(&table, "\n");
		right += row.right;
		found += row.by_standard;
	}
	write_text(build_path("matrix.md"), keep(table));
	ck_assert_msg(right * 100 >= found * 95, "only %d of %d causes were right", right, found);
}
END_TEST

TEST_MAIN(ONCE(faults_are_found_and_their_causes_named))
