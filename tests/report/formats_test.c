/* What each format says of real and simulated runs. */
#include "report/format.h"
#include "report/saved.h"
#include "support/program.h"

#define BAD_CELL "stuck=0x19b8:37:1"

/* A later release may add keys, but every value that was saved must come out again. */
static void assert_survives(json_t *saved, const json_t *shown, const char *key)
{
	if (json_is_object(saved)) {
		for (void *it = json_object_iter(saved); it; it = json_object_iter_next(saved, it))
			assert_survives(json_object_iter_value(it),
					json_object_get(shown, json_object_iter_key(it)),
					json_object_iter_key(it));
	} else if (json_array_size(saved) > 0 && json_array_size(saved) == json_array_size(shown)) {
		for (size_t i = 0; i < json_array_size(saved); i++)
			assert_survives(json_array_get(saved, i), json_array_get(shown, i), key);
	} else if (!json_equal(saved, shown) &&
		   !(json_is_number(saved) && json_is_number(shown) &&
		     json_number_value(saved) == json_number_value(shown))) {
		ck_abort_msg("\"%s\" did not survive", key);
	}
}

static void assert_opens_whole(const char *path)
{
	assert_survives(load_json(path), run_program("", "report '%s' -f json", path).json, path);
}

START_TEST(saved_records_open_whole)
{
	each_saved_record(assert_opens_whole);
}
END_TEST

/* The first release had the level only in its repeat line. */
START_TEST(of_two_jit_levels_the_last_counts)
{
	const struct run fresh = run_program("", "-t random --jit-opt 0 --jit-opt 4 -f json");
	const struct run saved = run_shell("",
					   "sed '/\"repeat\"/s/ check/& --jit-opt 0 --jit-opt 3/' "
					   "'%s' >old.json && gpumemstress report old.json -f json",
					   source_path("tests/data/check.json"));

	ck_assert_uint_eq(count_at(fresh.json, "jit_level"), 4);
	ck_assert_uint_eq(count_at(saved.json, "jit_level"), 3);
}
END_TEST

static void assert_every_format_agrees(const char *path)
{
	const json_t *saved = load_json(path);
	const char *verdict = text_at(saved, "verdict");
	const int status =
		text_equal(verdict, "fail") ? 1 : text_equal(verdict, "inconclusive") * 2;
	const char *code = text_or(json_string_value(json_object_get(saved, "code")), "pass");
	const bool tests_nothing = text_equal(text_at(saved, "command"), "info");

	for (const struct format *const *format = formats; *format; format++) {
		const struct run run = run_program("", "report '%s' -f %s", path, (*format)->name);
		const int nagios_status = status > 0 ? status + 1 : text_equal(verdict, "warn");

		assert_status(run, *format == &format_nagios ? nagios_status : status);
		if (tests_nothing && (*format == &format_markdown || *format == &format_html))
			assert_contains(run.out, "NOT TESTED");
		else if (*format != &format_text)
			ck_assert_msg(strcasestr(run.out, code), "%s of %s lacks %s",
				      (*format)->name, path, code);
	}
}

START_TEST(saved_records_have_every_format)
{
	each_saved_record(assert_every_format_agrees);
}
END_TEST

static const char *const expectations[][8] = {
	{"line", "wrong-data: [simulated] GPU 1: "},
	{"nagios", "GPUMEMSTRESS CRITICAL - wrong-data: ", " gpu0_bad_words=0;;0;0 ",
	 " gpu1_tested=262144B;"},
	{"prometheus", "\ngpumemstress_last_run_timestamp_seconds{command=\"check\"} ",
	 "_run_verdict{command=\"check\",verdict=\"fail\",code=\"wrong-data\"} 1\n",
	 "verdict=\"pass\",code=\"pass\"} 1\n", "cause=\"stored-bit\"} 1\n",
	 "_run_simulated{command=\"check\"} 1\n"},
	{"junit", "<failure type=\"wrong-data\"", "errors=\"0\"", "failures=\"0\"", "[simulated]"},
	{"csv", ",check,true,false,fail,wrong-data,", ",fail,wrong-data,stored-bit,262144,"},
	{"markdown", "**FAIL (wrong-data)**", "`0x19b8`", "**VBIOS**", "**Motherboard**",
	 "**PCIe**", "**Memory clock**", "```\ngpumemstress check --seed 0x7\n```"},
	{"html", "FAIL (wrong-data)", "Bandwidth against the peak",
	 "Wrong bits of the recorded words", "All wrong words, by bit", "SIMULATED"},
};

START_TEST(one_bad_gpu_of_two_is_told)
{
	const struct run run =
		run_program("gpus=2 1/" BAD_CELL, "--seed 7 -f %s", expectations[_i][0]);

	for (size_t i = 1; i < ARRAY_LENGTH(expectations[_i]) && expectations[_i][i]; i++)
		assert_contains(run.out, expectations[_i][i]);
}
END_TEST

static const struct {
	const char *machine;
	const char *arguments;
	int status;
} nagios_runs[] = {
	{"", "", 0},	       {BAD_CELL, "", 2},	    {"gpus=0", "", 3},
	{"", "--devcie 0", 3}, {"", "report none.json", 3},
};

START_TEST(nagios_has_its_own_exit_statuses)
{
	const struct run run =
		run_program(nagios_runs[_i].machine, "%s -f nagios", nagios_runs[_i].arguments);

	assert_status(run, nagios_runs[_i].status);
}
END_TEST

