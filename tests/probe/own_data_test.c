/* probe --ptx: what goes into a kernel, and what is made of that which comes out. */
#include <math.h>
#include <unistd.h>

#include "probe/own_kernel.h"
#include "workload/replay/element.h"

/* x * 2 + x */
#define TRIPLE "--entry scale --block 3 --arg list:f32:1,0.5,-2 --arg f32:2 "
#define WEIGH "--entry weigh --block 2 --arg list:f32:1,-2 "

static const struct kind kinds[] = {
	{"", TRIPLE "--expect 1=list:f32:3,1.5,-6", NULL, "right", "gave the expected outputs"},
	{"", TRIPLE "--expect 1=list:f32:3,1.5,-6.001", "wrong-data", "wrong-everywhere",
	 "the PTX itself computes this"},
	{"", TRIPLE "--expect 1=list:f32:3,1.5,-6.001 --tolerance 2e-4", NULL, "right",
	 "within the"},
	{"", TRIPLE "--expect 1=list:f32:3,1.5,-6.001 --tolerance 0,0.002", NULL, "right",
	 "within the"},
	{"", TRIPLE "--expect 1=list:f32:3,1.5,-6.001 --tolerance 1e-4", "wrong-data",
	 "wrong-everywhere", "no build"},
	{"", TRIPLE "--expect 1=list:f32:3,1.5,inf --tolerance 0.5", "wrong-data",
	 "wrong-everywhere", "no build"},
	{"miscompile=1-4:mul.f32", TRIPLE "--expect 1=list:f32:3,1.5,-6", "wrong-data", "fusion",
	 "not always exactly as expected, through float fusion", WITHOUT_CPU},
	{"miscompile=1-4:mul.f32", TRIPLE "--tolerance 1e-6", NULL, "rounding",
	 "within the tolerance"},
	{"miscompile=1-4:mul.f32", TRIPLE "--tolerance 1e-9", "wrong-data", "fusion",
	 "more than --tol", WITHOUT_CPU},
	{"", WEIGH, "no-proof", "right",
	 "uses _ZN6filter4gainE, which nothing has set, and wrote only zeros"},
	{"", WEIGH "--const bias=f32:1", "no-proof", "right", "give --const _ZN6filter4gainE="},
	{"", WEIGH "--const gain=zero:4", "no-proof", "right", "uses bias"},
	{"", WEIGH "--const gain=zero:4 --const bias=f32:0", NULL, "right", "wrote only zeros"},
	{"", WEIGH "--const gain=f32:3 --const bias=f32:1 --expect 1=list:f32:4,-5", NULL, "right",
	 "expected"},
	{"",
	 "--entry stage --block 1 --shared 4 --arg list:f16:1,-2 --expect 1=list:u16:0xc3ff,0x3fff",
	 NULL, "right", "expected"},
	{"", "--entry stage --block 1 --shared 4 --arg list:bf16:1,-2 --expect 1=bytes:7fc0ff3f",
	 NULL, "right", "expected"},
};

START_TEST(data_is_taken_and_held_to_what_is_expected)
{
	(void)assert_kind(&kinds[_i]);
}
END_TEST

START_TEST(values_are_shown_in_their_own_type)
{
	const struct run run = probe("", TRIPLE "--expect 1=list:f32:3,1.6,-6 -o report.md");

	assert_contains(text_at(run.json, "gpus.0.diagnosis.evidence.0"),
			"element 1 of argument 1 (f32) was 1.5, not 1.6");
	ck_assert_uint_eq(count_at(run.json, KERNEL "builds.0.mismatch.actual"),
			  0x3fc0000040400000);
	assert_contains(read_text("report.md"), "**Expected**: 1.6\n");
}
END_TEST

START_TEST(saved_outputs_can_be_expected)
{
	struct run run = probe("gpus=2 1/miscompile=2-4:not", POKE "0 --save-outputs out");

	assert_code(&run, "wrong-data");
	ck_assert_int_ne(access("out/gpu0-arg1-differs.bin", F_OK), 0);
	assert_status(run_shell("", "cmp out/gpu0-arg1.bin out/gpu1-arg1.bin"), 0);
	assert_status(run_shell("", "cmp out/gpu1-arg1.bin out/gpu1-arg1-differs.bin"), 1);
	run = probe("", POKE "0 --expect 1=file:out/gpu0-arg1.bin");
	assert_code(&run, NULL);
	run = probe("", POKE "0 --expect 1=file:out/gpu0-arg1.bin --save-outputs ./out/");
	assert_status(run, 64);
	run = probe("gpus=2", POKE "0 --save-outputs out");
	assert_code(&run, NULL);
	ck_assert_int_ne(access("out/gpu1-arg1-differs.bin", F_OK), 0);
}
END_TEST

START_TEST(edge_values_reach_the_kernel)
{
	const struct run run = probe("", "--entry poke --block 1 --arg edge:4K:i32 --arg i64:0 "
					 "--jit-opt 0 --save-outputs .");
	const struct run words = run_shell("", "od -An -v -td4 gpu0-arg1.bin");

	assert_code(&run, NULL);
	assert_contains(words.out, " -2147483648");
	assert_contains(words.out, " 2147483647");
	assert_contains(words.out, " -1 ");
}
END_TEST

static const enum element_type halves[] = {ELEMENT_F16, ELEMENT_BF16};

START_TEST(every_half_reads_back_from_its_label)
{
	const enum element_type type = halves[_i];
	bool has_nan = false;
	bool has_least = false;

	for (uint64_t bits = 0; bits <= UINT16_MAX; bits += 3) {
		const uint64_t edge = element_edge(type, bits << 8);
		struct error error = {0};
		uint64_t read = 0;

		has_nan |= isnan(element_value(type, edge));
		has_least |= edge == 1;
		if (!isnan(element_value(type, bits)) &&
		    (!element_parse(type, element_label(type, bits).text, &read, &error) ||
		     read != bits))
			ck_abort_msg("%s: %s", element_label(type, bits).text, error.reason);
	}
	ck_assert(has_nan && has_least);
}
END_TEST

TEST_MAIN(EACH(data_is_taken_and_held_to_what_is_expected, kinds),
	  ONCE(values_are_shown_in_their_own_type), ONCE(saved_outputs_can_be_expected),
	  ONCE(edge_values_reach_the_kernel), EACH(every_half_reads_back_from_its_label, halves))
