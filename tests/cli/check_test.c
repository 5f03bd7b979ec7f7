/* What check, stress and repro cover, find and say. */
#include <inttypes.h>

#include "base/number.h"
#include "support/program.h"

#define MEMORY (256 * KIB)

START_TEST(a_pass_says_what_it_stands_on)
{
	const struct run run = run_program("", "-f json -o run.txt");
	const json_t *gpu = at(run.json, "gpus.0");
	const char *text = read_text("run.txt");

	assert_code(&run, NULL);
	ck_assert_str_eq(run.err, "");
	ck_assert(json_is_true(at(run.json, "complete")) && json_is_true(at(gpu, "simulated")));
	ck_assert(json_is_null(at(gpu, "diagnosis")));
	ck_assert_uint_eq(count_at(gpu, "memory.tested_bytes"), MEMORY);
	ck_assert_uint_eq(count_at(gpu, "results.copy.bytes_moved"), 3 * MEMORY);
	for (size_t i = 0; i < length_at(gpu, "results"); i++)
		ck_assert_uint_eq(count_at(gpu, kept("results.%zu.bytes_verified", i)),
				  count_at(gpu, kept("results.%zu.bytes_moved", i)));
	assert_contains(text, "SIMULATED");
	assert_contains(text, "256.0 KiB tested of 256.0 KiB (100.0%)");
	assert_contains(text, "up to 45 C, memory 51 C; memory clock 2000 of 2000 MHz");
	assert_contains(text, "read + written");
	assert_contains(text, "\nPASS: ");
	assert_contains(text, "--level standard");
	assert_lacks(text, "\033");
}
END_TEST

START_TEST(every_listed_test_runs_and_passes)
{
	const struct run list = run_program("", "list -f json");
	const struct run run = run_program(
		"l2=8K", "-t dram,cache,host,burn -m 40008 --retention-wait 1ms -f json");

	assert_code(&run, NULL);
	ck_assert_uint_ge(length_at(list.json, "tests"), 17);
	for (size_t i = 0; i < length_at(list.json, "tests"); i++) {
		const char *name = text_at(list.json, kept("tests.%zu.name", i));
		const char *group = text_at(list.json, kept("tests.%zu.group", i));

		/* The others have tests of their own. */
		if (strstr("dram,cache,host", group) || strcmp(name, "burn") == 0)
			ck_assert_uint_gt(
				count_at(run.json, kept("gpus.0.tests.%s.bytes_verified", name)),
				0);
	}
	ck_assert_uint_eq(count_at(run.json, "gpus.0.memory.tested_bytes"), 40008);
}
END_TEST

static const struct {
	const char *machine;
	const char *arguments;
	uint64_t offset;
	unsigned int bit;
	uint64_t pass;
} injections[] = {
	{"", "check --inject 0:0", 0, 0, 0},
	{"", "check --inject 0x3ffff:7", MEMORY - 8, 63, 0},
	{"", "check -m 100008 -t copy --inject 100000:9", 100000, 9, 0},
	{"max-alloc=40K scatter=3", "check --passes 2 --inject 128K:33:1", 128 * KIB, 33, 1},
	{"", "stress --passes 1 --inject 0x1000:5", 0x1000, 5, 0},
	{"", "bench -t fill --passes 1 --inject 0x1000:5", 0x1000, 5, 0},
};

START_TEST(an_injected_fault_is_found_once_and_exactly)
{
	const struct run run =
		run_program(injections[_i].machine, "%s -f json", injections[_i].arguments);
	const json_t *fault = at(run.json, "gpus.0.faults.first.0");

	assert_code(&run, "wrong-data");
	ck_assert(json_is_true(at(run.json, "injected")));
	ck_assert_uint_eq(count_at(run.json, "gpus.0.faults.bad_words"), 1);
	ck_assert_uint_eq(count_at(fault, "offset"), injections[_i].offset);
	ck_assert_uint_eq(count_at(fault, "pass"), injections[_i].pass);
	ck_assert_uint_eq(count_at(fault, "expected") ^ count_at(fault, "actual"),
			  UINT64_C(1) << injections[_i].bit);
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "transient");
}
END_TEST

START_TEST(an_injection_that_is_never_made_is_no_pass)
{
	const struct run beyond = run_program("", "--inject 1M:0 -f json");
	const struct run unchecked = run_program("", "-t shared-memory --inject 0:0 -f json");

	assert_code(&beyond, "no-memory");
	assert_code(&unchecked, "no-proof");
}
END_TEST

START_TEST(a_fault_report_can_be_acted_on_and_repeated)
{
	const char *machine = "stuck=0x2468:37:1 memory-offset=500";
	const struct run run = run_program(machine, "-m 192K -o first.json");
	const json_t *first = load_json("first.json");
	const char *command = strstr(run.out, "  repeat    ");

	assert_status(run, 1);
	assert_contains(run.out, "0x2468 ");
	assert_contains(run.out, text_at(first, "gpus.0.faults.first.0.expected"));
	assert_contains(run.out, text_at(first, "gpus.0.faults.first.0.actual"));
	assert_contains(run.out, "bit 37 stayed 1");
	assert_contains(run.out, "stored-bit");
	assert_contains(run.out, "overclocked (memory +500 MHz)");
	assert_contains(run.out, "\nFAIL (wrong-data): GPU 0: ");
	ck_assert_ptr_nonnull(command);
	command += strlen("  repeat    ");

	const struct run again =
		run_shell(machine, "%.*s -f json", (int)strcspn(command, "\n"), command);

	ck_assert(json_equal(at(first, "gpus.0.faults.first.0.expected"),
			     at(again.json, "gpus.0.faults.first.0.expected")));
	ck_assert_uint_eq(count_at(again.json, "gpus.0.memory.tested_bytes"), 192 * KIB);
}
END_TEST

