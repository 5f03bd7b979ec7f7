/* The datapath tests as a user meets them: what they cover, and whom they blame. */
#include "base/number.h"
#include "support/program.h"

static const char *const all_tests[] = {"async-copy",	     "matrix-load",  "texture",
					"constant",	     "local-memory", "shared-atomics",
					"instruction-cache", "tma",	     "cluster"};

START_TEST(a_pass_claims_the_paths_and_nothing_else)
{
	const struct run run = run_program("capability=9:0", "check -t datapath -f json");

	assert_code(&run, NULL);
	assert_contains(text_at(run.json, "reason"), "data paths right on 4 multiprocessors");
	assert_lacks(text_at(run.json, "reason"), "arithmetic");
	assert_lacks(text_at(run.json, "reason"), "every word");
	for (size_t i = 0; i < ARRAY_LENGTH(all_tests); i++)
		ck_assert(number_at(run.json, kept("gpus.0.tests.%s.operations", all_tests[i])) >
			  0);
}
END_TEST

static const struct {
	const char *path;
	const char *bit_and_rate;
	const char *evidence;
} bad_paths[] = {
	{"async-copy", "5:200", "cp.async"},
	{"matrix-load", "31", "ldmatrix.x4 had the bits 0x80000000"},
	{"texture", "0:200", "tex."},
	{"constant", "17", "ld.const"},
	{"local-memory", "8:200", "local"},
	{"shared-atomics", "40", "atom.shared"},
	{"tma", "9:200", "cp."},
	{"cluster", "20", "shared::cluster"},
};

START_TEST(a_bad_path_is_named_with_its_multiprocessor)
{
	const char *path = bad_paths[_i].path;
	const struct run run = run_program(
		kept("capability=9:0 bad-path=%d:%s:%s", _i % 4, path, bad_paths[_i].bit_and_rate),
		"check -t %s --seed 1 -o run.json", path);
	const json_t *diagnosis = at(load_json("run.json"), "gpus.0.diagnosis");

	assert_status(run, 1);
	ck_assert_str_eq(text_at(diagnosis, "cause"), "datapath");
	ck_assert_str_eq(text_at(diagnosis, "unit"), path);
	ck_assert_uint_eq(count_at(diagnosis, "sm"), (uint64_t)_i % 4);
	assert_contains((char *)keep(json_dumps(at(diagnosis, "evidence"), 0)),
			bad_paths[_i].evidence);
	assert_contains(run.out, kept("(multiprocessor %d, %s)", _i % 4, path));
}
END_TEST

/* Each of these spoils the words of a path. The constants lie just past the memory. */
static const char *const other_faults[][3] = {
	{"bad-shared=1:0x128:9:1", "matrix-load", "shared-memory"},
	{"bad-sm=2:7", "texture", "one-sm"},
	{"bad-alu=3:int:4", "local-memory", "arithmetic"},
	{"mem=128K l2=16K stuck=160800:3:0", "constant", "unknown"},
	{"miscompile=2-4:ldmatrix", "matrix-load", "compiler"},
	{"miscompile=0-4:ldmatrix", "matrix-load", "unknown"},
	{"miscompile=1-4:mul.hi.u64:700", "instruction-cache", "compiler"},
	{"bad-code=matrix_load:ldmatrix", "matrix-load", "unknown"},
	/* Clusters of four are right, which does not make the fault of the pairs a passing one. */
	{"capability=9:0 miscompile=2-4:ld.shared.b32:1:cluster", "cluster", "compiler"},
	{"bad-path=0:texture:1:99 bad-path=1:texture:2:99 bad-path=2:texture:3:99", "texture",
	 "unknown"},
};

START_TEST(no_path_is_blamed_without_its_controls)
{
	const struct run run =
		run_program(other_faults[_i][0], "check -t %s --stop-on-error --seed 1 -f json",
			    other_faults[_i][1]);

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), other_faults[_i][2]);
}
END_TEST

