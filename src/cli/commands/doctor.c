#include <math.h>

#include "analysis/doctor/doctor.h"
#include "cli/commands/command.h"
#include "cli/deliver.h"
#include "cli/options/kernel.h"
#include "cli/options/replay.h"
#include "cli/replay_input.h"
#include "cli/subrun_record.h"
#include "report/wording.h"

/* With the other stages, doctor takes about two minutes. */
#define DEFAULT_LOAD_SECONDS 90.0

/* The user's kernel is repeated under heat too, for this share of that time. */
#define KERNEL_SHARE (1.0 / 6)

static const enum subrun_kind stage_kinds[STAGE_COUNT] = {
	[STAGE_CHECK] = TO_DOCTOR_CHECK,   [STAGE_UNOPTIMISED] = TO_DOCTOR_UNOPTIMISED,
	[STAGE_LOAD] = TO_DOCTOR_LOAD,	   [STAGE_PROBES] = TO_DOCTOR_PROBES,
	[STAGE_KERNEL] = TO_DOCTOR_KERNEL,
};

static void set_stage_options(struct subrun *subrun, const struct record *record, enum stage stage)
{
	const struct command *command = subrun_command(subrun->kind);
	const double load_seconds = record->doctor->load_seconds;
	const bool avoids_optimiser =
		stage == STAGE_UNOPTIMISED || subrun_of(record, STAGE_UNOPTIMISED);

	if (command == &command_check)
		subrun_set(subrun, "level", test_level_names[LEVEL_STANDARD]);
	if (stage == STAGE_LOAD)
		subrun_set_seconds(subrun, "duration", load_seconds);
	if (avoids_optimiser && command != &command_probe)
		subrun_set_count(subrun, "jit-opt", 0);
	/* The heat comes from our own kernels, which a bad compiler would break again. */
	if (stage == STAGE_KERNEL && !avoids_optimiser)
		subrun_set_seconds(subrun, "duration", load_seconds * KERNEL_SHARE);
}

/* Shows the outcome of the items before this stage, and the others as running or waiting. */
static text_list checklist_lines(const struct record *record, enum stage stage)
{
	item_list items = checklist_of(record);
	text_list lines = {0};

	LIST_EACH(const struct item, item, items) {
		const enum stage own = stage_of_item(item->name);
		const bool is_running = own == (stage == STAGE_UNOPTIMISED ? STAGE_CHECK : stage);
		const bool is_done = own < stage && !is_running;

		if (item->name != ITEM_KERNEL || record->doctor->kernel)
			texts_add(&lines, "%-11s %-8s %s", item_kind_names[item->name],
				  is_done      ? item_state_word(item->state)
				  : is_running ? "running"
					       : "waiting",
				  is_done ? text_or(item->detail, "") : "");
	}
	schema_free_list(&item_schema, &items);
	return lines;
}

static void run_stage(const struct settings *given, struct record *record, enum stage stage,
		      const text_list *devices)
{
	struct subrun subrun = {given, stage_kinds[stage]};
	struct outer_run outer = {given, record, checklist_lines(record, stage)};

	set_stage_options(&subrun, record, stage);
	subrun_set_devices(&subrun, devices);

	struct record *run = LIST_ADD(record->rounds);

	subrun_begin(&subrun, run);
	run->stage = stage;
	if (!live_has_terminal())
		print_error("running %s", run->repeat);
	subrun_run(&subrun, run, &outer);
	texts_free(&outer.lines);
}

static void run_stages(const struct settings *settings, struct record *record)
{
	bool continues = true;

	run_stage(settings, record, STAGE_CHECK, &(text_list){0});
	for (enum stage stage = STAGE_CHECK + 1; stage < STAGE_COUNT && continues; stage++) {
		text_list devices = {0};

		LIST_EACH(const struct gpu_record, gpu, record->rounds.items[0].gpus)
			if (stage_is_due(record, stage, gpu))
				texts_add(&devices, "%s", gpu->uuid);
		continues = devices.count == 0 || subrun_may_start(settings, &record->problems);
		if (devices.count > 0 && continues)
			run_stage(settings, record, stage, &devices);
		texts_free(&devices);
	}
	record->complete = continues;
}

static const char *name_of_users_code(const struct settings *settings)
{
	if (settings->capture.command.count > 0)
		return settings->capture.command.items[0];
	return text_or(settings->job.replay.folder, settings->job.probe.ptx.path);
}

static int run(const struct settings *settings)
{
	const struct job *job = &settings->job;
	struct record record;
	struct replay_input input;
	const bool may_start = replay_input_begin(&input, settings, &record);

	record.doctor = schema_new(&doctor_schema);
	record.doctor->load_seconds = isnan(job->duration) ? DEFAULT_LOAD_SECONDS : job->duration;
	record.doctor->kernel = text_copy(name_of_users_code(settings));
	record.doctor->replays = settings_replay(settings);
	if (may_start)
		run_stages(&input.settings, &record);
	replay_input_end(&input);
	return deliver(&record, settings);
}

static bool validate(struct settings *settings, struct error *error)
{
	const struct job *job = &settings->job;

	if (job->passes == 1)
		return refuse(error,
			      "the probes need 2 or more --passes to tell what is repeatable");
	if (job->probe.ptxas && !name_of_users_code(settings))
		return refuse(error, "--ptxas compiles your own kernel, and needs --ptx FILE, "
				     "--replay DIR or a program");
	LIST_EACH(const struct injection, injection, job->injections)
		if (injection->pass > 0)
			return refuse(error, "--inject names a later pass, but only pass 0 runs");
	return validate_probe_options(settings, error);
}

static const struct example examples[] = {
	{"find what is at fault, and save a page for a warranty claim or a bug report",
	 "doctor -o doctor.html"},
	{"with your own program, unmodified", "doctor -- ./my-program input.dat"},
	{"with an hour of load, for faults that need heat", "doctor --duration 1h"},
	{"with your own kernel, from nvcc -ptx",
	 "doctor --ptx scale.ptx --block 256 --arg random:1K:f32 --arg f32:1.5"},
	{NULL},
};

const struct command command_doctor = {
	.name = "doctor",
	.arguments = "[-- PROGRAM [ARG]...]",
	.summary = "is it the card, the driver or my code? (two minutes)",
	.topics = (TOPICS_OF_A_RUN & ~TOPIC_LIMITS) | TOPIC_CYCLES | TOPIC_KERNEL | TOPIC_PROGRAM |
		  TOPIC_REPLAY,
	.examples = examples,
	.validate = validate,
	.run = run,
};
