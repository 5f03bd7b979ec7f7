/* The fuzz command on the simulated GPU: what it finds, and whom it blames. */
#include <signal.h>

#include "fuzz/fuzzing.h"
#include "record/fuzz.h"

static struct run fuzz(const char *machine, unsigned int programs)
{
	return run_program(machine, "fuzz -f json --seed 3 --programs %u", programs);
}

START_TEST(a_sound_compiler_passes)
{
	const struct run run = fuzz("gpus=2", 500);

	assert_code(&run, NULL);
	ck_assert_uint_eq(count_at(run.json, FUZZ "programs"), 500);
	ck_assert_uint_eq(count_at(run.json, FUZZ "wrong"), 0);
	ck_assert_uint_gt(count_at(run.json, FUZZ "values_checked"), UINT64_C(500) * 100);
	ck_assert_uint_eq(count_at(run.json, "gpus.1.fuzz.values_checked"),
			  count_at(run.json, FUZZ "values_checked"));
}
END_TEST

/* Most are the first or last link of a known family, which must not swallow them. */
static const char *const opcodes[] = {"max", "neg", "sub", "bfi", "shl", "fma", "shfl", "atom"};

START_TEST(a_miscompiled_opcode_is_found_and_reduced_to_it)
{
	const struct run run = fuzz(kept("miscompile=2-4:%s", opcodes[_i]), 128);

	assert_code(&run, "miscompile");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "compiler");
	ck_assert_str_eq(text_at(run.json, FIRST "family"), opcodes[_i]);
	ck_assert_uint_eq(count_at(run.json, FIRST "instructions"), 1);
	ck_assert_str_eq(levels_at(run.json, FIRST "levels"), "[2,3,4]");
	assert_contains(text_at(run.json, FIRST "ptx"), kept("\t%s.", opcodes[_i]));
	ck_assert_uint_eq(count_at(run.json, FUZZ "unsteady"), 0);
	assert_lacks(run.out, "\"known\": true");
}
END_TEST

START_TEST(a_bug_at_every_level_is_found_but_the_card_is_not_cleared)
{
	const struct run run = fuzz("miscompile=0-4:mul24", 64);

	assert_code(&run, "miscompile");
	ck_assert_str_eq(levels_at(run.json, FIRST "levels"), "[0,1,2,3,4]");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "unknown");
	assert_contains(text_at(run.json, "reason"), "the card is not ruled out");
}
END_TEST

/* Our own tests have that instruction too, and one unit that is bad throughout would do the same.
 */
START_TEST(a_bug_that_fails_the_check_at_every_level_is_not_confirmed)
{
	const struct run run = fuzz("miscompile=0-4:max", 64);

	assert_code(&run, "wrong-data");
	ck_assert(json_is_true(at(run.json, FIRST "unconfirmed")));
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "unknown");
}
END_TEST

START_TEST(no_output_calls_an_unconfirmed_case_a_miscompile)
{
	const struct run run =
		run_program("mem=128K l2=16K sms=1 bad-alu=0:fp32:5",
			    "fuzz --seed 6 --programs 24 --save cases -o r.xml -o r.prom -o r.csv");

	assert_status(run, 1);
	assert_contains(read_text("cases/mul/report.txt"), "Unconfirmed");
	assert_contains(read_text("r.xml"), "name=\"mul\"");
	assert_lacks(read_text("r.xml"), "miscompile");
	assert_lacks(read_text("r.prom"), "gpu_fuzz_family_programs{");
	assert_status(run_shell("", "grep -Eq ',mul,.*,true,*$' r.csv"), 0);
}
END_TEST

START_TEST(a_unit_that_is_bad_in_most_multiprocessors_is_no_miscompile)
{
	const struct run run = fuzz("bad-alu=0:fp32:5 bad-alu=1:fp32:5 bad-alu=2:fp32:5", 64);

	assert_code(&run, "wrong-data");
	ck_assert_uint_eq(length_at(run.json, FUZZ "findings"), 0);
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "arithmetic");
}
END_TEST

START_TEST(a_bug_at_level_0_alone_is_the_compilers)
{
	const struct run run =
		run_program("miscompile=0:max", "fuzz -f json --seed 3 --programs 8 --jit-opt 0");

	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "compiler");
	assert_lacks(run.out, "not ruled out");
}
END_TEST

START_TEST(a_search_that_ends_before_a_bug_does_not_show_it_gone)
{
	assert_status(run_program("miscompile=4:max", "fuzz --seed 4 --programs 8 -o old.json"), 1);
	assert_status(run_program("miscompile=4:max", "fuzz --seed 4 --programs 2 -o new.json"), 0);

	const struct run run = run_program("", "compare old.json new.json -f json");

	assert_code(&run, "unclear");
	assert_contains(text_at(run.json, "reason"), "the new side did not try");
}
END_TEST

