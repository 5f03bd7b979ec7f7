/* Leave the data alone for a while, once with each value of every bit. */
#include "workload/memtest/memtest.h"

#include <math.h>

double retention_seconds(const struct job *job)
{
	if (!isnan(job->retention_wait))
		return job->retention_wait;
	return job->test_level == LEVEL_THOROUGH ? 60 : 2;
}

static void retention_run(struct pass *pass)
{
	struct region all = pass_memory(pass);
	const struct pattern pattern = pass_random_pattern(pass);

	for (int inverted = 0; inverted < 2; inverted++) {
		pass_fill(pass, &all, inverted ? pattern_inverse(pattern) : pattern);
		/* The last words written would otherwise wait in L2. */
		pass_evict_end(pass, &all, true);
		pass_rest(pass, retention_seconds(pass->session->job));
		pass_evict_end(pass, &all, false);
		pass_verify(pass, &all);
	}
}

const struct test memtest_retention = {
	.name = "retention",
	.group = "dram",
	.summary = "cells that lose their value while they are left alone",
	.run = retention_run,
	.sweeps = 4,
	.waits = 2,
};
