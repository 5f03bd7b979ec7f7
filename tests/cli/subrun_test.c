/* The runs that doctor and drivers start: which options reach each, and that each can be repeated.
 */
#include "cli/commands/command.h"
#include "cli/subrun.h"
#include "support/program.h"

#define SMALL "mem=128K l2=8K"
#define DRIVERS "drivers --rounds 1 -t verify --programs 32"
#define DOCTOR "doctor --duration 0.06 --retention-wait 0.01"
#define LAUNCH "--entry scale --block 32"
#define KERNEL "--ptx k.ptx " LAUNCH " --arg random:128:f32 --arg f32:0.7"

static void make_files(void)
{
	assert_status(run_shell("", "mkdir next && cp '%s' next && cp '%s' k.ptx && cp '%s' ptxas",
				build_path("tests/sim/lib/libcuda.so.1"),
				source_path("tests/probe/kernels.ptx"),
				source_path("tests/probe/fake-ptxas.sh")),
		      0);
}

static void assert_table_says_where(const struct command *command, const struct option *table)
{
	for (const struct option *option = table; option && option->name; option++) {
		if (!command_takes(command, option))
			continue;
		ck_assert_msg(option->passed, "--%s does not say which sub-runs get it",
			      option->name);
		for (unsigned int kind = TO_NONE << 1; kind & TO_ALL; kind <<= 1)
			ck_assert_msg(!(option->passed & kind) ||
					      command_takes(subrun_command(kind), option),
				      "%s does not take --%s", subrun_command(kind)->name,
				      option->name);
	}
}

START_TEST(every_option_says_which_subruns_get_it)
{
	const struct command *const parents[] = {&command_doctor, &command_drivers, &command_probe,
						 &command_fuzz};

	for (size_t i = 0; i < ARRAY_LENGTH(parents); i++) {
		assert_table_says_where(parents[i], common_options);
		for (const struct command *const *command = commands; *command; command++)
			assert_table_says_where(parents[i], (*command)->options);
	}
}
END_TEST

static const struct {
	const char *command;
	const char *repeats[7];
} runs[] = {
	{DRIVERS " next --passes 1 --min-bandwidth 1 --jit-opt 2 --stall-timeout 50 --strict "
		 "--timeout 10m --require 'verify>=1' --threshold 3 --ptxas ./ptxas --seed 7",
	 {"check --driver next --passes 1 --min-bandwidth 1 --jit-opt 2 --stall-timeout 50 "
	  "--strict --seed 0x7",
	  "probe --driver next --stall-timeout 50 --strict --ptxas ./ptxas --seed 0x7",
	  "fuzz --driver next --programs 32 --stall-timeout 50 --strict --seed 0x1",
	  "bench --driver next --test verify --passes 1 --min-bandwidth 1 --jit-opt 2 "
	  "--stall-timeout 50 --strict --seed 0x7"}},
	{"drivers --rounds 2 --programs 0 --passes 1 " KERNEL,
	 {"check --passes 1 --seed 0x1", "probe --seed 0x1", "probe " KERNEL " --seed 0x1",
	  "bench --test driver --passes 1 --seed 0x1", "probe --jit-opt 4 " KERNEL " --seed 0x1",
	  "bench --test driver --passes 1 --seed 0x1"}},
	{"drivers --rounds 1 --programs 0 --passes 1 --require 'verify>=1' " KERNEL,
	 {"check --passes 1 --seed 0x1", "probe --seed 0x1", "probe " KERNEL " --seed 0x1",
	  "bench --passes 1 --seed 0x1"}},
	{DOCTOR " -m 64K --passes 2 --min-bandwidth 1 --jit-opt 2 --driver next --seed 7 " KERNEL
		" --save-outputs out",
	 {"check --level standard --retention-wait 0.01 --memory 64K --min-bandwidth 1 --jit-opt 2 "
	  "--driver next --seed 0x7",
	  "stress --duration 0.06 --retention-wait 0.01 --memory 64K --jit-opt 2 --driver next "
	  "--seed 0x7",
	  "probe --memory 64K --passes 2 --driver next --seed 0x7",
	  "probe --duration 0.01 --memory 64K --passes 2 --driver next " KERNEL
	  " --save-outputs out --seed 0x7"}},
};