START_TEST(a_hit_without_a_case_counts_only_for_a_family_that_has_one)
{
	struct fuzz_finding finding;
	struct fuzz search;

	schema_init(&fuzz_schema, &search);
	schema_init(&fuzz_finding_schema, &finding);
	finding.family = text_copy("negated-min-max");
	finding.program = 9;
	ck_assert(!fuzz_add_hit(&search, finding.family, 4));
	fuzz_add_case(&search, &finding);
	ck_assert(fuzz_add_hit(&search, "negated-min-max", 4));
	ck_assert_uint_eq(search.wrong, 2);
	ck_assert_uint_eq(search.wrong_programs.items[0], 4);
	ck_assert_uint_eq(search.findings.items[0].hits, 2);
	ck_assert_uint_eq(search.findings.items[0].programs.items[0], 4);
	ck_assert_uint_eq(search.findings.items[0].program, 9);
	schema_clear(&fuzz_schema, &search);
}
END_TEST

START_TEST(the_findings_do_not_depend_on_the_processes)
{
	const char *const machine = "miscompile=4:min";
	const struct run one =
		run_program(machine, "fuzz -f json --seed 3 --programs 100 --processes 1");
	const struct run three =
		run_program(machine, "fuzz -f json --seed 3 --programs 100 --processes 3");

	ck_assert_uint_eq(count_at(three.json, FUZZ "processes"), 3);
	ck_assert_uint_gt(length_at(one.json, FUZZ "wrong_programs"), 1);
	ck_assert(json_equal(at(one.json, FUZZ "wrong_programs"),
			     at(three.json, FUZZ "wrong_programs")));
	ck_assert_uint_gt(length_at(one.json, FIRST "cases"), 1);
	ck_assert(json_equal(at(one.json, FIRST "cases"), at(three.json, FIRST "cases")));
	ck_assert_str_eq(text_at(one.json, FIRST "ptx"), text_at(three.json, FIRST "ptx"));
}
END_TEST

static const struct {
	const char *machine;
	const char *sm; /* as JSON */
	const char *cause;
} faults[] = {
	{"bad-alu=1:int:3", "1", "arithmetic"},
	{"bad-sm=2:5", "2", "one-sm"},
	{"skip=3", "null", "unknown"},
	{"flaky=300", "null"},
	/* Wrong alike in every block, and right again in a plain copy. */
	{"bad-link=1:5", "null"},
};

START_TEST(bad_hardware_is_no_miscompile)
{
	const struct run run = fuzz(kept("mem=256K %s", faults[_i].machine), 12);

	assert_code(&run, "wrong-data");
	ck_assert_uint_eq(length_at(run.json, FUZZ "findings"), 0);
	ck_assert_uint_gt(count_at(run.json, FUZZ "unsteady"), 0);
	ck_assert_str_eq(keep(json_dumps(at(run.json, FUZZ "glitches.0.sm"), JSON_ENCODE_ANY)),
			 faults[_i].sm);
	ck_assert_str_ne(text_at(run.json, "gpus.0.diagnosis.cause"), "compiler");
	if (faults[_i].cause)
		ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), faults[_i].cause);
}
END_TEST

START_TEST(code_that_reads_a_stray_register_is_no_bad_hardware)
{
	const struct run run = with_ptxas("stray", "fuzz --seed 1 --programs 16");

	assert_code(&run, "miscompile");
	ck_assert_str_eq(text_at(run.json, FIRST "family"), "max");
	ck_assert_uint_eq(count_at(run.json, FUZZ "unsteady"), 0);
}
END_TEST

START_TEST(a_known_family_warns_and_its_neighbour_fails)
{
	const char *search =
		search_with("^bfi.b32 \\(r[0-9]*\\), r.*, r.*, [1-9], 32\n\\(.*\n\\)*out \\1$", 1);
	const struct run known = with_ptxas("known", search);
	const struct run other = with_ptxas("variant", search);

	assert_code(&known, "known-miscompile");
	ck_assert_str_eq(text_at(known.json, FIRST "family"), "long-field-inserted");
	ck_assert_str_eq(levels_at(known.json, FIRST "levels"), "[2,3]");
	assert_code(&other, "miscompile");
	ck_assert_str_eq(text_at(other.json, FIRST "family"), "bfi");
}
END_TEST

