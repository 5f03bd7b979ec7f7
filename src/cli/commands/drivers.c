#include <string.h>

#include "cli/commands/command.h"
#include "cli/commands/drivers_runs.h"
#include "cli/deliver.h"
#include "cli/options/kernel.h"
#include "cli/options/words.h"
#include "cli/replay_input.h"

enum { DEFAULT_ROUNDS = 8, MOST_ROUNDS = 100, MOST_DRIVERS = 16, DEFAULT_PROGRAMS = 4096 };

TAKE(rounds)
{
	return take_count(value, 1, MOST_ROUNDS, &settings->rounds, error);
}

TAKE(programs)
{
	return take_count(value, 0, MOST_PROGRAMS, &settings->job.fuzz.programs, error);
}

static bool validate_kernel(struct settings *settings, struct error *error)
{
	struct job *job = &settings->job;

	if (job->probe.save_folder)
		return refuse(error, "to save one driver's outputs, use probe --driver DIR");
	/* The seed is fixed, so that the outputs can be compared with those after a reboot. */
	if (job->probe.ptx.path && !settings->has_seed)
		job->seed = 1;
	return validate_probe_options(settings, error);
}

static bool validate(struct settings *settings, struct error *error)
{
	if (settings->job.driver_folder)
		return refuse(error, "drivers takes its folders as arguments: drivers system DIR");
	if (settings->arguments.count > MOST_DRIVERS)
		return refuse(error, "drivers compares at most %d at a time", MOST_DRIVERS);
	if (settings->arguments.count == 0)
		texts_add(&settings->arguments, SYSTEM_DRIVER);
	LIST_EACH(char *const, folder, settings->arguments) {
		/* The loader splits its path at these, and has no way to quote them. */
		if (!(*folder)[0] || strpbrk(*folder, ":;"))
			return refuse(error,
				      "'%s': give a folder with no : or ; in its name, or system",
				      *folder);
		append_quoted(&settings->repeat, *folder);
	}
	LIST_EACH(const struct injection, injection, settings->job.injections)
		if (injection->pass > 0 && settings->job.passes == UNKNOWN)
			return refuse(error, "--inject names a pass after the first; add --passes");
	if (settings->rounds == 0)
		settings->rounds = DEFAULT_ROUNDS;
	if (settings->job.fuzz.programs == UNKNOWN)
		settings->job.fuzz.programs = DEFAULT_PROGRAMS;
	return validate_benchmarks(settings, error) && validate_kernel(settings, error);
}

static int run(const struct settings *settings)
{
	struct record record;
	struct replay_input input;

	if (replay_input_begin(&input, settings, &record))
		run_drivers(settings, &record);
	replay_input_end(&input);
	return deliver(&record, settings);
}

static const struct option options[] = {
	{"rounds", 0, "N", TOPIC_OWN, "runs of the benchmarks with each driver (default: 8)",
	 take_rounds, .passed = TO_NONE},
	{"programs", 0, "N", TOPIC_OWN,
	 "random programs for each driver's compiler (default: 4096)", take_programs,
	 .passed = TO_NONE},
	{NULL},
};

static const struct example examples[] = {
	{"the installed driver against the libraries of another",
	 "drivers system /opt/cuda-compat"},
	{"the installed driver alone, to compare after a reboot", "drivers -o before.json"},
	{"whether your own kernel's outputs or time change with the driver",
	 "drivers system /opt/cuda-compat --ptx scale.ptx --block 256 --arg random:1K:f32 --arg "
	 "f32:1.5"},
	{"the same for each kernel of your program, from gpumemstress capture",
	 "drivers system /opt/cuda-compat --replay launches"},
	{NULL},
};

const struct command command_drivers = {
	.name = "drivers",
	.arguments = "[system|DIR]...",
	.summary = "do results or speed change with the driver?",
	.topics = TOPICS_OF_A_RUN | TOPIC_TESTS | TOPIC_COMPARISON | TOPIC_KERNEL | TOPIC_REPLAY,
	.options = options,
	.examples = examples,
	.validate = validate,
	.run = run,
};
