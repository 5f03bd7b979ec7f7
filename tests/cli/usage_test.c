/* The command line, and files that cannot be written. */
#include <unistd.h>

#include "support/program.h"

static const struct {
	const char *arguments;
	const char *complaint;
} mistakes[] = {
	{"--devcie 0", "did you mean --device?"},
	{"--mem 1G", "did you mean --memory?"},
	{"-x", "unknown option -x"},
	{"chekc", "did you mean check?"},
	{"check extra", "no argument"},
	{"--memory 12Q", "--memory '12Q'"},
	{"--memory -1", "--memory '-1'"},
	{"--memory 0", "the minimum is 4K"},
	{"--memory 512", "counts bytes"},
	{"--memory 101%", "at most 100%"},
	{"--memory 99999999999999999999", "give a size"},
	{"--memory", "needs a value"},
	{"--memory --strict", "needs a value"},
	{"--strict=yes", "takes no value"},
	{"--duration 10x", "--duration '10x'"},
	{"--duration 0", "above zero"},
	{"--passes 0", "from 1"},
	{"--passes 1.5", "whole number"},
	{"--seed -1", "whole number"},
	{"--jit-opt 5", "from 0 to 4"},
	{"--level deep", "quick, standard or thorough"},
	{"--device 0,", "--device"},
	{"--device first", "--device"},
	{"--test marhc", "gpumemstress list"},
	{"bench --test march", "no benchmark"},
	{"--format yaml", "give one of text json"},
	{"--output run.yaml", "must end in one of .txt .json"},
	{"--inject 8", "OFFSET:BIT"},
	{"--inject 8:64", "from 0 to 63"},
	{"--inject 8:1 --inject 0x8:1", "twice"},
	{"--inject 8:1:1", "add --passes"},
	{"--inject 8:1:2 --passes 2", "count from 0"},
	{"--inject 8K:1 -m 8K", "past the end"},
	{"--min-bandwidth fast", "GB/s"},
	{"info --memory 1G", "info does not take --memory"},
	{"--words 1000", "check does not take --words"},
	{"report", "needs one saved record"},
	{"\"$(printf 'a\\033[2J\\nb')\"", "a?[2J?b"},
};

static void assert_one_line(const struct run *run, const char *complaint)
{
	ck_assert_str_eq(run->out, "");
	assert_contains(run->err, complaint);
	ck_assert_msg(strchr(run->err, '\n')[1] == '\0', "more than one line: %s", run->err);
}

START_TEST(bad_usage_gets_one_line_before_any_gpu_work)
{
	const struct run run = run_program("trace=calls", "%s", mistakes[_i].arguments);

	assert_status(run, 64);
	assert_one_line(&run, mistakes[_i].complaint);
	ck_assert_int_ne(access("calls", F_OK), 0);
}
END_TEST

static const char *const spellings[] = {
	"-m64k check -fjson",
	"--format=JSON check --memory=64KiB",
	"check --memory ' 0.0625 M ' -f json -d ALL",
	"-f json -m 25% -t 'random, copy' --timeout 48h --",
	"-f json -m 0x10000 -d 1:00.0 -o run-h100.JSON",
};

START_TEST(options_work_as_people_type_them)
{
	const struct run run = run_program("", "%s", spellings[_i]);

	assert_code(&run, NULL);
	ck_assert_uint_eq(count_at(run.json, "gpus.0.memory.tested_bytes"), 65536);
}
END_TEST

START_TEST(help_and_version_need_no_driver)
{
	const struct run help = run_program("init-error=34", "--help");
	const struct run repro = run_program("init-error=34", "repro --help");
	const struct run version = run_program("init-error=34", "--version");

	assert_status(help, 0);
	ck_assert_str_eq(help.err, "");
	assert_contains(help.out, "\nExamples:\n");
	assert_contains(help.out, "--stall-timeout TIME");
	assert_contains(repro.out, "--words N");
	assert_lacks(repro.out, "--level");
	assert_status(version, 0);
	assert_contains(version.out, "gpumemstress 0.");
}
END_TEST