/* The fault strikes a shift by a difference, as negation-clamped does. */
START_TEST(a_family_that_takes_any_value_needs_a_right_level_0)
{
	const char *search = search_with("^sub.[su]32 \\(r[0-9]*\\), r.*\nshr.u16 \\(rs[0-9]*\\), "
					 "rs.*, \\1\n\\(.*\n\\)*out \\2$",
					 1);
	const struct run run =
		run_program("sms=2 bad-after=0:int:3:sub:shr.u16 bad-after=1:int:3:sub:shr.u16",
			    "%s --instructions sm_50 -f json", search);

	assert_code(&run, "miscompile");
	ck_assert_str_eq(text_at(run.json, FIRST "family"), "shr+sub");
	assert_contains(text_at(run.json, "reason"), "the card is not ruled out");
}
END_TEST

/* The second record has the cases of a known family, as one from before its row would. */
START_TEST(a_record_has_what_it_takes_to_name_a_family)
{
	const char *tool = build_path("tests/fuzz/unnamed");

	assert_status(
		run_program("miscompile=1-4:bfi.b32", "fuzz --seed 3 --programs 200 -o run.json"),
		1);

	const struct run draft = run_shell("", "'%s' run.json", tool);

	assert_status(draft, 1);
	assert_contains(draft.out, "wrong at 1-4 in thread 0 */\n\t{\"NAME\", ");
	assert_contains(draft.out, "\"target 80; r0 = ");
	assert_contains(draft.out, "{\"bfi.b32\"}, any_value},\n");
	assert_status(run_shell("",
				"sed -E 's/(\"source\": \").*\"/\\1%s\"/; s/(\"actual\": "
				"\").*\"/\\10x%llx\"/'"
				" run.json >known.json",
				family_named("long-field-inserted")->probe,
				(unsigned long long)family_named("long-field-inserted")->seen),
		      0);

	const struct run named = run_shell("", "'%s' known.json", tool);

	assert_status(named, 0);
	assert_contains(named.out, " is long-field-inserted\n");
}
END_TEST

static const char *const breaks[][2] = {
	{"crash", "compiler-crash"}, {"caught-crash", "compiler-crash"}, {"refusal", "refusal"}};

START_TEST(a_compiler_that_breaks_is_a_finding_and_the_search_goes_on)
{
	const struct run run = with_ptxas(breaks[_i][0], search_with("^max", 3));

	assert_code(&run, "miscompile");
	ck_assert(json_is_true(at(run.json, "complete")));
	ck_assert_uint_eq(count_at(run.json, FUZZ "programs"), 3);
	ck_assert_str_eq(text_at(run.json, FIRST "family"), "max-breaks-compiler");
	ck_assert_str_eq(text_at(run.json, FIRST "symptom"), breaks[_i][1]);
	ck_assert_uint_eq(count_at(run.json, FIRST "instructions"), 1);
}
END_TEST

START_TEST(a_family_takes_a_crash_with_its_chain_but_no_refusal)
{
	const char *search = search_with("^cnot.b32 \\(r[0-9]*\\),.*\nsh[lr]..16 .*, \\1$", 2);
	const struct run crash = with_ptxas("chain-crash", search);
	const struct run refusal = with_ptxas("chain-refusal", search);

	assert_code(&crash, "known-miscompile");
	ck_assert_str_eq(text_at(crash.json, FIRST "family"), "negation-clamped");
	assert_code(&refusal, "miscompile");
	ck_assert_str_eq(text_at(refusal.json, FIRST "symptom"), "refusal");
}
END_TEST

START_TEST(a_crash_of_the_drivers_compiler_costs_only_its_process)
{
	const struct run run = run_program("call-crash=cuModuleLoadDataEx@40",
					   "fuzz -f json --programs 1300 --processes 1");

	assert_code(&run, "miscompile");
	ck_assert_str_eq(text_at(run.json, FIRST "symptom"), "compiler-crash");
	ck_assert_uint_eq(count_at(run.json, FUZZ "programs"), 1300);
}
END_TEST

static const char *const stops[][2] = {
	{"error=20:700", "gpu-fault"},	      {"hang=20", "hang"},
	{"crash=20", "worker-died"},	      {"jobs=1", "busy"},
	{"miscompile=2-4:mad", "miscompile"},
};

START_TEST(a_search_that_is_stopped_says_by_what)
{
	const struct run run =
		run_program(stops[_i][0], "fuzz -f json --programs 32 --stall-timeout 2");

	assert_code(&run, stops[_i][1]);
	ck_assert(json_is_false(at(run.json, "complete")));
}
END_TEST

