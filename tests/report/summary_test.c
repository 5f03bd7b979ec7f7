/* The top of a page answers the question of its command. */
#include "support/program.h"

#define SMALL "mem=64K l2=4K sms=1 capability=5:0 "

/* The verdict's box. */
static const char *top_of(struct run run)
{
	const char *start = strstr(run.out, "<p class=\"callout");

	ck_assert_ptr_nonnull(start);
	return kept("%.*s", (int)(strstr(start, "</p>") - start), start);
}

static struct run page_of(const char *record)
{
	return run_program("", "report -f html '%s'", source_path(kept("tests/data/%s", record)));
}

START_TEST(stress_gives_its_heat_and_power)
{
	const char *top = top_of(page_of("stress.json"));

	assert_contains(top, "2 min 48 s; up to 55 °C; memory up to 82 °C; up to 681 W; never");
	assert_lacks(top, "GB/s");
}
END_TEST

START_TEST(bench_gives_its_speed)
{
	const char *top = top_of(page_of("bench.json"));

	assert_contains(top, "memory 3227 GB/s (verify, 96% of peak); host link ");
	assert_contains(top_of(run_program(SMALL, "bench -f html -t latency-dram")),
			" ns (latency");
}
END_TEST

START_TEST(several_cards_give_the_worst_figures)
{
	const char *top = top_of(run_program(SMALL "gpus=2 1/efficiency=80 1/temp=71",
					     "bench -f html -t verify -o run.json"));
	const json_t *record = load_json("run.json");

	assert_contains(top, kept("the lowest of any GPU: memory %.1f GB/s",
				  number_at(record, "gpus.1.results.verify.gbps.median")));
	assert_contains(top, "up to 71 °C");
}
END_TEST

START_TEST(wrong_data_has_no_speed_and_unknown_readings_no_figure)
{
	assert_lacks(top_of(page_of("fail.json")), "GB/s");
	assert_lacks(top_of(run_program(SMALL "nvml=0", "check -f html")), "Under load");
}
END_TEST

START_TEST(a_passing_doctor_shows_the_card_and_folds_the_host)
{
	const char *page =
		run_program(SMALL, "doctor -f html --duration 0.01 --retention-wait 1ms --passes 2")
			.out;

	assert_contains(page, "<dd>SIMULATED GPU, with driver ");
	assert_contains(page, "\n<h2>GPU 0: ");
	assert_contains(page, "<summary><h2>Machine and run");
	assert_contains(page_of("fail.json").out, "\n<h2>Machine and run");
}
END_TEST

START_TEST(a_comparison_names_its_largest_regressions_first)
{
	const struct run run = run_shell(
		"", "mkdir old new && for i in 1 2 3 4 5; do "
		    "GPUSIM='" SMALL "' gpumemstress bench -t verify,h2d -o old/$i.json && "
		    "GPUSIM='" SMALL "speed=0.9 link=3:16' gpumemstress bench -t verify,h2d "
		    "-o new/$i.json; done >log; gpumemstress compare old new -f html");

	assert_contains(top_of(run), "The largest regressions: h2d -5");
	assert_contains(top_of(run), "%, verify -10.");
}
END_TEST

TEST_MAIN(ONCE(stress_gives_its_heat_and_power), ONCE(bench_gives_its_speed),
	  ONCE(several_cards_give_the_worst_figures),
	  ONCE(wrong_data_has_no_speed_and_unknown_readings_no_figure),
	  ONCE(a_passing_doctor_shows_the_card_and_folds_the_host),
	  ONCE(a_comparison_names_its_largest_regressions_first))
