/* Block moves by the driver, which has its own path to memory. */
#include "workload/memtest/memtest.h"

static void engine_copy_run(struct pass *pass)
{
	const uint64_t half = pass_half(pass);
	struct region low = pass_part(pass, 0, half);
	struct region high = pass_part(pass, half, half);

	/* Each source is checked first, so that a fault in the target is the move's own. */
	pass_fill(pass, &low, pass_random_pattern(pass));
	pass_verify(pass, &low);
	pass_engine_copy(pass, &low, &high);
	pass_repair_copy(pass, &low, &high);
	pass_rewrite(pass, &high, pattern_inverse(high.holds));
	pass_verify(pass, &high);
	pass_engine_copy(pass, &high, &low);
	pass_repair_copy(pass, &high, &low);
	pass_verify(pass, &low);
	pass_cover_rest(pass, 2 * half);
}

const struct test memtest_engine_copy = {
	.name = "engine-copy",
	.group = "dram",
	.summary = "a bad copy engine, with the driver's own device-to-device copy",
	.run = engine_copy_run,
	.sweeps = 5,
};
