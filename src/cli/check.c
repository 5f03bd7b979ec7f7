#include <math.h>

#include "cli/command.h"

static bool validate(struct settings *settings, struct error *error)
{
	const struct job *job = &settings->job;

	LIST_EACH(const struct injection, injection, job->injections)
		if (injection->pass > 0 && job->passes == UNKNOWN && isnan(job->duration))
			return refuse(error,
				      "--inject names a pass after the only one; add --passes");
	return validate_memtests(settings, error);
}

const struct command command_check = {
	.name = "check",
	.summary = "is this GPU's memory sound? (the default)",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS | TOPIC_CYCLES | TOPIC_LEVEL,
	.workload = WORKLOAD_CHECK,
	.validate = validate,
	.run = run_on_gpus,
};
