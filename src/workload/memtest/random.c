/* Every bit as 0 and as 1, in data that differs at every address. */
#include "workload/memtest/memtest.h"

static void random_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	pass_fill(pass, &all, pass_random_pattern(pass));
	pass_rewrite(pass, &all, pattern_inverse(all.holds));
	pass_verify(pass, &all);
}

const struct test memtest_random = {
	.name = "random",
	.group = "dram",
	.summary = "stuck bits and address lines, with random data and its inverse",
	.run = random_run,
	.sweeps = 4,
	.flags = RESULT_STEADY,
};
