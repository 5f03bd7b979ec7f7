/*
 * Invert each word on the way up and restore it on the way down, while the words ahead still hold
 * the old value. The pattern shifts from word to word, and from one repeat to the next.
 */
#include "workload/memtest/memtest.h"

enum { SHIFTS = 4 };

static void moving_inversions_run(struct pass *pass)
{
	struct region all = pass_memory(pass);
	const uint64_t bits = pass_random(pass);

	for (uint64_t shift = 0; shift < SHIFTS; shift++) {
		const struct pattern pattern = pattern_rotating(bits, shift);

		(shift == 0 ? pass_fill : pass_rewrite)(pass, &all, pattern);
		pass_rewrite(pass, &all, pattern_inverse(pattern));
		pass_evict_end(pass, &all, true);
		pass_rewrite_downwards(pass, &all, pattern);
		pass_evict_end(pass, &all, false);
	}
	pass_verify(pass, &all);
}

const struct test memtest_moving_inversions = {
	.name = "moving-inversions",
	.group = "dram",
	.summary = "cells that a write nearby disturbs, with shifted patterns",
	.run = moving_inversions_run,
	.sweeps = 24,
};
