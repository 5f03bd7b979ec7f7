/* Programs as PTX, to the assembler and to the user. */
#include <unistd.h>

#include "generator/ptx.h"
#include "generator/samples.h"
#include "support/program.h"

/* At level 0, since the optimiser is known to hang on some valid programs. */
static void assemble(const struct program *programs, size_t count)
{
	const char *ptxas = getenv("PTXAS");

	if (!ptxas || access(ptxas, X_OK) != 0)
		return;
	write_text("programs.ptx", keep(programs_ptx(programs, count, true)));

	const struct run run = run_shell("", "\"$PTXAS\" -O0 -o programs.cubin programs.ptx");

	assert_status(run, 0);
	assert_lacks(run.err, "line ");
}

START_TEST(random_programs_assemble)
{
	assemble(generated(0, 128, FEATURES_ALL), 128);
}
END_TEST

START_TEST(every_opcode_assembles)
{
	const program_list programs = every_opcode();

	assemble(programs.items, programs.count);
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

TEST_MAIN(ONCE(random_programs_assemble), ONCE(every_opcode_assembles),
	  ONCE(a_report_says_what_went_wrong_and_probe_runs_it))
