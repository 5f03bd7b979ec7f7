/* Programs as PTX, to the assembler and to the user. */
#include <unistd.h>

#include "generator/ptx.h"
#include "generator/samples.h"
#include "kernel/ptx_text.h"
#include "support/program.h"

/* At level 0, since the optimiser is known to hang on some valid programs. */
static void assemble(const struct program *programs, size_t count)
{
	const char *ptxas = getenv("PTXAS");

	if (!ptxas || access(ptxas, X_OK) != 0)
		return;
	const char *ptx = keep(programs_ptx(programs, count, true));

	write_text("programs.ptx", ptx);

	/* The PTX is held to its own .target, but today's ptxas makes no code for the oldest. */
	const struct run run =
		run_shell("", "\"$PTXAS\" -O0 -arch=sm_%u -o programs.cubin programs.ptx",
			  (unsigned int)larger(ptx_architecture(ptx), 75));

	assert_status(run, 0);
	assert_lacks(run.err, "line ");
}

static const unsigned int architectures[] = {50, 75, 80, 89, 90, 100};

START_TEST(random_programs_assemble)
{
	struct program programs[16];

	for (unsigned int i = 0; i < ARRAY_LENGTH(programs); i++)
		program_generate(i + 100U * architectures[_i], FEATURES_ALL,
				 target_for(architectures[_i], 13000), &programs[i]);

	const char *ptx = keep(programs_ptx(programs, ARRAY_LENGTH(programs), false));

	ck_assert_uint_eq(ptx_architecture(ptx), architectures[_i]);
	assemble(programs, ARRAY_LENGTH(programs));
}
END_TEST

/* Each stands in a module of the oldest target and version that its row claims. */
START_TEST(every_opcode_assembles)
{
	const program_list programs = every_opcode();

	for (enum instruction_set set = 0; set < SET_COUNT; set++) {
		program_list of_set = {0};

		LIST_EACH(const struct program, program, programs)
			if (program_needs(program).architecture == set_needs[set].architecture)
				*LIST_ADD(of_set) = *program;
		ck_assert_uint_gt(of_set.count, 0);
		assemble(keep(of_set.items), of_set.count);
	}
}
END_TEST

START_TEST(a_report_says_what_went_wrong_and_probe_runs_it)
{
	const struct program *program =
		parsed("r0 = -5; f1 = edges 3; neg.s32 r2, r0; ld.const.u32 r3, 8;"
		       "max.s32 r4, r2, 1; abs.f32 f5, f1; out r4; out f5");
	const char *report = keep(program_report(program, &(struct wrong_value){true, 0, 4, 5, 1},
						 "A caf\xc3\xa9.\n\nDriver 1"));
	const uint64_t input_bytes = 8 * program_input_words(program);

	assert_contains(report, "// A caf??.\n//\n// Driver 1\n");
	assert_contains(report, "In thread 4:\n//\n//\tinput 0 is 0xfffffffb (-5)\n");
	assert_contains(report, "output 0 must be 0x00000005 (5), but was 0x00000001 (1)\n");
	assert_contains(report, "\tneg.s32 %t1, %in0;\n");
	assert_contains(report, "\tmax.s32 %out0, %t1, 1;\n");
	write_text("report.ptx", report);

	const struct run run =
		run_program("", "probe --ptx report.ptx --block %d --arg random:%u --arg zero:%u",
			    PROGRAM_THREADS, (unsigned int)input_bytes,
			    8 * (unsigned int)program_output_words(program));

	assert_status(run, 0);
}
END_TEST

START_TEST(a_report_shows_pairs_as_numbers_and_keeps_its_target)
{
	const struct program *program =
		parsed("target 90; r0 = 0xc0003e00; mul.rn.f16x2 r1, r0, 0x40004000; out r1");
	const char *report = keep(program_report(
		program, &(struct wrong_value){true, 0, 0, 0xc4004200, 0x4200}, NULL));

	assert_contains(report, "input 0 is 0xc0003e00 (f16x2, high half first: -2, 1.5)\n");
	assert_contains(report, "but was 0x00004200 (f16x2, high half first: 0, 3)\n");
	assert_contains(report, ".version 7.8\n.target sm_90\n");
	assert_contains(report, "mov.b32 %k0_1, 0x40004000;\n\tmul.rn.f16x2 %out0, %in0, %k0_1;\n");
}
END_TEST

TEST_MAIN(ONCE(a_report_shows_pairs_as_numbers_and_keeps_its_target),
	  EACH(random_programs_assemble, architectures), ONCE(every_opcode_assembles),
	  ONCE(a_report_says_what_went_wrong_and_probe_runs_it))
