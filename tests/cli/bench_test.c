/* The bench command: its rows, its choice of them, and a fault on each path that it times. */
#include "support/program.h"

static json_t *row_of(const struct run *run, const char *name)
{
	json_t *row = at(run->json, kept("gpus.0.results.%s", name));

	ck_assert_msg(row, "no row %s", name);
	return row;
}

static void assert_all_verified(const json_t *gpu)
{
	for (size_t i = 0; i < length_at(gpu, "results"); i++) {
		const json_t *row = json_array_get(at(gpu, "results"), i);
		const char *unit = text_at(row, "unit");
		const char *figure = strcmp(unit, "ns") == 0	       ? "latency_ns"
				     : strcmp(unit, "per-second") == 0 ? "per_second"
								       : unit;

		if (strcmp(text_at(row, "group"), "compute") == 0)
			ck_assert(number_at(row, "operations") > 0);
		else if (strcmp(text_at(row, "group"), "driver") != 0)
			ck_assert_uint_gt(count_at(row, "bytes_moved"), 0);
		ck_assert_uint_eq(count_at(row, "bytes_verified"), count_at(row, "bytes_moved"));
		ck_assert_str_ne(text_at(row, "counted"), "");
		ck_assert(number_at(row, kept("%s.median", figure)) > 0);
	}
}

START_TEST(every_row_is_measured_and_verified)
{
	static const char *const reaches[][2] = {
		{"triad", "dram"},
		{"random", "dram"},
		{"stride-4K", "dram"},
		{"shared", "shared"},
		{"l2", "l2"},
		{"size-16K", "l2"},
		{"size-256K", "dram"},
		{"latency-l2", "l2"},
		{"latency-dram", "dram"},
		{"h2d-kernel", "link"},
		{"d2h-pageable", "link"},
		{"d2h-all-gpus", "link"},
	};
	const struct run run = run_program("mem=264K link=3:8", "bench --passes 1 -f json");

	ck_assert_msg(run.status == 0, "%.3000s", run.out);
	assert_all_verified(at(run.json, "gpus.0"));
	for (size_t i = 0; i < ARRAY_LENGTH(reaches); i++)
		ck_assert_str_eq(text_at(row_of(&run, reaches[i][0]), "reach"), reaches[i][1]);
	ck_assert_str_eq(text_at(row_of(&run, "size-16K"), "group"), "sweep");
	ck_assert_uint_eq(count_at(row_of(&run, "size-16K"), "working_set_bytes"), 16384);
	ck_assert_double_eq_tol(number_at(row_of(&run, "h2d"), "peak_gbps"), 7.877, 0.001);
	ck_assert_double_eq_tol(number_at(row_of(&run, "duplex"), "peak_gbps"), 15.754, 0.001);
}
END_TEST

static const char *const odd_machines[][2] = {
	{"", "--memory 4K"},
	{"", "--memory 5000"},
	{"max-alloc=20K display=1", "--memory 100K"},
};

START_TEST(any_memory_will_do)
{
	const struct run run = run_program(odd_machines[_i][0], "bench --passes 1 -f json %s",
					   odd_machines[_i][1]);

	assert_code(&run, NULL);
	assert_all_verified(at(run.json, "gpus.0"));
}
END_TEST

START_TEST(names_and_groups_pick_tables_that_fit_a_terminal)
{
	const struct run run = run_program("", "bench -t h2d,latency,duplex --passes 1");

	assert_status(run, 0);
	assert_contains(run.out, "sent + received\n\n  latency ");
	assert_contains(run.out, " ns ");
	assert_contains(run.out, "in DRAM");
	assert_lacks(run.out, "d2h");
	assert_contains(run.out, "\nPASS");
	for (const char *line = run.out; line < strstr(run.out, "\nPASS");
	     line += strcspn(line, "\n") + 1)
		ck_assert_uint_le(strcspn(line, "\n"), 80);
}
END_TEST

START_TEST(without_passes_it_repeats_a_few_times)
{
	const struct run run = run_program("nvml=0", "bench -t h2d -f json");

	assert_code(&run, NULL);
	ck_assert_uint_ge(count_at(run.json, "gpus.0.passes"), 3);
	ck_assert_uint_eq(count_at(row_of(&run, "h2d"), "samples"),
			  count_at(run.json, "gpus.0.passes"));
	ck_assert(json_is_null(at(row_of(&run, "h2d"), "peak_gbps")));
}
END_TEST

