/* Invert one byte, or one 16-bit part, of every word. The rest of the word must not change. */
#include "workload/memtest/memtest.h"

#include "kernel/catalog.h"

static void partial_writes_run(struct pass *pass)
{
	struct region all = pass_memory(pass);

	pass_fill(pass, &all, pass_random_pattern(pass));
	pass_verify(pass, &all);
	for (uint64_t width = 1; width <= 2; width++) {
		for (uint64_t position = 0; position < WORD_BYTES; position += width) {
			const uint64_t part = ((UINT64_C(1) << 8 * width) - 1) << 8 * position;
			const struct pattern next = pattern_flipped(all.holds, part);

			pass_step(pass, &(struct step){
						.name = "patch",
						.counted = "written",
						.sweep = {&kernel_patch, .next = next,
							  .shape = {position, width}},
						.writes = &all,
						.leaves = next,
						.bytes_pending = all.bytes / WORD_BYTES * width,
					});
			pass_verify(pass, &all);
		}
	}
}

const struct test memtest_partial_writes = {
	.name = "partial-writes",
	.group = "dram",
	.summary = "bad byte masks, and faults in the read-modify-write that ECC needs",
	.run = partial_writes_run,
	.module = &module_memtest,
	.sweeps = 40,
	.rows = "patch",
};
