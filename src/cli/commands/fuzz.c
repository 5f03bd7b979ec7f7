#include <string.h>

#include "cli/commands/command.h"
#include "cli/commands/fuzz_files.h"
#include "cli/deliver.h"
#include "cli/options/kernel.h"

enum { MOST_PROCESSES = 256 };

TAKE(programs)
{
	return take_count(value, 1, MOST_PROGRAMS, &settings->job.fuzz.programs, error);
}

TAKE(processes)
{
	return take_count(value, 1, MOST_PROCESSES, &settings->job.fuzz.processes, error);
}

TAKE(instructions)
{
	uint64_t *architecture = &settings->job.fuzz.instructions;

	return (text_starts(value, "sm_") &&
		take_count(value + strlen("sm_"), 50, 999, architecture, &(struct error){0})) ||
	       refuse(error, "give an architecture from sm_50 on, such as sm_80");
}

TAKE(save)
{
	return take_once(&settings->findings_folder, value, error);
}

static const struct option options[] = {
	{"programs", 0, "N", TOPIC_OWN, "try this many programs (default: as many as 30s allow)",
	 take_programs, .passed = TO_NONE},
	{"processes", 0, "N", TOPIC_OWN,
	 "compile in N processes for each GPU (default: one for each CPU core, up to 16)",
	 take_processes, .passed = TO_NONE},
	{"instructions", 0, "sm_N", TOPIC_OWN, "use only those of this older architecture",
	 take_instructions, .passed = TO_NONE},
	{"ptxas", 0, "PATH", TOPIC_OWN, "compile with this ptxas, and not with the driver",
	 take_ptxas, .passed = TO_NONE},
	{"save", 0, "DIR", TOPIC_OWN, "write a bug report for each kind of miscompile found",
	 take_save, .not_repeated = true, .passed = TO_NONE},
	{NULL},
};

static bool validate(struct settings *settings, struct error *error)
{
	/* Every program is new, and would only push the user's own kernels out of the cache. */
	settings->supervision.without_jit_cache = true;
	if (settings->job.passes != UNKNOWN)
		return refuse(error, "fuzz does not take --passes; give --programs or --duration");
	return validate_probe_options(settings, error);
}

static int run(const struct settings *settings)
{
	struct error error = {0};
	struct record record;

	if (record_begin(&record, settings))
		observe_gpus(settings, &record);
	if (settings->findings_folder)
		findings_save(&record, settings, &error);
	if (error.code != CODE_NONE)
		notes_add_error(&record.problems, &error);
	return deliver(&record, settings);
}

static const struct example examples[] = {
	{"look for miscompiles, and save a report of each", "fuzz --save bugs"},
	{"the same programs through a toolkit's compiler",
	 "fuzz --seed 1 --programs 20000 --ptxas /usr/local/cuda/bin/ptxas"},
	{NULL},
};

const struct command command_fuzz = {
	.name = "fuzz",
	.summary = "which random programs does the compiler get wrong?",
	.topics = (TOPICS_OF_A_RUN & ~TOPIC_SWEEPS) | TOPIC_DURATION,
	.options = options,
	.examples = examples,
	.workload = WORKLOAD_FUZZ,
	.untried = UNTRIED_TESTS_AND_HEAT,
	.validate = validate,
	.run = run,
};
