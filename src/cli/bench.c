#include "cli/command.h"

static const struct example examples[] = {
	{"our checked copy beside the driver's", "bench --test copy,memcpy"},
	{NULL},
};

const struct command command_bench = {
	.name = "bench",
	.summary = "how fast is it, with every byte verified?",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS,
	.examples = examples,
	.workload = WORKLOAD_BENCH,
	.validate = validate_benchmarks,
	.run = run_on_gpus,
};
