/* The rules that turn a grid into a finding. */
#include "analysis/compiler/outcome.h"
#include "base/number.h"
#include "support/suite.h"

/*
 * A letter for each level, and a space before the next target: right, Wrong in every run,
 * wrong in 1 run of five, wrong in its Only run, and - for not run.
 */
static const struct {
	const char *grid;
	enum probe_outcome finding;
	uint64_t safe_level;
} grids[] = {
	{"rrrrr rrrrr", PROBE_RIGHT, UNKNOWN},	  {"rrrrr rrrr-", PROBE_INCOMPLETE, UNKNOWN},
	{"", PROBE_INCOMPLETE, UNKNOWN},	  {"rrWWW rrWWW", PROBE_COMPILER, 1},
	{"rrrrW rWWWW", PROBE_COMPILER, 0},	  {"rrWrr rrrrr", PROBE_COMPILER, 1},
	{"rrW-- -----", PROBE_COMPILER, 1},	  {"Wrrrr Wrrrr", PROBE_COMPILER, UNKNOWN},
	{"rrrrr WWWWW", PROBE_COMPILER, UNKNOWN}, {"WWWWW WWWWW", PROBE_WRONG_EVERYWHERE, UNKNOWN},
	{"rr1rr rrrrr", PROBE_UNSTEADY, UNKNOWN}, {"rrWWW rrW1W", PROBE_UNSTEADY, UNKNOWN},
	{"rrO-- -----", PROBE_UNSTEADY, UNKNOWN},
};

static void add_build(struct probe *probe, char letter, uint64_t level)
{
	struct probe_build *build = schema_init(&probe_build_schema, LIST_ADD(probe->builds));

	build->level = level;
	if (letter == '-')
		return;
	build->compiled = ANSWER_YES;
	build->finished = letter != 'O';
	build->runs = letter == 'O' ? 1 : 5;
	build->wrong_runs = letter == 'W' ? 5 : letter != 'r';
	build->odd_runs = letter == '1';
}

START_TEST(a_grid_gives_its_finding)
{
	struct probe probe;
	uint64_t level = 0;

	schema_init(&probe_schema, &probe);
	for (const char *letter = grids[_i].grid; *letter; letter++) {
		if (*letter == ' ')
			level = 0;
		else
			add_build(&probe, *letter, level++);
	}
	probe_derive(&probe, false);
	ck_assert_str_eq(probe_outcome_names[probe.finding],
			 probe_outcome_names[grids[_i].finding]);
	ck_assert_uint_eq(probe.safe_level, grids[_i].safe_level);
	schema_clear(&probe_schema, &probe);
}
END_TEST

TEST_MAIN(EACH(a_grid_gives_its_finding, grids))
