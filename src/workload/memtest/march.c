/*
 * March C-: write 0; up (read 0, write 1); up (read 1, write 0); the same downwards; read 0.
 * "0" is a random word and "1" its inverse.
 *
 * Order holds between tiles that are further apart than the GPU works on at once, a few
 * megabytes, since blocks start in order. Closer words are handled in no set order, and L2 writes
 * them back as it likes; modulo-20 is the test for those.
 */
#include "workload/memtest/memtest.h"

static void march_run(struct pass *pass)
{
	struct region all = pass_memory(pass);
	const struct pattern zero = pattern_constant(pass_random(pass));
	const struct pattern one = pattern_inverse(zero);

	pass_fill(pass, &all, zero);
	pass_rewrite(pass, &all, one);
	pass_rewrite(pass, &all, zero);
	pass_evict_end(pass, &all, true);
	pass_rewrite_downwards(pass, &all, one);
	pass_rewrite_downwards(pass, &all, zero);
	pass_evict_end(pass, &all, false);
	pass_verify(pass, &all);
}

const struct test memtest_march = {
	.name = "march",
	.group = "dram",
	.summary = "bits that cannot rise or fall, and cells coupled to distant ones",
	.run = march_run,
	.sweeps = 10,
};
