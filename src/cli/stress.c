#include "cli/command.h"

const struct command command_stress = {
	.name = "stress",
	.summary = "does it stay sound when hot? (until Ctrl-C)",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS | TOPIC_CYCLES,
	.workload = WORKLOAD_STRESS,
	.validate = validate_memtests,
	.run = run_on_gpus,
};
