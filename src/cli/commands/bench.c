#include "cli/commands/command.h"

static const struct example examples[] = {
	{"our checked copy beside the driver's", "bench --test copy,memcpy"},
	{"the host link, each GPU alone and all at once", "bench --test link"},
	{"where the cache ends, and what a miss costs", "bench --test sweep,latency"},
	{"verified TFLOP/s in each type", "bench --test compute"},
	{NULL},
};

const struct command command_bench = {
	.name = "bench",
	.summary = "how fast is it, with every byte verified?",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS,
	.examples = examples,
	.workload = WORKLOAD_BENCH,
	.untried = UNTRIED_TESTS_AND_HEAT,
	.validate = validate_benchmarks,
	.run = run_on_gpus,
};
