/* Every 32-byte sector once, in a random order, so that DRAM rows open and close all the time. */
#include "workload/memtest/memtest.h"

#include "kernel/catalog.h"

static void random_order_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	pass_prove_rewriter(pass, &kernel_shuffle);
	pass_fill(pass, &all, pass_random_pattern(pass));
	pass_rewrite_with(pass, &all, pattern_inverse(all.holds), &kernel_shuffle);
	pass_verify(pass, &all);
}

const struct test memtest_random_order = {
	.name = "random-order",
	.group = "dram",
	.summary = "marginal timing of row and bank changes",
	.run = random_order_run,
	.module = &module_memtest,
	.sweeps = 20,
	.rows = "shuffle",
};
