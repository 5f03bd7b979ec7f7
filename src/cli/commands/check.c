#include <math.h>

#include "cli/commands/command.h"

static bool validate(struct settings *settings, struct error *error)
{
	const struct job *job = &settings->job;

	LIST_EACH(const struct injection, injection, job->injections)
		if (injection->pass > 0 && job->passes == UNKNOWN && isnan(job->duration))
			return refuse(
				error,
				"--inject names a later pass, but only pass 0 runs; add --passes");
	return validate_memtests(settings, error);
}

static const struct example examples[] = {
	{"check every GPU, in seconds", "check"},
	{"every test, on the first GPU", "check --level standard -d 0"},
	{"the arithmetic alone", "check -t compute"},
	{"see what a failure looks like", "check --inject 0x1000:5"},
	{NULL},
};

const struct command command_check = {
	.name = "check",
	.summary = "is this GPU healthy? (the default)",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS | TOPIC_CYCLES | TOPIC_LEVEL,
	.examples = examples,
	.workload = WORKLOAD_CHECK,
	.untried = UNTRIED_HEAT,
	.validate = validate,
	.run = run_on_gpus,
};
