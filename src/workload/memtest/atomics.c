/* Atomic operations are done by L2 itself, on a path that loads and stores do not take. */
#include "workload/memtest/memtest.h"

#include "kernel/catalog.h"

static void atomics_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	pass_prove_rewriter(pass, &kernel_swap);
	pass_fill(pass, &all, pass_random_pattern(pass));
	pass_rewrite_with(pass, &all, pass_random_pattern(pass), &kernel_swap);
	pass_verify(pass, &all);
	pass_step(pass, &(struct step){
				.name = "toggle",
				.counted = "read + written",
				.sweep = {&kernel_toggle, .flip = UINT64_MAX},
				.writes = &all,
				.leaves = pattern_inverse(all.holds),
				.bytes_pending = 2 * all.bytes,
			});
	pass_verify(pass, &all);
}

const struct test memtest_atomics = {
	.name = "atomics",
	.group = "dram",
	.summary = "wrong or lost atomic updates, alone and from four blocks at once",
	.run = atomics_run,
	.module = &module_memtest,
	.sweeps = 10,
	.rows = "swap,toggle",
};
