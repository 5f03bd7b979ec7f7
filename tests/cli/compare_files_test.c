/* The files that compare reads, and those that it and the other commands write. */
#include <signal.h>

#include "support/saved_runs.h"

static const char *const overwrites[] = {
	"compare old/a-0.json new/a-0.json -o new/a-0.json",
	"compare old new -o x.txt -o ./old/../new/a-0.json",
	"compare old new -o soft.json",
	"compare old soft.json -o new/a-0.json",
	"compare old new -o hard.json",
	"compare --fleet . -o new/a-0.json",
	"compare --fleet linked -o new/a-0.json",
	"compare old /dev/stdin -o new/a-0.json <new/a-0.json",
	"report new/a-0.json --redact -o new/a-0.json",
	"report soft.json -o hard.json",
	"probe --ptx new/a-0.json --grid 1 --block 1 --arg zero:4K -o soft.json",
};

START_TEST(no_output_replaces_an_input)
{
	save_runs("old", "a", 1, "", "check");
	assert_status(run_shell("", "cp -r old new; ln -s new/a-0.json soft.json; ln new/a-0.json "
				    "hard.json; mkdir linked; ln -s ../new linked/rack"),
		      0);

	const struct run run = run_program("", "%s", overwrites[_i]);

	assert_status(run, 64);
	assert_contains(run.err, "would overwrite the input");
	ck_assert_str_eq(text_at(load_json("new/a-0.json"), "command"), "check");
	assert_status(run_shell("", "cmp old/a-0.json new/a-0.json && test ! -e x.txt"), 0);
}
END_TEST

START_TEST(an_earlier_comparison_among_the_records_is_replaced)
{
	save_runs("runs", "a", 1, "", "check");
	for (int night = 0; night < 2; night++) {
		const struct run run = run_program("", "compare --fleet runs -o runs/all.json");

		assert_status(run, 0);
		assert_lacks(run.out, "earlier comparisons");
	}
	write_text("runs/broken.json", "{");
	assert_status(run_program("", "compare --fleet runs -o runs/broken.json"), 64);
}
END_TEST

/* Each stands still before it has anything to save. Only drivers replaces metrics that early. */
static const struct {
	const char *command;
	const char *last_file;
} killed[] = {
	{"drivers -o k.prom", "k.prom"},   {"check", "k.xml"},	     {"stress", "k.xml"},
	{"compare --fleet pipe", "k.xml"}, {"report pipe", "k.xml"},
};

START_TEST(a_kill_leaves_no_older_pass)
{
	assert_status(run_shell("mem=128K l2=8K",
				"mkfifo pipe; gpumemstress -o k.json -o k.xml -o k.prom"),
		      0);

	struct run run =
		start_program("call-hang=cuInit", "%s -o k.json -o k.xml", killed[_i].command);

	await_text(killed[_i].last_file, "interrupted");
	ck_assert_int_eq(kill(run.pid, SIGKILL), 0);
	finish_program(&run);
	run = run_program("", "report k.json -f json");
	assert_code(&run, "interrupted");
}
END_TEST

START_TEST(rounds_that_a_kill_cut_short_are_no_pass)
{
	assert_status(
		run_program("mem=128K l2=8K",
			    "drivers --rounds 1 --programs 32 -t verify --passes 1 -o whole.json"),
		0);
	assert_status(run_shell("", "cp whole.json cut.json"), 0);
	edit_file("cut.json", "s/^  \"verdict\": .*/\"verdict\": \"inconclusive\",/; "
			      "s/^  \"code\": .*/\"code\": \"interrupted\",/; "
			      "s/^  \"complete\": .*/\"complete\": false,/");

	struct run run = run_program("", "compare whole.json cut.json -f json");

	assert_code(&run, "interrupted");
	run = run_program("", "compare --fleet cut.json -f json");
	assert_code(&run, "interrupted");
}
END_TEST

static const struct {
	const char *layout;
	const char *code;
	uint64_t runs;
} layouts[] = {
	{"mkdir -p runs/rack/2; mv bad/* runs/rack/2", "remap", 2},
	{"mv bad runs/old.json", "remap", 2},
	{"ln -s ../bad runs/one; ln -s ../bad runs/two", "remap", 2},
	{"ln -s . runs/self; ln -s .. runs/up; ln -s / runs/root", NULL, 1},
	{"mkdir runs/a runs/b; ln -s ../b runs/a/b; ln -s ../a runs/b/a", NULL, 1},
	{"mv bad runs/.snapshot; ln -s nowhere runs/notes.txt", NULL, 1},
	{"ln -s unmounted runs/rack", "bad-file", 1},
	{"ln -s loop runs/loop", "bad-file", 1},
	{"mkdir -p runs/$(seq -s/ 17); mv bad/* runs/$(seq -s/ 17)", "bad-file", 1},
};

