#include "cli/command.h"

const struct command command_bench = {
	.name = "bench",
	.summary = "how fast is it, with every byte verified?",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS,
	.workload = WORKLOAD_BENCH,
	.validate = validate_benchmarks,
	.run = run_on_gpus,
};
