/* doctor: the right answer for each kind of trouble, and no good news without evidence. */
#include <signal.h>

#include "base/text.h"
#include "probe/own_kernel.h"

#define SMALL "mem=96K l2=4K sms=1 capability=5:0 "
#define SHORT "--duration 0.01 --retention-wait 1ms --passes 2 --seed 1 "
#define RACE "--entry race --grid 4x4 --block 1 --arg zero:4"
/* Past the operands of gemm, where a bad cell would leave the arithmetic without proof. */
#define BAD_CELL "stuck=0xbb18:37:1"

static struct run doctor(const char *machine, const char *arguments)
{
	const bool has_kernel = strstr(arguments, "--entry");

	return run_program(kept(SMALL "%s", machine), "doctor -f json " SHORT "%s %s", arguments,
			   has_kernel ? kept("--ptx '%s'", kernels()) : "");
}

/* A letter for each item: cleared, partial, not run, warning or failed. */
static const char *states(const json_t *record)
{
	const char *letters = "";

	for (size_t i = 0; i < length_at(record, "doctor.checklist"); i++)
		letters = kept("%s%c", letters,
			       text_at(record, kept("doctor.checklist.%zu.state", i))[0]);
	return letters;
}

static const struct {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *culprit;
	const char *states; /* health, memory, arithmetic, links, load, compiler, kernel */
	const char *answer;
	const char *next;
} problems[] = {
	{"", SCALE, NULL, NULL, "ccccccc", "No fault was found in the card, the driver or your",
	 "--duration 1h"},
	{BAD_CELL, SCALE, "wrong-data", "card", "cfcpnnn", "The card is at fault",
	 "return the card"},
	{"sms=4 bad-alu=1:fp32:20", "", "wrong-data", "card", "ccfcnnn", "The card is at fault",
	 "return the card"},
	/* These spoil the matrix product too, which is no fault of the memory. */
	{"sms=4 capability=8:0 bad-alu=1:tensor:3", "", "wrong-data", "card", "ccfcnnn",
	 "The card is at fault", "return the card"},
	{"sms=4 capability=8:0 bad-path=1:matrix-load:14", "", "wrong-data", "card", "ccfcnnn",
	 "The card is at fault", "return the card"},
	{"capability=8:0 miscompile=0-4:cvt.rn.bf16x2:gemm_mma_small", "", "wrong-data", "unknown",
	 "ccfcnnn", "does not say whose", ""},
	{"gpus=2 bad-peer=0:1:100", "", "wrong-data", "link", "cccfccn", "A link is at fault",
	 "Reseat both"},
	{"miscompile=3-4:mul:_Z5scalePff", SCALE, "wrong-data", "driver", "ccccccf",
	 "The driver's compiler is probably at fault", "another driver"},
	{"miscompile=3-4:mul:_Z5scalePff", SCALE " --jit-opt 0", "wrong-data", "driver", "ccccccf",
	 "The driver's compiler is probably at fault", "another driver"},
	{"gpus=2 peers=nvlink nvlink-errors=1000:replay", "", "gpu-fault", "link", "cccfnnn",
	 "A link is probably at fault", "--test peer"},
	{"gpus=2 hang-peer=0:1", "--stall-timeout 2", "hang", "link", "pppfnnn",
	 "A link is probably at fault", "IOMMU"},
	{"gpus=2 peers=nvlink xid=74", "", "gpu-fault", "link", "cccfnnn",
	 "A link is probably at fault", "--test peer"},
	{"gpus=2 peers=nvlink xid=145", "", "xid", NULL, "cccwccn", "there is a warning",
	 "doctor again"},
	{"error=20:220", "", "gpu-fault", "link", "ppnfnnn", "A link is probably at fault",
	 "--test peer"},
	{"gpus=2 call-error=cuMemcpyPeerAsync:214", "", "ecc", "card", "fpppnnn",
	 "The card is at fault", "Reset the GPU"},
	{"gpus=2 peer-speed=0:1:0.1", "", "low-rate", NULL, "cccwccn", "there is a warning",
	 "doctor again"},
	{"", RACE, "undefined-behaviour", "kernel", "ccccccf", "Your kernel is at fault",
	 "that line"},
	{"miscompile=2-4:not:poke", POKE "0", "wrong-data", "driver", "ccccccf",
	 "The driver's compiler is at fault", "-Xptxas -O1"},
	/* It spoils most generated programs too, which must not end the run before the probes. */
	{"miscompile=2-4:neg", "", "wrong-data", "driver", "ppppcfn",
	 "The driver's compiler is at fault", "NVIDIA"},
	{"miscompile=2-4:neg:generated", "", "no-proof", NULL, "ppppcpn", "There is no answer", ""},
	{"miscompile=2-4:bfi.b32:1", "", "miscompile", "driver", "cccccfn",
	 "The driver's compiler is at fault", "NVIDIA"},
	{BAD_CELL " memory-offset=500", "", "wrong-data", "card", "cfcpnnn", "probably at fault",
	 "overclocked"},
	{"remap=pending", "", "remap", "card", "fcccnnn", "The card is at fault", "Reset the GPU"},
	{"error=20:700", "", "gpu-fault", "unknown", "fpnnnnn", "does not say whose", "dmesg"},
	{"gpus=2 drop-peer=0:1", "", "wrong-data", "link", "cccfccn", "A link is probably at fault",
	 "IOMMU"},
	{"gpus=2 peers=nvlink fabric=failed", "", "gpu-fault", "link", "cccfnnn",
	 "A link is probably at fault", "fabric manager"},
	{"init-error=102", "", "unlicensed", "setup", "nnnnnnn", "set-up is at fault", "licence"},
	{"sms=2 core-clock=150", "", "slow", "unknown", "ccfcnnn", "does not say whose",
	 "locked clocks"},
	{"jobs=1", "", "busy", NULL, "nnnnnnn", "There is no answer", "Stop the other job"},
	{"temp=104", "", "thermal", NULL, "wcccccn", "there is a warning", "cooling"},
	{"nvml=0", "", NULL, NULL, "pcccccn", "No fault was found", "--ptx"},
	{"gpus=0", "", "no-gpu", NULL, "nnnnnnn", "There is no answer", "doctor again"},
};

