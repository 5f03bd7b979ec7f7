/* Streaming through DRAM. */
#include <stdlib.h>

#include "kernel/catalog.h"
#include "workload/bench/measure.h"
#include "workload/engine/plant.h"

static void fill_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	pass_fill(pass, &all, pass_random_pattern(pass));
	bench_check(pass, &all);
}

static void verify_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	bench_prepare(pass, &all, pass_random_pattern(pass));
	pass_verify(pass, &all);
}

static void rewrite_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	bench_prepare(pass, &all, pass_random_pattern(pass));
	pass_rewrite(pass, &all, pass_random_pattern(pass));
	bench_check(pass, &all);
}

/* If the GPU refuses the hinted copy, the memory tests' copy is used. */
static bool offer_hinted_copy(struct session *session)
{
	char *reason = NULL;

	(void)loader_offer(&session->loader, &module_hinted, &reason);
	free(reason);
	return session->error.code == CODE_NONE;
}

static void copy_halves(struct pass *pass, uint64_t half, bool to_prove)
{
	const bool is_hinted = loader_has(&pass->session->loader, &kernel_copy_hinted);
	struct region from = pass_part(pass, 0, half);
	struct region to = pass_part(pass, half, half);

	pass->measuring = !to_prove;
	bench_prepare(pass, &from, pass_random_pattern(pass));
	if (to_prove)
		pass_plant(pass, &from);
	pass_copy_with(pass, &from, &to, 0, is_hinted ? &kernel_copy_hinted : &kernel_copy);
	bench_check(pass, &to);
}

static void copy_run(struct pass *pass)
{
	copy_halves(pass, smaller(pass_half(pass), 16 * KIB), true);
	copy_halves(pass, pass_half(pass), false);
}

static void memcpy_run(struct pass *pass)
{
	struct region from = pass_part(pass, 0, pass_half(pass));
	struct region to = pass_part(pass, from.bytes, from.bytes);

	bench_prepare(pass, &from, pass_random_pattern(pass));
	pass_engine_copy(pass, &from, &to);
	bench_check(pass, &from);
	pass_repair_copy(pass, &from, &to);
	bench_check(pass, &to);
}

DEFINE_TEST(bench_fill, "fill", "dram", "writing random data", .run = fill_run,
	    .flags = RESULT_STREAMING);
DEFINE_TEST(bench_verify, "verify", "dram", "reading and checking", .run = verify_run,
	    .flags = RESULT_STEADY);
DEFINE_TEST(bench_copy, "copy", "dram", "copying, with the source checked", .run = copy_run,
	    .flags = RESULT_STEADY | RESULT_STREAMING, .open = offer_hinted_copy);
DEFINE_TEST(bench_rewrite, "rewrite", "dram", "checking and rewriting in place", .run = rewrite_run,
	    .flags = RESULT_STREAMING);
DEFINE_TEST(bench_memcpy, "memcpy", "dram", "the driver's copy, as the baseline", .run = memcpy_run,
	    .flags = RESULT_STREAMING);
