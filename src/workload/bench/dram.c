/* Streaming through DRAM. */
#include "workload/bench/bench.h"
#include "workload/steps.h"

static void prepare(struct pass *pass, struct region *region)
{
	pass->measuring = false;
	pass_fill(pass, region, pass_fresh(pass));
	pass->measuring = true;
}

static void check_result(struct pass *pass, struct region *region)
{
	pass->measuring = false;
	pass_verify(pass, region);
}

static void fill_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	pass_fill(pass, &all, pass_fresh(pass));
	check_result(pass, &all);
}

static void verify_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	prepare(pass, &all);
	pass_verify(pass, &all);
}

static void rewrite_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	prepare(pass, &all);
	pass_rewrite(pass, &all, pass_fresh(pass));
	check_result(pass, &all);
}

static void copy_run(struct pass *pass)
{
	struct region from = pass_part(pass, 0, pass_half(pass));
	struct region to = pass_part(pass, from.bytes, from.bytes);

	prepare(pass, &from);
	pass_copy(pass, &from, &to, 0);
	check_result(pass, &to);
}

static void memcpy_run(struct pass *pass)
{
	struct region from = pass_part(pass, 0, pass_half(pass));
	struct region to = pass_part(pass, from.bytes, from.bytes);

	prepare(pass, &from);
	pass_engine_copy(pass, &from, &to);
	check_result(pass, &to);
	pass_verify(pass, &from);
}

const struct test bench_fill = {"fill", "dram", "writing random data", fill_run};
const struct test bench_verify = {"verify", "dram", "reading and checking", verify_run};
const struct test bench_copy = {"copy", "dram", "copying, with the source checked", copy_run};
const struct test bench_rewrite = {"rewrite", "dram", "checking and rewriting in place",
				   rewrite_run};
const struct test bench_memcpy = {"memcpy", "dram", "the driver's copy, as the baseline",
				  memcpy_run};