START_TEST(countless_faults_are_counted_but_not_listed)
{
	const struct run run = run_program("alias=17", "-t random -f json");

	assert_code(&run, "wrong-data");
	ck_assert_uint_ge(count_at(run.json, "gpus.0.faults.bad_words"), MEMORY / 8 / 2);
	ck_assert_uint_eq(length_at(run.json, "gpus.0.faults.first"), 64);
	ck_assert(json_is_null(at(run.json, "gpus.0.results.rewrite.gbps.median")));
}
END_TEST

START_TEST(stress_goes_on_after_a_fault_unless_told_to_stop)
{
	const struct run on = run_program("", "stress -t random --passes 3 --inject 64:1 -f json");
	const struct run stop = run_program(
		"", "stress -t random --passes 3 --inject 64:1 --stop-on-error -f json");

	assert_code(&on, "wrong-data");
	ck_assert_uint_eq(count_at(on.json, "gpus.0.passes"), 3);
	assert_contains(on.err, "wrong word at 0x40");
	assert_contains(on.err, "cause transient");
	assert_code(&stop, "wrong-data");
	ck_assert_uint_eq(count_at(stop.json, "gpus.0.passes"), 0);
	ck_assert_str_eq(text_at(stop.json, "gpus.0.diagnosis.cause"), "transient");
}
END_TEST

START_TEST(a_short_duration_still_covers_every_test_once)
{
	const struct run check = run_program("", "--duration 1ms -f json");
	const struct run stress = run_program("", "stress --duration 1ms -f json");

	assert_code(&check, NULL);
	ck_assert_uint_eq(count_at(check.json, "gpus.0.tests.copy.bytes_verified"), 4 * MEMORY);
	assert_code(&stress, NULL);
	ck_assert_uint_eq(count_at(stress.json, "gpus.0.memory.tested_bytes"), MEMORY);
}
END_TEST

START_TEST(repro_prints_the_lines_of_the_original_report)
{
	const struct run run = run_program("mem=8M", "repro --iterations 3 --inject 0x3b19b8:37:2");

	assert_status(run, 1);
	assert_contains(run.out, "\nDEVICE_MISMATCH iter=2 first_diff=484151\n"
				 "in =c6105e3eaed52f0c out=c6105e1eaed52f0c\n"
				 "xor=0000002000000000 delta=ffffffe000000000\n"
				 "Wrong buffer: in\n");
}
END_TEST

START_TEST(repro_tells_the_buffers_apart)
{
	const struct run clean = run_program("", "repro --words 1000");
	const struct run out =
		run_program("", "repro --words 1000 --iterations 2 --inject 8008:0 -f json");
	/* Bit 0 of the formula's first word is set. */
	const struct run alike = run_program("stuck=0:0:0", "repro --words 16000 --iterations 2");

	assert_status(clean, 0);
	assert_contains(clean.out, "\nNo on-device mismatch in 500 iterations.\n");
	assert_contains(clean.out, "they fit in L2");
	assert_code(&out, "wrong-data");
	ck_assert_str_eq(text_at(out.json, "gpus.0.repro.wrong_buffer"), "out");
	ck_assert_uint_eq(count_at(out.json, "gpus.0.faults.first.0.offset"), 8008);
	ck_assert_uint_eq(count_at(out.json, "gpus.0.results.compare.bytes_verified"), 0);
	assert_status(alike, 1);
	assert_contains(alike.out, "Wrong buffer: both, in the same way");
	assert_contains(alike.out, "stored-bit");
}
END_TEST

START_TEST(repro_sees_what_its_comparison_cannot)
{
	const struct run same_cells =
		run_program("alias=15", "repro --words 4096 --iterations 2 -f json");
	const struct run one_sm = run_program(
		"sms=16 seed=2 bad-sm=6:14", "repro --words 2048 --iterations 50 --seed 2 -f json");

	ck_assert_str_eq(text_at(same_cells.json, "gpus.0.diagnosis.cause"), "address-line");
	ck_assert_str_eq(text_at(one_sm.json, "gpus.0.diagnosis.cause"), "one-sm");
}
END_TEST

TEST_MAIN(ONCE(repro_sees_what_its_comparison_cannot), ONCE(a_pass_says_what_it_stands_on),
	  ONCE(every_listed_test_runs_and_passes),
	  EACH(an_injected_fault_is_found_once_and_exactly, injections),
	  ONCE(an_injection_that_is_never_made_is_no_pass),
	  ONCE(a_fault_report_can_be_acted_on_and_repeated),
	  ONCE(countless_faults_are_counted_but_not_listed),
	  ONCE(stress_goes_on_after_a_fault_unless_told_to_stop),
	  ONCE(a_short_duration_still_covers_every_test_once),
	  ONCE(repro_prints_the_lines_of_the_original_report), ONCE(repro_tells_the_buffers_apart))
