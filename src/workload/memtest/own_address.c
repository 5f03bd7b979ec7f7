/* Each word holds its own offset, so a word in the wrong place says where it belongs. */
#include "workload/memtest/memtest.h"

static void own_address_run(struct pass *pass)
{
	struct region all = pass_memory(pass);
	/* The top bits, which no offset reaches, make each pass's data its own. */
	const uint64_t tag = pass_random(pass) << 48;

	pass_fill(pass, &all, pattern_linear(tag, WORD_BYTES));
	pass_rewrite(pass, &all, pattern_inverse(all.holds));
	pass_verify(pass, &all);
}

const struct test memtest_own_address = {
	.name = "own-address",
	.group = "dram",
	.summary = "writes that land at the wrong address",
	.run = own_address_run,
	.sweeps = 4,
};
