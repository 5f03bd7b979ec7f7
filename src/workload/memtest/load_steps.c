/* From idle to full load and back, which makes voltages and clocks swing. */
#include "workload/memtest/memtest.h"

static void load_steps_run(struct pass *pass)
{
	/* The longest is enough for the card to start lowering its clocks. */
	static const double pauses[] = {0.002, 0.01, 0.05, 0.2, 1};
	struct region all = pass_memory(pass);

	pass_fill(pass, &all, pass_fresh(pass));
	for (size_t i = 0; i < ARRAY_LENGTH(pauses); i++) {
		pass_idle(pass, pauses[i]);
		pass_rewrite(pass, &all, pass_fresh(pass));
	}
	pass_verify(pass, &all);
}

const struct test memtest_load_steps = {
	.name = "load-steps",
	.group = "load",
	.summary = "faults on the step from idle to full load",
	.run = load_steps_run,
	.sweeps = 60,
};
