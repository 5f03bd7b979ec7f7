#include "cli/commands/command.h"

static const struct example examples[] = {
	{"a verified copy by a kernel, beside cudaMemcpy", "bench --test copy,memcpy"},
	{"the host link, each GPU alone and all at once", "bench --test link"},
	{"where the cache ends, and what a miss costs", "bench --test sweep,latency"},
	{"verified TFLOP/s in each type", "bench --test compute"},
	{NULL},
};

const struct command command_bench = {
	.name = "bench",
	.summary = "how fast is the GPU? (every byte is verified)",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS,
	.examples = examples,
	.workload = WORKLOAD_BENCH,
	.untried = UNTRIED_TESTS_AND_HEAT,
	.validate = validate_benchmarks,
	.run = run_on_gpus,
};