START_TEST(each_trouble_gets_its_answer)
{
	const struct run run = doctor(problems[_i].machine, problems[_i].arguments);

	assert_code(&run, problems[_i].code);
	ck_assert_pstr_eq(json_string_value(at(run.json, "doctor.culprit")), problems[_i].culprit);
	ck_assert_str_eq(states(run.json), problems[_i].states);
	assert_contains(text_at(run.json, "doctor.answer"), problems[_i].answer);
	assert_contains(text_at(run.json, "doctor.next"), problems[_i].next);
}
END_TEST

START_TEST(a_hang_while_all_gpus_copy_is_of_a_link_too)
{
	const struct run run = doctor("gpus=2 call-hang=cuMemcpyPeerAsync@11", "--stall-timeout 2");

	assert_contains(text_at(run.json, "doctor.checklist.links.detail"), "copying all-to-all");
	ck_assert_str_eq(text_at(run.json, "doctor.culprit"), "link");
	ck_assert(json_is_true(at(run.json, "gpus.0.problems.0.between_gpus")));
}
END_TEST

START_TEST(a_known_miscompile_is_only_mentioned)
{
	const struct run run = doctor("miscompile=2-4:madc.hi.cc.s64:1", "--strict");

	assert_code(&run, NULL);
	ck_assert_str_eq(states(run.json), "ccccccn");
	assert_contains(text_at(run.json, "doctor.known_miscompiles"), "constant-carry-multiplied");
	assert_contains(text_at(run.json, "doctor.answer"), "The driver has known compiler bugs");
	assert_lacks(text_at(run.json, "doctor.answer"), "or the driver");
	assert_contains(text_at(run.json, "doctor.checklist.compiler.detail"),
			"apart from the known");
}
END_TEST

START_TEST(two_faults_of_one_card_are_both_named)
{
	const struct run run = doctor("sms=4 bad-alu=1:fp32:20 " BAD_CELL, "");

	assert_contains(text_at(run.json, "doctor.checklist.memory.detail"), "a bad cell");
	assert_contains(text_at(run.json, "doctor.checklist.arithmetic.detail"),
			"multiprocessor 1, fp32");
}
END_TEST

START_TEST(a_bad_gpu_is_left_out_and_comes_before_a_race_on_the_other)
{
	const struct run run = doctor("gpus=2 1/" BAD_CELL, RACE " -o run.json");
	const struct run fleet = run_program("", "compare --fleet run.json -f json");

	ck_assert_str_eq(states(run.json), "cfcpppf");
	ck_assert_str_eq(text_at(run.json, "doctor.culprit"), "card");
	ck_assert_uint_eq(count_at(run.json, "doctor.findings.0.gpus.0"), 1);
	ck_assert_str_eq(text_at(run.json, "doctor.findings.1.culprit"), "kernel");
	ck_assert_uint_eq(count_at(run.json, "doctor.findings.1.gpus.0"), 0);
	ck_assert_uint_eq(length_at(run.json, "rounds.1.gpus"), 1);
	assert_contains(text_at(run.json, "doctor.not_covered.0"), "load");
	assert_code(&fleet, "wrong-data");
	assert_contains(fleet.out, "a bad cell");
}
END_TEST

