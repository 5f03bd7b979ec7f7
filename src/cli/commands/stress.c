#include "cli/commands/command.h"

static bool validate(struct settings *settings, struct error *error)
{
	if (settings->job.replay.folder && settings->job.tests.count > 0)
		return refuse(error, "--replay runs between all of our tests; give --kernel to "
				     "pick its kernels, and no --test");
	return validate_memtests(settings, error);
}

static const struct example examples[] = {
	{"burn in, and keep the record", "stress --duration 1h -o run.json"},
	{"until the first fault", "stress --stop-on-error"},
	{"with your own program's launches, from gpumemstress capture",
	 "stress --replay launches --duration 1h"},
	{NULL},
};

const struct command command_stress = {
	.name = "stress",
	.summary = "does the GPU stay correct under heat? (until Ctrl-C)",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS | TOPIC_CYCLES | TOPIC_REPLAY,
	.examples = examples,
	.workload = WORKLOAD_STRESS,
	.untried = UNTRIED_HEAT,
	.validate = validate,
	.run = run_on_gpus,
};
