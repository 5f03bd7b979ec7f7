/* The arithmetic tests as a user meets them: what they cover, and whom they blame. */
#include "support/program.h"

static const char *const all_tests[] = {"fp32", "fp64",	  "fp16",     "int",
					"sfu",	"tensor", "registers"};

START_TEST(a_quick_check_says_that_it_covered_the_arithmetic)
{
	const struct run run = run_program("", "check -f json");

	assert_code(&run, NULL);
	assert_contains(text_at(run.json, "reason"), "arithmetic right on 4 multiprocessors");
	for (size_t i = 0; i < ARRAY_LENGTH(all_tests); i++)
		ck_assert(number_at(run.json, kept("gpus.0.tests.%s.operations", all_tests[i])) >
			  0);
}
END_TEST

START_TEST(dram_is_memory_alone_and_compute_claims_no_memory)
{
	const struct run dram = run_program("bad-alu=1:fp32:3", "check -t dram -f json");
	const struct run compute = run_program("", "check -t compute -f json");

	assert_code(&dram, NULL);
	assert_lacks(text_at(dram.json, "reason"), "arithmetic");
	assert_code(&compute, NULL);
	assert_lacks(text_at(compute.json, "reason"), "every word");
	ck_assert_uint_eq(count_at(compute.json, "gpus.0.memory.tested_bytes"), 0);
}
END_TEST

static const struct {
	const char *machine;
	const char *tests;
	const char *cause;
	const char *unit;
	uint64_t sm;
	const char *evidence;
} faults[] = {
	{"bad-alu=2:fp32:0", "compute", "arithmetic", "fp32", 2, "fma.rn.f32 of 0x"},
	{"bad-alu=1:fp64:63", "compute", "arithmetic", "fp64", 1, "fma.rn.f64 of 0x"},
	{"bad-alu=0:fp16:17:1000", "fp16", "arithmetic", "fp16", 0, ".f16"},
	{"bad-alu=3:sfu:1", "sfu", "arithmetic", "sfu", 3, "approx"},
	{"bad-alu=2:sfu:0", "sfu", "arithmetic", "sfu", 2, "approx"},
	{"bad-alu=3:tensor:30", "tensor", "arithmetic", "tensor", 3, "mma"},
	{"capability=9:0 bad-alu=1:tensor:2", "tensor", "arithmetic", "tensor", 1, "wgmma"},
	{"bad-register=2:9", "registers", "register-file", "registers", 2, "Only thread"},
	/* These two spoil other tests, and must not be taken for what those are about. */
	{"bad-alu=1:int:5", "fp32", "arithmetic", "int", 1, "failed: int"},
	{"bad-alu=2:int:11:1000", "random", "arithmetic", "int", 2, "3 of the other 3 never did"},
};

START_TEST(a_bad_unit_is_named_with_its_multiprocessor)
{
	const struct run run = run_program(faults[_i].machine, "check -t %s --seed 1 -o run.json",
					   faults[_i].tests);
	const json_t *diagnosis = at(load_json("run.json"), "gpus.0.diagnosis");

	assert_status(run, 1);
	ck_assert_str_eq(text_at(diagnosis, "cause"), faults[_i].cause);
	ck_assert_str_eq(text_at(diagnosis, "unit"), faults[_i].unit);
	ck_assert_uint_eq(count_at(diagnosis, "sm"), faults[_i].sm);
	assert_contains((char *)keep(json_dumps(at(diagnosis, "evidence"), 0)),
			faults[_i].evidence);
	assert_contains(run.out, kept("(multiprocessor %d", (int)faults[_i].sm));
}
END_TEST

/* Where no level is right, the two faults cannot be told apart. */
static const char *const miscompiles[][3] = {
	{"miscompile=2-4:fma", "level 0, it failed 0 of 3", "compiler"},
	{"bad-code=fp32_mix:fma", "loaded again", "unknown"},
	{"miscompile=0-4:fma", "level 0, it failed 3 of 3", "unknown"},
	{"bad-alu=0:fp32:0 bad-alu=1:fp32:0 bad-alu=2:fp32:0 bad-alu=3:fp32:0",
	 "level 0, it failed 3 of 3", "unknown"},
};

