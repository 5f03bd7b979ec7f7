/* Reading one working set over and over: in L2, and at sizes from well below it to well above. */
#include "workload/bench/measure.h"

enum { L2_WINDOWS = 4 };

/* The untimed read also brings the data into L2, as far as it fits. */
static void time_reads(struct pass *pass, struct region *window, struct pattern pattern)
{
	/* Starting and draining a launch take 10 microseconds: 1.5% of enough_to_time(). */
	const uint64_t bytes = smaller(4 * enough_to_time(pass), pass->session->gpu.launch_bytes);
	const uint64_t repeats = divide_up(bytes, window->bytes);

	bench_prepare(pass, window, pattern);
	bench_prove(pass, window, window, launch_reread(window_of(pass, window), 1));
	bench_read(pass, window, launch_reread(window_of(pass, window), repeats));
}

/* Several windows and both values of each bit make it unlikely that a bad L2 cell is missed. */
static void time_l2(struct pass *pass, struct pattern (*new_pattern)(struct pass *pass))
{
	const uint64_t l2_bytes = larger(pass->session->record->device.l2_bytes, SMALLEST_MEMORY);
	const struct region all = bench_window(pass, beyond_l2(pass));
	const uint64_t bytes = l2_window_bytes(pass->session, all.bytes);

	pass->working_set_bytes = bytes;
	for (uint64_t i = 0; i < smaller(L2_WINDOWS, all.bytes / bytes); i++) {
		struct region window = pass_part(pass, i * bytes, bytes);
		const uint64_t flushed = 2 * l2_bytes + pass_random(pass) % l2_bytes;

		/* A flush of random length gives the window other cells each time. */
		bench_flush(pass, 0, smaller(all.bytes, round_down(flushed, LINE_BYTES)));
		time_reads(pass, &window, new_pattern(pass));
		time_reads(pass, &window, pattern_inverse(window.holds));
	}
}

static void l2_run(struct pass *pass)
{
	time_l2(pass, pass_linear_pattern);
}

static void l2_random_run(struct pass *pass)
{
	time_l2(pass, pass_random_pattern);
}

static void sweep_benchmark_run(struct pass *pass)
{
	const uint64_t largest = bench_window(pass, beyond_l2(pass)).bytes;
	const uint64_t smallest = window_size(pass->session->record->device.l2_bytes / 16);

	for (uint64_t bytes = smaller(smallest, largest); bytes <= largest; bytes *= 2) {
		const struct row_name name = row_name("size", bytes);
		struct region window = pass_part(pass, 0, bytes);

		pass->count_as = name.text;
		pass->working_set_bytes = bytes;
		time_reads(pass, &window, pass_linear_pattern(pass));
		pass->count_as = pass->params.test->name;
	}
}

DEFINE_TEST(bench_l2, "l2", "cache", "reading from the L2 cache", .run = l2_run);
DEFINE_TEST(bench_l2_random, "l2-random", "cache",
	    "the same with the tests' random data: how fast they can check", .run = l2_random_run);
DEFINE_TEST(bench_sweep, "sweep", "sweep",
	    "reading working sets of every size, from L2 out to DRAM", .run = sweep_benchmark_run,
	    .flags = RESULT_SWEPT, .rows = "size-*");