START_TEST(gpus_meet_and_go_on_without_one_that_dies)
{
	const struct run run = run_program(
		"gpus=3 1/crash=20", "bench -t h2d,h2d-all-gpus,d2h-all-gpus --passes 2 -f json");

	assert_code(&run, "worker-died");
	ck_assert_str_eq(text_at(run.json, "gpus.0.verdict"), "pass");
	ck_assert_uint_eq(count_at(run.json, "gpus.2.results.d2h-all-gpus.samples"), 2);
}
END_TEST

static const struct {
	const char *fault;
	const char *row;
	const char *cause;
	int more_passes; /* each holds data in only some of the cells of L2 */
} faults[] = {
	{"bad-link=2000:h2d", "h2d", "host-link"},
	{"bad-link=2000:d2h", "d2h", "host-link"},
	{"bad-link=2000:h2d", "duplex", "host-link"},
	{"bad-link=2000:d2h", "duplex-kernel", "host-link"},
	{"bad-link=2000:h2d", "h2d-kernel", "host-link"},
	{"bad-link=2000:d2h", "d2h-pageable", "host-link"},
	{"bad-link=2000:h2d", "h2d-all-gpus", "host-link"},
	{"bad-host=0x5000:5", "duplex", "host-memory"},
	{"bad-engine=2000", "memcpy", "copy-engine"},
	{"cache-bit=0x1238:5:1", "l2", "cache", 8},
	{"bad-shared=2:0x1238:5:1", "shared", "shared-memory"},
};

START_TEST(a_fault_on_a_path_fails_its_benchmark)
{
	const struct run run =
		run_program(faults[_i].fault, "bench -t %s --passes %d --seed 1 -f json",
			    faults[_i].row, 1 + faults[_i].more_passes);
	const json_t *row = row_of(&run, faults[_i].row);

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), faults[_i].cause);
	ck_assert_uint_gt(count_at(row, "bad_words"), 0);
	ck_assert(!json_is_number(at(row, "gbps.median")));
}
END_TEST

static const char *const injected[][2] = {
	{"triad", "triad"},	      {"random", "random"}, {"strided", "stride-64"},
	{"sweep", "size-4K"},	      {"l2", "l2"},	    {"latency-dram", "latency-dram"},
	{"h2d-kernel", "h2d-kernel"},
};

/* The first pass was clean, and its figure must go too. */
START_TEST(one_wrong_pass_withholds_the_figure)
{
	const struct run run =
		run_program("", "bench -t %s --memory 32K --passes 2 --inject 0x408:9:1 -f json",
			    injected[_i][0]);
	const json_t *row = row_of(&run, injected[_i][1]);

	assert_code(&run, "wrong-data");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.faults.first.0.offset"), 0x408);
	ck_assert_uint_gt(count_at(row, "samples"), 0);
	ck_assert(!json_is_number(at(row, "gbps.median")));
	ck_assert(!json_is_number(at(row, "latency_ns.median")));
}
END_TEST

static const char *const checkers[][2] = {
	{"triad", "triad"},	 {"random", "verify_random"}, {"strided", "verify_strided"},
	{"copy", "copy_hinted"}, {"shared", "reread_shared"}, {"latency-l2", "chase"},
};

/* With its vote inverted, a warp reports its words only when they are all right. */
START_TEST(a_blind_kernel_does_not_pass)
{
	const struct run run =
		run_program(kept("miscompile=0-4:vote.sync.any:%s", checkers[_i][1]),
			    "bench -t %s --memory 32K --passes 1 -f json", checkers[_i][0]);

	assert_code(&run, "no-proof");
}
END_TEST

TEST_MAIN(ONCE(every_row_is_measured_and_verified), EACH(any_memory_will_do, odd_machines),
	  ONCE(names_and_groups_pick_tables_that_fit_a_terminal),
	  ONCE(without_passes_it_repeats_a_few_times),
	  ONCE(gpus_meet_and_go_on_without_one_that_dies),
	  EACH(a_fault_on_a_path_fails_its_benchmark, faults),
	  EACH(one_wrong_pass_withholds_the_figure, injected),
	  EACH(a_blind_kernel_does_not_pass, checkers))