START_TEST(a_kernel_that_is_right_on_a_twin_is_not_blamed)
{
	const struct run run = doctor("gpus=2 1/miscompile=3-4:mul:_Z5scalePff", SCALE);

	ck_assert_str_eq(text_at(run.json, "doctor.culprit"), "unknown");
	ck_assert_str_eq(text_at(run.json, "gpus.0.verdict"), "pass");
}
END_TEST

START_TEST(the_page_has_the_serial_number_unless_it_is_redacted)
{
	static const char *const formats[] = {"text", "markdown", "html",
					      "line", "nagios",	  "junit"};
	const struct run run = doctor(BAD_CELL, "-o run.json -o run.html");
	const char *serial = text_at(run.json, "gpus.0.serial");

	ck_assert_str_eq(run_program("", "report run.json -f html").out, read_text("run.html"));
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
		const struct run shown = run_program("", "report run.json -f %s", formats[i]);

		assert_contains(shown.out, "card is at fault");
		assert_lacks(run_program("", "report run.json --redact -f %s", formats[i]).out,
			     serial);
		if (i < 3)
			assert_contains(shown.out, kept("serial %s", serial));
	}
	assert_contains(run_program("", "report run.json -f prometheus").out, "culprit=\"card\"");
}
END_TEST

START_TEST(a_run_that_is_cut_short_clears_only_what_it_finished)
{
	struct run run = start_program(SMALL, "doctor -f json " SHORT
					      "--duration 1h -o run.json 2>progress");

	await_text("run.json", "\"stage\": \"load\"");
	ck_assert_str_eq(text_at(load_json("run.json"), "code"), "interrupted");
	ck_assert_int_eq(kill(run.pid, SIGINT), 0);
	finish_program(&run);
	assert_code(&run, "interrupted");
	ck_assert_str_eq(states(run.json), "ccccpnn");
	ck_assert_str_eq(text_at(run.json, "gpus.0.verdict"), "inconclusive");
	assert_lacks(run.out, "faults that need more than");
	assert_contains(read_text("progress"), "running gpumemstress stress --duration 3600");
}
END_TEST

START_TEST(the_load_that_was_borne_is_the_limit_of_what_was_covered)
{
	const struct run run = doctor("", "--duration 1");
	const char *borne = text_at(run.json, "doctor.checklist.load.detail");

	ck_assert(text_starts(borne, "right for "));
	borne += strlen("right for ");
	assert_contains(run.out,
			kept("need more than %.*s of load", (int)strcspn(borne, ","), borne));
}
END_TEST

START_TEST(the_timeout_covers_all_stages)
{
	const struct run run = doctor("", "--duration 1h --timeout 0.5");

	assert_code(&run, "deadline");
	assert_contains(text_at(run.json, "doctor.next"), "--timeout");
	ck_assert_str_eq(text_at(run.json, "doctor.checklist.compiler.state"), "not-run");
}
END_TEST

START_TEST(without_a_driver_it_says_so)
{
	const struct run run = run_program("", "doctor --driver nowhere");

	assert_status(run, 2);
	ck_assert_str_eq(run.out, "");
	assert_contains(run.err, "[no-driver]");
}
END_TEST

TEST_MAIN(EACH(each_trouble_gets_its_answer, problems), ONCE(a_known_miscompile_is_only_mentioned),
	  ONCE(a_hang_while_all_gpus_copy_is_of_a_link_too),
	  ONCE(two_faults_of_one_card_are_both_named),
	  ONCE(a_bad_gpu_is_left_out_and_comes_before_a_race_on_the_other),
	  ONCE(a_kernel_that_is_right_on_a_twin_is_not_blamed),
	  ONCE(the_page_has_the_serial_number_unless_it_is_redacted),
	  ONCE(a_run_that_is_cut_short_clears_only_what_it_finished),
	  ONCE(the_load_that_was_borne_is_the_limit_of_what_was_covered),
	  ONCE(the_timeout_covers_all_stages), ONCE(without_a_driver_it_says_so))