START_TEST(what_all_get_wrong_alike_is_the_compilers_if_a_level_is_right)
{
	const struct run run = run_program(miscompiles[_i][0], "check -t fp32 -f json");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), miscompiles[_i][2]);
	assert_contains(run.out, miscompiles[_i][1]);
	assert_lacks(run.out, "return the card");
}
END_TEST

/* The CPU knows approximate results only within bounds, so there the multiprocessors vote. */
START_TEST(a_multiprocessor_is_not_blamed_for_being_outvoted)
{
	const struct run run = run_program(
		kept("bad-alu=0:sfu:%d bad-alu=1:sfu:%d bad-alu=2:sfu:%d", 7 * _i, 7 * _i, 7 * _i),
		"check -t sfu --level standard -f json");

	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "arithmetic");
	ck_assert(json_is_null(at(run.json, "gpus.0.diagnosis.sm")));
}
END_TEST

/* As at too high a core clock. */
START_TEST(errors_everywhere_blame_no_one_multiprocessor)
{
	const struct run run = run_program("bad-alu=0:fp32:3:4000 bad-alu=1:fp32:9:4000 "
					   "bad-alu=2:fp32:1:4000 bad-alu=3:fp32:20:4000",
					   "check -t fp32 -f json");

	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "arithmetic");
	ck_assert(json_is_null(at(run.json, "gpus.0.diagnosis.sm")));
}
END_TEST

START_TEST(bad_memory_is_not_taken_for_bad_arithmetic)
{
	const struct run run = run_program("stuck=0x19b8:37:1", "check -f json");

	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "stored-bit");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.arithmetic.failed_launches"), 0);
}
END_TEST

START_TEST(with_a_bad_unit_and_bad_memory_both_are_told)
{
	const struct run run = run_program("stuck=0x19b8:37:1 bad-alu=1:fp64:4", "check -f json");

	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.unit"), "fp64");
	assert_contains(run.out, "a bad cell in the GPU's memory");
}
END_TEST

START_TEST(a_type_that_the_card_lacks_is_skipped_with_the_reason)
{
	const struct run some = run_program("capability=7:5", "check -t tensor -f json");
	const struct run none = run_program("capability=5:2", "check -t tensor -f json");

	assert_code(&some, NULL);
	assert_contains(text_at(some.json, "gpus.0.skipped.tensor-bf16.reason"), "8.0");
	assert_code(&none, "skipped");
}
END_TEST

static const char *const later_kernels[][3] = {
	{"9:0", "quick", ""},
	{"7:0", "standard", ""},
	{"8:0", "standard", "bf16_mix\nbranch_mix\nuniform_mix\n"},
	{"8:9", "standard", "bf16_mix\nbranch_mix\nfp8_mix\nuniform_mix\n"},
};

START_TEST(the_standard_level_adds_the_instructions_that_the_card_has)
{
	const struct run run =
		run_shell(kept("capability=%s sms=2 trace=trace", later_kernels[_i][0]),
			  "gpumemstress check -t int,fp16 --level %s --strict >out && "
			  "grep -oE '(bf16|branch|fp8|uniform)_mix' trace | sort -u",
			  later_kernels[_i][1]);

	assert_status(run, 0);
	ck_assert_str_eq(run.out, later_kernels[_i][2]);
}
END_TEST

START_TEST(a_steadily_slow_multiprocessor_is_named)
{
	const struct run slow = run_program("slow-sm=2:0.7", "check -t compute -f json");

	assert_code(&slow, "slow-sm");
	assert_contains(text_at(slow.json, "reason"), "multiprocessor 2 ");
}
END_TEST