START_TEST(a_duration_ends_it_and_a_signal_is_no_pass)
{
	struct run run = run_program("", "fuzz -f json --duration 50ms");

	assert_code(&run, NULL);
	ck_assert_uint_gt(count_at(run.json, FUZZ "programs"), 0);

	run = start_program("miscompile=4:brev",
			    "fuzz -f json -o run.json --processes 1 --duration 1h");
	await_text("run.json", "\"family\": \"brev\"");
	ck_assert_int_eq(kill(run.pid, SIGINT), 0);
	finish_program(&run);
	assert_code(&run, "miscompile");
	ck_assert_str_eq(text_at(run.json, "gpus.0.problems.0.code"), "interrupted");
}
END_TEST

/* Levels agree on a bug that they all have, so only the expected outputs can show it. */
START_TEST(a_saved_command_fails_only_where_the_bug_is)
{
	const char *const machine = "miscompile=0-4:popc";
	const char *const command = "cd bugs/popc && $(tail -n 1 report.txt) -f json";

	assert_status(run_program(machine, "fuzz --seed 3 --programs 128 --save bugs"), 1);
	assert_contains(read_text("bugs/popc/report.txt"), "Driver:    580.65.06");
	assert_contains(read_text("bugs/popc/report.txt"), "Expected:  0x1\nActual:    0x0\n");

	const struct run bad = run_shell(machine, "%s", command);
	const struct run sound = run_shell("", "%s", command);

	assert_code(&bad, "wrong-data");
	assert_code(&sound, NULL);
}
END_TEST

START_TEST(a_saved_command_passes_where_the_right_answer_is_zero)
{
	const struct run search =
		run_program("miscompile=4:xor", "fuzz --seed 5 --programs 32 --save bugs");

	assert_contains(search.err, " in bugs\n");
	assert_contains(read_text("bugs/xor/report.txt"), "Expected:  0x0\n");
	assert_lacks(read_text("bugs/xor/report.txt"), "Unconfirmed");
	assert_status(run_shell("", "cd bugs/xor && $(tail -n 1 report.txt)"), 0);
}
END_TEST

START_TEST(bad_files_and_options_are_named)
{
	write_text("file", "");

	const struct run folder = run_program("", "fuzz -f json --save file");
	const struct run ptxas = run_program("", "fuzz -f json --ptxas ./none");

	assert_code(&folder, "bad-file");
	assert_contains(text_at(folder.json, "reason"), "folder file");
	assert_code(&ptxas, "bad-file");
	assert_status(run_program("", "fuzz --programs 0"), 64);
	assert_status(run_program("", "fuzz --passes 2"), 64);
	assert_status(run_program("", "--programs 1 fuzz"), 0);
	assert_status(run_program("", "--programs 0 fuzz"), 64);
}
END_TEST

TEST_MAIN(ONCE(a_sound_compiler_passes),
	  EACH(a_miscompiled_opcode_is_found_and_reduced_to_it, opcodes),
	  ONCE(a_bug_at_every_level_is_found_but_the_card_is_not_cleared),
	  ONCE(a_bug_that_fails_the_check_at_every_level_is_not_confirmed),
	  ONCE(no_output_calls_an_unconfirmed_case_a_miscompile),
	  ONCE(a_unit_that_is_bad_in_most_multiprocessors_is_no_miscompile),
	  ONCE(a_bug_at_level_0_alone_is_the_compilers),
	  ONCE(a_search_that_ends_before_a_bug_does_not_show_it_gone),
	  ONCE(a_hit_without_a_case_counts_only_for_a_family_that_has_one),
	  ONCE(the_findings_do_not_depend_on_the_processes),
	  EACH(bad_hardware_is_no_miscompile, faults),
	  ONCE(code_that_reads_a_stray_register_is_no_bad_hardware),
	  ONCE(a_known_family_warns_and_its_neighbour_fails),
	  ONCE(a_family_that_takes_any_value_needs_a_right_level_0),
	  ONCE(a_record_has_what_it_takes_to_name_a_family),
	  EACH(a_compiler_that_breaks_is_a_finding_and_the_search_goes_on, breaks),
	  ONCE(a_family_takes_a_crash_with_its_chain_but_no_refusal),
	  ONCE(a_crash_of_the_drivers_compiler_costs_only_its_process),
	  EACH(a_search_that_is_stopped_says_by_what, stops),
	  ONCE(a_duration_ends_it_and_a_signal_is_no_pass),
	  ONCE(a_saved_command_fails_only_where_the_bug_is),
	  ONCE(a_saved_command_passes_where_the_right_answer_is_zero),
	  ONCE(bad_files_and_options_are_named))
