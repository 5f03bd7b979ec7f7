/* Reading DRAM out of order, one 32-byte sector at a time. */
#include "workload/bench/measure.h"

/* Scattered reads can be ten times slower than streaming, so their window is smaller. */
static struct region scattered_window(struct pass *pass)
{
	return bench_window(pass, smaller(beyond_l2(pass), pass->session->gpu.launch_bytes / 8));
}

static void random_run(struct pass *pass)
{
	struct region window = scattered_window(pass);

	bench_prepare(pass, &window, pass_random_pattern(pass));

	const struct kernel_arguments words = window_of(pass, &window);

	bench_prove(pass, &window, &window, launch_random(words, pass_random(pass)));
	bench_read(pass, &window, launch_random(words, pass_random(pass)));
}

static void strided_run(struct pass *pass)
{
	/* Half of what DRAM delivers at once, a cache line, and more than a row of DRAM. */
	static const uint64_t strides[] = {64, LINE_BYTES, 4 * KIB};
	struct region window = scattered_window(pass);

	for (size_t i = 0; i < ARRAY_LENGTH(strides) && strides[i] < window.bytes; i++) {
		const struct row_name name = row_name("stride", strides[i]);

		pass->count_as = name.text;
		bench_prepare(pass, &window, pass_random_pattern(pass));

		const struct launch launch = launch_strided(window_of(pass, &window), strides[i]);

		if (i == 0)
			bench_prove(pass, &window, &window, launch);
		bench_read(pass, &window, launch);
		pass->count_as = pass->params.test->name;
	}
}

DEFINE_TEST(bench_random, "random", "access", "reading 32-byte sectors in random order",
	    .run = random_run, .module = &module_bench, .flags = RESULT_STEADY);
DEFINE_TEST(bench_strided, "strided", "access",
	    "reading sectors that lie 64, 128 or 4096 bytes apart", .run = strided_run,
	    .module = &module_bench, .rows = "stride-*");
