/* What to do next follows from what was run and seen. */
#include "analysis/advice.h"
#include "support/program.h"

#define SMALL "mem=64K l2=4K sms=1 capability=5:0 "
#define HOT "temp=95 throttle=thermal "
#define OVERCLOCKED "memory-offset=1500 "
#define BAD_CELL "stuck=0x3b18:37:1 "
#define STRESS "stress --duration 0.02"
#define DOCTOR "doctor --duration 0.01 --retention-wait 1ms --passes 2"

static const struct {
	const char *machine, *arguments, *says, *never;
} runs[] = {
	{"", "check", "\n  gpumemstress check --level standard\n  gpumemstress stress", "fans"},
	{"", "check --level standard --retention-wait 1ms", "\n  gpumemstress stress", "--level"},
	{"", "probe -t wrap-loop", "To test the card itself", "time and heat"},
	{"", STRESS, "this run was shorter", "gpumemstress stress"},
	{"", STRESS, "up to 150 W, with a limit of 250 W", "overclocked"},
	{HOT, "check", "Check the fans", "--duration"},
	{"gpus=2 1/temp=95", STRESS, "Check the fans", "hour"},
	{OVERCLOCKED, "check", "; overclocked: memory +1500 MHz", "core +"},
	{OVERCLOCKED, "check -f line", "overclocked: memory +1500 MHz", "WARN"},
	{OVERCLOCKED, DOCTOR, "remark    overclocked: memory +1500 MHz", "WARN"},
	{OVERCLOCKED, DOCTOR " -f html", "first try it at stock clocks", "WARN"},
	{"link=4:8 remapped=3", DOCTOR, "remark    3 rows remapped earlier", "WARN"},
	{BAD_CELL, "check -f json", "The driver reports stock clocks", "If it fails at stock"},
	{BAD_CELL OVERCLOCKED, "check -f json", "If it fails at stock clocks", "reports stock"},
	{BAD_CELL "wsl=1", "check -f json", "If it fails at stock clocks", "reports stock"},
	{BAD_CELL HOT, "check -f json", "It ran too hot", "overclocked"},
	{"bad-alu=0:fp32:20 sms=4", "check -f json", "return the card", "voltage to stock"},
	{HOT "ecc-rate=50", DOCTOR " -f json", "cooling", "--duration 1h"},
};

START_TEST(advice_fits_the_run)
{
	const struct run run =
		run_program(kept(SMALL "%s", runs[_i].machine), "%s --seed 1", runs[_i].arguments);

	assert_contains(run.out, runs[_i].says);
	assert_lacks(run.out, runs[_i].never);
}
END_TEST

START_TEST(the_checklist_quotes_the_warning_of_the_answer)
{
	const struct run run = run_program(SMALL HOT, DOCTOR " -f json");

	ck_assert_str_eq(text_at(run.json, "doctor.checklist.health.detail"),
			 text_at(run.json, "gpus.0.warnings.0.reason"));
}
END_TEST

START_TEST(a_doctor_never_advises_what_it_has_done)
{
	struct doctor doctor = {.load_seconds = 60};
	const struct record record = {.doctor = &doctor};
	struct gpu_record gpu;

	schema_init(&gpu_record_schema, &gpu);
	assert_lacks(fitted_advice(&record, &gpu, CHECK_THE_CARD), "--level standard");
	assert_contains(fitted_advice(&record, &gpu, WATCH_ECC), "--duration");
	assert_contains(fitted_advice(&record, &gpu, REPEAT_FOR_LONGER), "--duration");
	doctor.load_seconds = 3600;
	assert_lacks(fitted_advice(&record, &gpu, WATCH_ECC), "--duration");
	assert_lacks(fitted_advice(&record, &gpu, REPEAT_FOR_LONGER), "--duration");
}
END_TEST

static const char *const more_load[] = {SEE_IF_IT_RECURS, COLLECT_MORE,	     COLLECT_MORE_ON_LINKS,
					STRESS_THE_CARD,  REPEAT_FOR_LONGER, WATCH_ECC};

START_TEST(stress_does_not_advise_stress)
{
	const struct record record = {.command = kept("stress")};
	struct gpu_record gpu;

	schema_init(&gpu_record_schema, &gpu);
	assert_lacks(fitted_advice(&record, &gpu, SEE_IF_IT_RECURS), "stress");
	assert_lacks(fitted_advice(&record, &gpu, COLLECT_MORE_ON_LINKS), "stress");
	ck_assert_ptr_null(fitted_advice(&record, &gpu, COLLECT_MORE));
}
END_TEST

START_TEST(a_hot_card_gets_no_more_load)
{
	struct gpu_record gpu;

	schema_init(&gpu_record_schema, &gpu);
	ck_assert_str_eq(fitted_advice(&(struct record){0}, &gpu, more_load[_i]), more_load[_i]);
	gpu.health.load.too_hot_seconds = 1;

	const char *advice = text_or(fitted_advice(&(struct record){0}, &gpu, more_load[_i]), "");

	assert_lacks(advice, "stress");
	assert_lacks(advice, "--duration");
}
END_TEST

TEST_MAIN(EACH(advice_fits_the_run, runs), ONCE(the_checklist_quotes_the_warning_of_the_answer),
	  ONCE(a_doctor_never_advises_what_it_has_done), ONCE(stress_does_not_advise_stress),
	  EACH(a_hot_card_gets_no_more_load, more_load))
