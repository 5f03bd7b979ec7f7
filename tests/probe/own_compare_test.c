/* compare: the outputs of a user's kernel in two records. */
#include "probe/own_kernel.h"

#define FIXED "--entry scale --block 2 --arg list:f32:1,2 --arg f32:2"

static const struct {
	const char *old_arguments;
	const char *new_machine;
	const char *new_arguments;
	const char *code;
	const char *says;
} pairs[] = {
	{SCALE, "", SCALE, NULL, "no new fault"},
	{SCALE, "miscompile=0-4:add.f32", SCALE, "wrong-data",
	 "other outputs with new.json than with old"},
	{SCALE, "miscompile=1-4:mul.f32", SCALE, "wrong-data",
	 "float fusion, which is legal, may be why"},
	{SCALE, "miscompile=0-4:add.f32", SCALE " --tolerance 1e-5", "unclear",
	 "within --tolerance"},
	{SCALE, "", SCALE " --seed 2", NULL, "but the input of _Z5scalePff differs too"},
	{FIXED, "", FIXED " --seed 2", NULL, "no new fault"},
	{FIXED, "miscompile=0-4:add.f32", FIXED " --seed 2", "wrong-data", "other outputs"},
	{TOTAL " --arg u32:0", "seed=5", TOTAL " --arg u32:0", NULL, "no new fault"},
	{TOTAL " --arg u32:0", "miscompile=0-4:ld.global.f32", TOTAL " --arg u32:0", "wrong-data",
	 "exact sums"},
};

START_TEST(the_same_inputs_must_give_the_same_outputs)
{
	const char *file = kernels_beyond_the_cpu(); /* or the CPU would fail the new side */
	const struct run old =
		probe_file(file, "", kept("%s -o old.json", pairs[_i].old_arguments));
	const struct run new = probe_file(file, pairs[_i].new_machine,
					  kept("%s -o new.json", pairs[_i].new_arguments));
	const struct run run = run_program("", "compare old.json new.json -f json");

	assert_code(&old, NULL);
	assert_code(&new, NULL);
	assert_code(&run, pairs[_i].code);
	assert_contains(text_at(run.json, "reason"), pairs[_i].says);
	ck_assert_int_eq(strstr(run.out, "were not compared") != NULL,
			 strstr(run.out, "differs too") != NULL);
}
END_TEST

TEST_MAIN(EACH(the_same_inputs_must_give_the_same_outputs, pairs))
