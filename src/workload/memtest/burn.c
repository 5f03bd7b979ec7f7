/* Fresh random data at the full rate, which is also what draws the most power. */
#include "workload/memtest/memtest.h"

enum { REWRITES = 3 };

static void burn_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	pass_fill(pass, &all, pass_random_pattern(pass));
	for (int i = 0; i < REWRITES; i++)
		pass_rewrite(pass, &all, pass_random_pattern(pass));
	pass_verify(pass, &all);
}

const struct test memtest_burn = {
	.name = "burn",
	.group = "load",
	.summary = "faults that need heat and sustained load",
	.run = burn_run,
	.sweeps = 8,
	.flags = RESULT_STEADY,
};
