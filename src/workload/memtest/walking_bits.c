/*
 * A lone 1 among 0s, and a lone 0 among 1s. It moves on by a bit from each word to the next, so
 * every sweep walks it over all the data lines; eight rounds walk it through every word too.
 */
#include "workload/memtest/memtest.h"

enum { STOPS = 8 };

static void walking_bits_run(struct pass *pass)
{
	struct region all = pass_memory(pass);
	const uint64_t first_shift = pass->params.number + pass->params.round;

	for (uint64_t stop = 0; stop < STOPS; stop++) {
		const struct pattern lone_one =
			pattern_rotating(1, first_shift + stop * WORD_BITS / STOPS);

		(stop == 0 ? pass_fill : pass_rewrite)(pass, &all, lone_one);
		pass_rewrite(pass, &all, pattern_inverse(lone_one));
	}
	pass_verify(pass, &all);
}

const struct test memtest_walking_bits = {
	.name = "walking-bits",
	.group = "dram",
	.summary = "data lines that are shorted or disturb one another",
	.run = walking_bits_run,
	.sweeps = 32,
};
