/* What --redact does to paths. */
#include "support/program.h"

/* A text of somebody else's record, and what is left of it, with X for each pseudonym. */
static const char *const texts[][2] = {
	{"/home/login/k.ptx", "/home/X/k.ptx"},
	{"/nfs/staff/login/cuda/libcuda.so.595.45.04", "/X/libcuda.so.595.45.04"},
	{"--driver=/scratch/first.last", "--driver=/X"},
	{"-o/u/login/run.json", "-o/X/run.json"},
	{"probe --ptx '/mnt/c/Users/First Last/k.ptx' --arg file:../login/in.bin",
	 "probe --ptx '/X/k.ptx' --arg file:../X/in.bin"},
	{"ptxas /tmp/login/a.ptx, line 3; see /usr/home/login.",
	 "ptxas /X/a.ptx, line 3; see /usr/home/X."},
	{"/usr/lib/x86_64-linux-gnu/libcuda.so.1 /opt/cuda/bin/ptxas", NULL},
	{"3 GB/s and 1 / 2 in runs/k.ptx // note", NULL},
};

START_TEST(private_folders_are_hidden)
{
	json_t *record = load_json(source_path("tests/data/check.json"));

	ck_assert(json_object_set_new(record, "repeat", json_string(texts[_i][0])) == 0);
	ck_assert(json_dump_file(record, "run.json", 0) == 0);

	/* The home folder's own name is hidden too, and a package's build may call it "home". */
	const struct run run =
		run_shell("", "export HOME=/home/somebody && "
			      "gpumemstress report run.json --redact -o once.json >/dev/null && "
			      "gpumemstress report once.json --redact -f json | cmp - once.json && "
			      "sed -E 's/redacted-[0-9a-f]{12}/X/g' once.json >shown.json");

	assert_status(run, 0);
	ck_assert_str_eq(text_at(load_json("shown.json"), "repeat"),
			 texts[_i][texts[_i][1] != NULL]);
}
END_TEST

START_TEST(the_users_name_is_hidden_in_any_path)
{
	const struct run run = run_shell(
		"",
		"mkdir login; cp '%s' login; HOME=/opt/login/ gpumemstress --redact -f json "
		"--driver login/ -t random -o login/run.html",
		build_path("tests/sim/lib/libcuda.so.1"));

	assert_code(&run, NULL);
	assert_lacks(run.out, "login");
	assert_lacks(read_text("login/run.html"), "login");
}
END_TEST

START_TEST(bug_reports_are_redacted_too)
{
	const char *uuid = text_at(run_program("", "info -f json").json, "gpus.0.uuid");
	const struct run run = run_shell(
		"miscompile=4:popc",
		"mkdir login; cp '%s' login; gpumemstress fuzz --seed 3 --programs 128 --redact "
		"--driver \"$PWD/login\" --device %s --save bugs >/dev/null; cat bugs/*/*.txt "
		"bugs/*/*.ptx",
		build_path("tests/sim/lib/libcuda.so.1"), uuid);

	assert_contains(run.out, "--driver /redacted-");
	assert_lacks(run.out, "login");
	assert_lacks(run.out, uuid);
}
END_TEST

TEST_MAIN(EACH(private_folders_are_hidden, texts), ONCE(the_users_name_is_hidden_in_any_path),
	  ONCE(bug_reports_are_redacted_too))