START_TEST(a_bad_l1_is_found_by_its_own_test_alone)
{
	const struct run by_l1 = run_program("bad-l1=3:0x9a8:12:1", "check -t l1 -f json");
	const struct run by_l2 = run_program("bad-l1=3:0x9a8:12:1", "check -t l2 -f json");

	assert_code(&by_l1, "wrong-data");
	ck_assert_uint_eq(count_at(by_l1.json, "gpus.0.faults.first.0.sm"), 3);
	ck_assert_str_eq(text_at(by_l1.json, "gpus.0.diagnosis.cause"), "one-sm");
	assert_code(&by_l2, NULL);
}
END_TEST

START_TEST(rates_can_be_required_and_compared)
{
	static const char bench[] = "bench -t fp32,tensor-bf16";
	const struct run fast = run_program("", "%s -f json -o fast.json", bench);
	const double rate = number_at(fast.json, "gpus.0.results.tensor-bf16.tflops.median");
	const struct run slow = run_program(
		"slow-sm=0:0.5 slow-sm=1:0.5 slow-sm=2:0.5 slow-sm=3:0.5",
		"%s -f json -o slow.json --require 'tensor-bf16>=%.9f'", bench, 0.9 * rate);
	const struct run compared = run_program("", "compare fast.json slow.json -f json");

	assert_code(&fast, NULL);
	assert_code(&slow, "limit");
	ck_assert(number_at(compared.json, "comparison.pairs.0.changes.tensor-bf16.percent") < -30);
	assert_contains(run_program("", "report fast.json -f prometheus").out,
			"gpumemstress_gpu_arithmetic_operations_per_second");
}
END_TEST

START_TEST(arithmetic_uses_the_wait_of_retention_and_spoils_nothing)
{
	static const char tests[] = "check -t retention,fp32 --retention-wait 0.1 -f json";
	const struct run miscalculating =
		run_program("bad-alu=1:fp32:3", "%s --stop-on-error", tests);
	const struct run sound = run_program("", "%s", tests);
	const struct run leaking = run_program(
		"retention=0x2468:3:0:80", "%s --level standard -t compute --stop-on-error", tests);

	/* It failed before the memory was first checked. */
	ck_assert_str_eq(text_at(miscalculating.json, "gpus.0.diagnosis.unit"), "fp32");
	ck_assert_uint_eq(count_at(miscalculating.json, "gpus.0.tests.retention.bytes_verified"),
			  0);
	assert_code(&sound, NULL);
	ck_assert_str_eq(text_at(leaking.json, "gpus.0.diagnosis.cause"), "retention");
	ck_assert_uint_eq(count_at(sound.json, "gpus.0.tests.retention.bytes_verified"), 4 << 18);
	ck_assert(number_at(sound.json, "seconds") > 0.2);
}
END_TEST

START_TEST(stress_checks_arithmetic_beside_memory)
{
	const struct run run = run_program("bad-alu=1:tensor:20", "stress --passes 1 -f json");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.unit"), "tensor");
	ck_assert(number_at(run.json, "gpus.0.tests.full-load.bytes_verified") > 0);
}
END_TEST

TEST_MAIN(ONCE(a_quick_check_says_that_it_covered_the_arithmetic),
	  ONCE(dram_is_memory_alone_and_compute_claims_no_memory),
	  EACH(a_bad_unit_is_named_with_its_multiprocessor, faults),
	  {a_multiprocessor_is_not_blamed_for_being_outvoted, 3},
	  EACH(what_all_get_wrong_alike_is_the_compilers_if_a_level_is_right, miscompiles),
	  ONCE(errors_everywhere_blame_no_one_multiprocessor),
	  ONCE(bad_memory_is_not_taken_for_bad_arithmetic),
	  ONCE(with_a_bad_unit_and_bad_memory_both_are_told),
	  ONCE(a_type_that_the_card_lacks_is_skipped_with_the_reason),
	  EACH(the_standard_level_adds_the_instructions_that_the_card_has, later_kernels),
	  ONCE(a_steadily_slow_multiprocessor_is_named),
	  ONCE(a_bad_l1_is_found_by_its_own_test_alone), ONCE(rates_can_be_required_and_compared),
	  ONCE(arithmetic_uses_the_wait_of_retention_and_spoils_nothing),
	  ONCE(stress_checks_arithmetic_beside_memory))
