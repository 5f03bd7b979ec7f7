/* The time from one load to the next, where each gives the next one's address. */
#include "workload/bench/measure.h"

/* A few milliseconds, even from DRAM. */
enum { MOST_HOPS = 8192 };

static void prepare_chain(struct pass *pass, struct region *chain)
{
	bench_prepare(pass, chain, chase_pattern(chain->offset, pass_random(pass)));
	/* A chase reads only one word of each line that it comes to. */
	bench_check(pass, chain);

	/* The fault goes into the last word read, since the chase would go astray after it. */
	const struct kernel_arguments words = window_of(pass, chain);
	const struct region last = pass_part(pass, chase_index(&words, 2) * WORD_BYTES, WORD_BYTES);

	bench_prove(pass, chain, &last, launch_chase(words, 3));
}

static void latency_l2_run(struct pass *pass)
{
	struct region chain = bench_window(
		pass, l2_window_bytes(pass->session, MOST_HOPS * (uint64_t)LINE_BYTES));

	prepare_chain(pass, &chain);

	const struct launch chase = launch_chase(window_of(pass, &chain), chain.bytes / LINE_BYTES);

	pass->measuring = false;
	bench_read(pass, &chain, chase);
	pass->measuring = true;
	bench_read(pass, &chain, chase);
}

static void latency_dram_run(struct pass *pass)
{
	const uint64_t enough = eviction_size(pass->session);
	struct region chain = bench_window(pass, smaller(2 * enough, pass->params.bytes / 2));
	const uint64_t others = smaller(enough, pass->params.bytes - chain.bytes);
	const uint64_t hops = smaller(MOST_HOPS, chain.bytes / LINE_BYTES);

	prepare_chain(pass, &chain);
	bench_flush(pass, chain.bytes, others);
	bench_read(pass, &chain, launch_chase(window_of(pass, &chain), hops));
}

DEFINE_TEST(bench_latency_l2, "latency-l2", "latency", "a pointer chase within L2",
	    .run = latency_l2_run, .module = &module_bench);
DEFINE_TEST(bench_latency_dram, "latency-dram", "latency", "a pointer chase through DRAM",
	    .run = latency_dram_run, .module = &module_bench);
