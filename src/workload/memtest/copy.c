/* Block moves by our own kernel: the two halves of memory, there and back. */
#include "workload/memtest/memtest.h"

static void copy_run(struct pass *pass)
{
	const uint64_t half = pass_half(pass);
	struct region low = pass_part(pass, 0, half);
	struct region high = pass_part(pass, half, half);

	pass_fill(pass, &low, pass_random_pattern(pass));
	pass_copy(pass, &low, &high, 0);
	pass_copy(pass, &high, &low, UINT64_MAX);
	pass_copy(pass, &low, &high, 0);
	pass_verify(pass, &high);
	pass_cover_rest(pass, 2 * half);
}

const struct test memtest_copy = {
	.name = "copy",
	.group = "dram",
	.summary = "faults that show while reads and writes alternate at full rate",
	.run = copy_run,
	.sweeps = 4,
	.flags = RESULT_STEADY,
};
