#include <math.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/options/kernel.h"
#include "cli/options/replay.h"
#include "generator/family.h"
#include "workload/probe/probe.h"

static bool validate_names(const text_list *names, struct error *error)
{
	char *known = NULL;

	for (const struct builtin_probe *const *probe = probe_table; *probe; probe++)
		text_append(&known, " %s", (*probe)->name);
	LIST_EACH(char *const, name, *names)
		if (!probe_named(*name) && !family_named(*name))
			refuse(error,
			       "--test '%s': give one of%s, or a known bug from gpumemstress list",
			       *name, known);
	free(known);
	return !error->reason[0];
}

static bool validate(struct settings *settings, struct error *error)
{
	const struct job *job = &settings->job;

	/* Code from the cache comes without its log, and may be another compiler's. */
	settings->supervision.without_jit_cache = true;
	if (job->passes == 1)
		return refuse(error, "probe needs 2 or more --passes to tell what is repeatable");
	if (job->probe.ptx.path && job->tests.count > 0)
		return refuse(error, "--test picks built-in probes; with --ptx, give --entry");
	if (settings_replay(settings) && job->tests.count > 0)
		return refuse(error, "--test picks built-in probes; for a program, give --kernel");
	if (!job->probe.ptx.path && !settings_replay(settings) && !isnan(job->duration))
		return refuse(error, "--duration repeats your own kernel, and needs --ptx FILE, "
				     "--replay DIR or a program");
	return validate_names(&job->tests, error) && validate_probe_options(settings, error);
}

static const struct example examples[] = {
	{"every built-in probe at every level of the driver's compiler", "probe"},
	{"the same through a toolkit's compiler too", "probe --ptxas /usr/local/cuda/bin/ptxas"},
	{"every kernel of your own program, unmodified", "probe -- ./my-program input.dat"},
	{"your own kernel, from nvcc -ptx",
	 "probe --ptx scale.ptx --block 256 --arg random:1K:f32 --arg f32:1.5"},
	{NULL},
};

const struct command command_probe = {
	.name = "probe",
	.arguments = "[-- PROGRAM [ARG]...]",
	.summary = "is the driver's compiler right, and are your kernels?",
	.topics = (TOPICS_OF_A_RUN & ~TOPIC_SWEEPS) | TOPIC_TESTS | TOPIC_KERNEL | TOPIC_DURATION |
		  TOPIC_PROGRAM | TOPIC_REPLAY,
	.options = probe_options,
	.examples = examples,
	.workload = WORKLOAD_PROBE,
	.untried = UNTRIED_TESTS_AND_HEAT,
	.validate = validate,
	.run = run_on_gpus,
};