/* A round and its repetition must agree in these. */
static const char *const alike[] = {
	"repeat", "verdict", "code", "level", "jit_level", "gpus.0.memory.tested_bytes",
};

static void assert_repeats(const json_t *round)
{
	const struct run again = run_shell(SMALL, "%s -f json", text_at(round, "repeat"));

	for (size_t i = 0; i < ARRAY_LENGTH(alike); i++) {
		const json_t *first = at(round, alike[i]);
		const json_t *second = at(again.json, alike[i]);

		ck_assert_msg(first == second || json_equal(first, second), "%s gives another %s",
			      text_at(round, "repeat"), alike[i]);
	}
}

START_TEST(each_round_gets_its_options_and_can_be_repeated)
{
	size_t count = 0;

	make_files();

	const struct run run = run_program(SMALL, "%s -f json", runs[_i].command);

	assert_code(&run, NULL);
	for (; runs[_i].repeats[count]; count++) {
		const json_t *round = at(run.json, kept("rounds.%zu", count));

		ck_assert_str_eq(text_at(round, "repeat"),
				 kept("gpumemstress %s", runs[_i].repeats[count]));
		assert_repeats(round);
	}
	ck_assert_uint_eq(length_at(run.json, "rounds"), count);
}
END_TEST

START_TEST(a_round_that_was_too_slow_is_so_again)
{
	const struct run run = run_program(SMALL, DOCTOR " --min-bandwidth 99999 -f json");

	ck_assert_str_eq(text_at(run.json, "rounds.0.code"), "slow");
	assert_repeats(at(run.json, "rounds.0"));
}
END_TEST

START_TEST(with_ptxas_it_is_still_each_driver_that_is_fuzzed)
{
	make_files();
	write_text("next/gpusim.conf", "miscompile=3-4:sad");

	const struct run run =
		run_program(SMALL, DRIVERS " system next --programs 256 --ptxas ./ptxas -f json");

	assert_code(&run, "regression");
	ck_assert_str_eq(text_at(run.json, "rounds.6.gpus.0.fuzz.compiler"), "jit");
}
END_TEST

static const char *const readers[] = {
	"drivers --rounds 2 --programs 0 -t verify --passes 1 --require @<(echo 'memory>=4K')",
	DOCTOR,
};

START_TEST(pipes_serve_every_round)
{
	make_files();
	write_text("run.sh", kept("cat k.ptx | gpumemstress %s --ptx - " LAUNCH
				  " --arg file:<(printf %%128s):f32 --arg f32:2 "
				  "--expect 1=file:<(printf '00\\360 %%.0s' {1..32}) -f json",
				  readers[_i]));

	const struct run run = run_shell(SMALL, "bash run.sh");

	assert_code(&run, NULL);
}
END_TEST

static const char *const with_rounds[] = {DOCTOR, DRIVERS};

START_TEST(only_the_chosen_gpu_is_used)
{
	const struct run run = run_program(SMALL " gpus=2", "%s -d 1 -f json", with_rounds[_i]);

	ck_assert_uint_ge(length_at(run.json, "rounds"), 3);
	for (size_t i = 0; i < length_at(run.json, "rounds"); i++) {
		ck_assert_uint_eq(length_at(run.json, kept("rounds.%zu.gpus", i)), 1);
		ck_assert_uint_eq(count_at(run.json, kept("rounds.%zu.gpus.0.index", i)), 1);
	}
}
END_TEST

START_TEST(a_value_may_look_like_an_option)
{
	make_files();
	assert_status(run_shell("", "mv next ./--next"), 0);

	const struct run run = run_program(SMALL, DRIVERS " --passes 1 -f json -- --next");

	assert_code(&run, NULL);
	assert_repeats(at(run.json, "rounds.0"));
}
END_TEST

TEST_MAIN(ONCE(every_option_says_which_subruns_get_it),
	  EACH(each_round_gets_its_options_and_can_be_repeated, runs),
	  ONCE(a_round_that_was_too_slow_is_so_again),
	  ONCE(with_ptxas_it_is_still_each_driver_that_is_fuzzed),
	  EACH(pipes_serve_every_round, readers), EACH(only_the_chosen_gpu_is_used, with_rounds),
	  ONCE(a_value_may_look_like_an_option))
