#include "cli/commands/command.h"

static const struct example examples[] = {
	{"burn in, and keep the record", "stress --duration 1h -o run.json"},
	{"until the first fault", "stress --stop-on-error"},
	{NULL},
};

const struct command command_stress = {
	.name = "stress",
	.summary = "does it stay sound when hot? (until Ctrl-C)",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS | TOPIC_CYCLES,
	.examples = examples,
	.workload = WORKLOAD_STRESS,
	.untried = UNTRIED_HEAT,
	.validate = validate_memtests,
	.run = run_on_gpus,
};