START_TEST(an_unwritable_output_stops_the_run_before_it_starts)
{
	const struct run text = run_program("trace=calls", "-o missing/run.json");
	const struct run json =
		run_shell("trace=calls", "mkdir run.txt; gpumemstress -o run.txt -f json");

	assert_status(text, 2);
	assert_one_line(&text, "cannot write missing/run.json: No such file");
	assert_code(&json, "bad-file");
	ck_assert_int_ne(access("calls", F_OK), 0);
}
END_TEST

START_TEST(a_full_disk_leaves_the_older_file_whole)
{
	write_text("run.json", "older");

	/* The limit on a file's size makes a write fail half way, as a full disk would. */
	const struct run run =
		run_shell("", "ulimit -f 4; gpumemstress -o run.json; status=$?; ls; exit $status");

	assert_status(run, 2);
	assert_contains(run.err, "cannot write run.json");
	assert_contains(run.out, "INCONCLUSIVE (bad-file)");
	assert_lacks(run.out, "\nrun.json.");
	ck_assert_str_eq(read_text("run.json"), "older");
}
END_TEST

START_TEST(lost_output_is_reported_and_a_failure_still_fails)
{
	const struct run full = run_program("", ">/dev/full");
	const struct run failing = run_program("stuck=0:0:0", ">/dev/full");
	const struct run closed = run_shell(
		"", "mkfifo pipe; exec 4<>pipe 5>pipe 4<&-; gpumemstress -o run.json >&5");

	assert_status(full, 2);
	assert_contains(full.err, "cannot write to standard output");
	assert_status(failing, 1);
	assert_status(closed, 2);
	assert_contains(closed.err, "Broken pipe");
	ck_assert_str_eq(text_at(load_json("run.json"), "verdict"), "pass");
}
END_TEST

START_TEST(an_output_keeps_its_link_and_its_mode)
{
	const struct run run =
		run_shell("", "touch real.json; chmod 640 real.json; ln -s real.json link.json;"
			      "gpumemstress -o link.json >/dev/null && test -L link.json && stat "
			      "-c %%a real.json");

	ck_assert_str_eq(run.out, "640\n");
	ck_assert_str_eq(text_at(load_json("real.json"), "verdict"), "pass");
}
END_TEST

START_TEST(redacted_records_hide_who_and_stay_comparable)
{
	const struct run plain = run_program("", "-f json");
	const char *uuid = text_at(plain.json, "gpus.0.uuid");
	const struct run first = run_program("", "-f json --redact -d %s", uuid);
	const struct run second = run_program("", "info -f json --redact");

	assert_code(&first, NULL);
	assert_lacks(first.out, uuid + 4);
	assert_lacks(first.out, text_at(plain.json, "gpus.0.serial"));
	ck_assert_str_ne(text_at(first.json, "host.name"), text_at(plain.json, "host.name"));
	ck_assert_str_eq(text_at(first.json, "gpus.0.uuid"), text_at(second.json, "gpus.0.uuid"));
}
END_TEST

static const char *const options[] = {"--memory ", "--test ", "--require ", "--require @",
				      "--format ", "--",      "report ",    "--device "};

START_TEST(a_long_argument_gets_the_explanation_of_a_short_one)
{
	const struct run brief = run_program("", "%sz%0300dz", options[_i], 0);
	const struct run longer = run_program("", "%sz%09000dz", options[_i], 0);
	const char *ending = strstr(brief.err, "0z");

	ck_assert_ptr_nonnull(ending);
	while (strstr(ending + 1, "0z"))
		ending = strstr(ending + 1, "0z");
	ck_assert_int_eq(longer.status, brief.status);
	assert_contains(longer.err, ending);
}
END_TEST

TEST_MAIN(EACH(a_long_argument_gets_the_explanation_of_a_short_one, options),
	  EACH(bad_usage_gets_one_line_before_any_gpu_work, mistakes),
	  EACH(options_work_as_people_type_them, spellings), ONCE(help_and_version_need_no_driver),
	  ONCE(an_unwritable_output_stops_the_run_before_it_starts),
	  ONCE(a_full_disk_leaves_the_older_file_whole),
	  ONCE(lost_output_is_reported_and_a_failure_still_fails),
	  ONCE(an_output_keeps_its_link_and_its_mode),
	  ONCE(redacted_records_hide_who_and_stay_comparable))