START_TEST(files_take_their_format_from_their_names)
{
	const struct run run =
		run_program("gpus=0", "-f line -o a.csv -o a.md -o a.html -o a.prom -o a.xml");

	assert_status(run, 2);
	ck_assert(text_starts(run.out, "no-gpu: "));
	assert_contains(read_text("a.csv"), ",inconclusive,no-gpu,");
	assert_contains(read_text("a.md"), "**INCONCLUSIVE (no-gpu)**");
	assert_contains(read_text("a.html"), "<strong>INCONCLUSIVE (no-gpu)");
	assert_contains(read_text("a.prom"), "gpumemstress_run_exit_status{command=\"check\"} 2\n");
	assert_contains(read_text("a.xml"), "<error type=\"no-gpu\"");
	/* These are all the attributes that junit-10.xsd allows on the root. */
	assert_contains(
		read_text("a.xml"),
		"<testsuites name=\"gpumemstress\" tests=\"1\" failures=\"0\" errors=\"1\" time=");
}
END_TEST

START_TEST(a_regression_is_told)
{
	const struct run run = run_shell(
		"",
		"mkdir old new; for i in 1 2 3; do gpumemstress bench -t verify -o old/$i.json;"
		" GPUSIM=\"$GPUSIM speed=0.9\" gpumemstress bench -t verify -o new/$i.json; done;"
		" gpumemstress compare old new -o a.csv -o a.md -o a.html -o a.prom -o a.xml");

	assert_status(run, 1);
	assert_contains(read_text("a.csv"), ",slower,true\n");
	assert_contains(read_text("a.md"), "| **regression** |");
	assert_contains(read_text("a.html"), "<line class=\"interval\"");
	assert_lacks(read_text("a.html"), "100% confidence");
	assert_contains(read_text("a.prom"), "gpumemstress_speed_change_low_ratio{");
	assert_contains(read_text("a.xml"), "<failure type=\"regression\" message=\"slower: ");
}
END_TEST

/* Two passing GPUs, of which the first has a skip, and a result that is not about memory. */
#define ADDITIONS \
	"sed -i -e '0,/\"skipped\": \\[/s//&{\"name\": \"fp8\", \"reason\": \"it needs sm_89\"}/'" \
	" -e '0,/\"results\": \\[/s//&{\"name\": \"pause\", \"group\": \"test\", \"unit\": " \
	"\"ns\", \"counted\": " \
	"\"waits\"," \
	" \"latency_ns\": {\"median\": 25, \"min\": 24, \"max\": 26}},/' run.json"

static const char *const additions[][4] = {
	{"gpus=2", "text", "\n  skipped   fp8: it needs sm_89\nGPU 1  PASS", "PASS"},
	{"", "text", "\n  skipped   fp8: it needs sm_89\n",
	 "\n  test                   ns     min     max  timed\n"
	 "  pause                25.0    24.0    26.0  waits\n"},
	{"", "markdown", "**Skipped**: fp8: it needs sm_89\n",
	 "\n| pause | 25.0 | 24.0 | 26.0 | waits |\n"},
	{"", "html", "<dd>fp8: it needs sm_89</dd>", ">pause</td><td class=\"number plain\">25.0<"},
	{"", "csv", ",fp8,,,,,,,,,,,,,,,,,,,it needs sm_89,false,,,,,,,,,,,,,,,\n",
	 ",25,waits,,,ns,25,24,26,,,,,,,,,,,,,,,,,\n"},
	{"", "csv", "\nskipped,",
	 ",finding,safe_level,unit,median,min,max,reason,asked_for,limit,measured,limit_outcome,"
	 "from,to,direct,family,known,hits,instructions,compiler,state,unconfirmed,"
	 "lifetime_ecc_corrected,lifetime_ecc_uncorrected\n"},
	{"ecc-corrected=12", "csv", "\ngpu,", ",12,0\n"},
	{"ecc-corrected=12", "prometheus", "_gpu_lifetime_ecc_uncorrected_errors{", "\"} 12\n"},
	{"", "junit", "name=\"fp8\" time=\"0.000\">\n      <skipped message=\"it needs sm_89\"/>",
	 "pass: 0 wrong words at 25.0 ns<"},
	{"", "prometheus", ",test=\"fp8\"} 1\n", ",result=\"pause\",reach=\"\"} 2.5e-08\n"},
};

START_TEST(skips_and_other_units_are_told)
{
	const struct run run = run_shell(additions[_i][0],
					 "gpumemstress -t random -f json >run.json && %s && "
					 "gpumemstress report run.json -f %s",
					 ADDITIONS, additions[_i][1]);

	assert_status(run, 0);
	assert_contains(run.out, additions[_i][2]);
	assert_contains(run.out, additions[_i][3]);
}
END_TEST

TEST_MAIN(ONCE(saved_records_open_whole), ONCE(of_two_jit_levels_the_last_counts),
	  ONCE(saved_records_have_every_format), EACH(one_bad_gpu_of_two_is_told, expectations),
	  EACH(nagios_has_its_own_exit_statuses, nagios_runs),
	  ONCE(files_take_their_format_from_their_names), ONCE(a_regression_is_told),
	  EACH(skips_and_other_units_are_told, additions))