START_TEST(with_a_bad_path_and_bad_memory_both_are_told)
{
	const struct run run = run_program("stuck=0x19b80:37:1 bad-path=1:texture:4",
					   "check -t random,texture -f json");

	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "stored-bit");
	assert_contains(run.out, "texture failed");
}
END_TEST

START_TEST(a_check_that_has_run_is_not_advised)
{
	static const char *const fault = "mem=128K l2=16K stuck=160800:3:0";

	assert_contains(run_program(fault, "check -t constant -f json").out, "standard tests");
	assert_contains(run_program(fault, "check -t l2,constant -f json").out, "do not reach");
}
END_TEST

START_TEST(they_keep_no_memory_from_the_memory_tests)
{
	static const char check[] = "check -t random,texture -f json";
	const struct run sound = run_program("mem=64K l2=4K", check);
	const struct run bad = run_program("mem=64K l2=4K stuck=0x19b8:37:1", check);

	assert_code(&sound, NULL);
	ck_assert_uint_eq(count_at(sound.json, "gpus.0.memory.tested_bytes"), 64 * KIB);
	ck_assert_str_eq(text_at(bad.json, "gpus.0.diagnosis.cause"), "stored-bit");
}
END_TEST

START_TEST(they_run_with_little_memory)
{
	const struct run small_card = run_program("mem=64K l2=4K", "check -t texture -f json");
	const struct run small_request = run_program("", "check -t random,texture -m 4K -f json");
	const struct run in_pieces =
		run_program("max-alloc=20K", "check -t random,texture -f json");

	assert_code(&small_card, NULL);
	assert_code(&in_pieces, NULL);
	assert_code(&small_request, NULL);
}
END_TEST

START_TEST(a_path_that_the_card_or_driver_lacks_is_skipped_with_the_reason)
{
	const struct run some =
		run_program("capability=7:5", "check -t matrix-load,local-memory -f json");
	const struct run none = run_program("capability=7:5", "check -t async-copy -f json");

	assert_code(&some, NULL);
	assert_contains(text_at(some.json, "gpus.0.skipped.stmatrix.reason"), "9.0");
	assert_code(&none, "skipped");
	assert_contains(text_at(none.json, "reason"), "8.0");
}
END_TEST

/* The launches of the self-test come first. */
START_TEST(a_launch_that_does_not_run_is_no_pass)
{
	const struct run traced =
		run_shell("trace=calls",
			  "gpumemstress check -t texture >/dev/null && "
			  "grep ' launch ' calls | grep -n texture_unit | cut -d: -f1 | head -n 1");
	const struct run run = run_program(kept("skip=%s", traced.out), "check -t texture -f json");

	assert_code(&run, "no-proof");
}
END_TEST

START_TEST(stress_and_the_fleet_know_the_cause)
{
	static const char *const formats[] = {"text", "markdown", "html", "csv", "junit", "nagios"};
	const struct run run = run_program("bad-path=2:local-memory:3",
					   "stress -t local-memory --passes 2 -o run.json");
	const struct run fleet = run_program("", "compare --fleet run.json -f json");

	assert_status(run, 1);
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++)
		assert_contains(run_program("", "report run.json -f %s", formats[i]).out,
				"(multiprocessor 2, local-memory)");
	ck_assert_str_eq(text_at(fleet.json, "comparison.actions.0.action"), "return");
}
END_TEST

TEST_MAIN(ONCE(a_pass_claims_the_paths_and_nothing_else),
	  EACH(a_bad_path_is_named_with_its_multiprocessor, bad_paths),
	  EACH(no_path_is_blamed_without_its_controls, other_faults),
	  ONCE(with_a_bad_path_and_bad_memory_both_are_told),
	  ONCE(a_check_that_has_run_is_not_advised),
	  ONCE(they_keep_no_memory_from_the_memory_tests), ONCE(they_run_with_little_memory),
	  ONCE(a_path_that_the_card_or_driver_lacks_is_skipped_with_the_reason),
	  ONCE(a_launch_that_does_not_run_is_no_pass), ONCE(stress_and_the_fleet_know_the_cause))