START_TEST(subfolders_are_searched_once)
{
	save_runs("runs", "a", 1, "", "check");
	save_runs("bad", "b", 1, "host=1 remap=failed", "check");
	assert_status(run_shell("", "%s", layouts[_i].layout), 0);

	const struct run run = run_program("", "compare --fleet runs -f json");

	assert_code(&run, layouts[_i].code);
	ck_assert_uint_eq(count_at(run.json, "comparison.runs"), layouts[_i].runs);
	assert_lacks(run.out, "copies");
}
END_TEST

START_TEST(a_side_within_another_is_not_part_of_it)
{
	save_runs("runs", "a", 3, "", "check");
	save_runs("runs/after", "a", 3, "speed=0.9", "check");

	const struct run run = run_program("", "compare runs runs/after -f json");

	assert_code(&run, "regression");
	ck_assert_uint_eq(count_at(run.json, "comparison.sides.0.runs"), 3);
}
END_TEST

START_TEST(many_files_are_taken_in_in_their_order)
{
	save_runs("one", "HOST", 1, "", "check");
	assert_status(run_shell("", "mkdir runs; awk '{ text = text $0 } END { for (i = 100; i < "
				    "250; i++) { copy = text; gsub(/HOST/, \"n\" i, copy); "
				    "gsub(/GPU-/, \"GPU-\" i, copy); file = \"runs/\" i \".json\"; "
				    "print (i %% 50 ? copy : \"\") >file; close(file) } }' one/*"),
		      0);

	const struct run run = run_program("", "compare --fleet runs -f json");

	ck_assert_uint_eq(count_at(run.json, "comparison.gpus"), 147);
	ck_assert_str_eq(text_at(run.json, "comparison.cards.146.host"), "n249");
	ck_assert_str_eq(text_at(run.json, "comparison.cards.146.source"), "runs/249.json");
	ck_assert_str_eq(text_at(run.json, "comparison.findings.2.source"), "runs/200.json");
}
END_TEST

/* Each is in a part of the record that no comparison reads. */
static const char *const damages[] = {
	"s/\"first\": \\[/&,/",
	"s/\"inquiries\": \\[/&7/",
	"s/\"bytes_moved\": [0-9]+/\"bytes_moved\": -1/",
	"s/\"early_gbps\": null/&, &/",
	"s/\"late_gbps\": null/&x/",
	"s/\"counted\": \"/&\\xff/",
};

START_TEST(what_report_refuses_is_not_compared)
{
	save_runs("old", "a", 1, "", "check");
	assert_status(run_shell("", "cp -r old new"), 0);
	edit_file("new/a-0.json", damages[_i]);

	struct run run = run_program("", "report new/a-0.json -f json");

	assert_code(&run, "bad-file");
	run = run_program("", "compare old new -f json");
	assert_code(&run, "bad-file");
	run = run_program("", "compare --fleet old new -f json");
	assert_code(&run, "bad-file");
}
END_TEST

START_TEST(real_records_of_the_first_release_compare)
{
	const char *data = source_path("tests/data");
	struct run run = run_shell(
		"",
		"cp '%s'/*.json .; gpumemstress report drivers.json -o later.json >/dev/null; "
		"gpumemstress compare drivers.json later.json -f json",
		data);

	assert_code(&run, NULL);
	assert_contains(text_at(run.json, "reason"), "no difference in 6 results");
	run = run_program("", "compare check.json standard.json -f json");
	assert_code(&run, NULL);
	run = run_program("", "compare standard.json check.json -f json");
	assert_code(&run, "unclear");
	/* The records get today's date, or they would become stale. */
	run = run_shell(
		"",
		"mkdir today; for name in check bench stress probe; do "
		"sed \"/started/s/....-..-..T/$(date -u +%%F)T/\" $name.json >today/$name.json; "
		"done; gpumemstress compare --fleet today -f json");
	assert_code(&run, "partial");
	assert_contains(text_at(run.json, "reason"), "its arithmetic was not tested");
	ck_assert_double_eq(number_at(run.json, "comparison.cards.0.core_mhz"), 1980);
	ck_assert_double_eq(number_at(run.json, "comparison.cards.0.memory_celsius"), 67);
}
END_TEST

TEST_MAIN(EACH(no_output_replaces_an_input, overwrites),
	  ONCE(an_earlier_comparison_among_the_records_is_replaced),
	  EACH(a_kill_leaves_no_older_pass, killed), ONCE(rounds_that_a_kill_cut_short_are_no_pass),
	  EACH(subfolders_are_searched_once, layouts),
	  ONCE(a_side_within_another_is_not_part_of_it),
	  ONCE(many_files_are_taken_in_in_their_order),
	  EACH(what_report_refuses_is_not_compared, damages),
	  ONCE(real_records_of_the_first_release_compare))
