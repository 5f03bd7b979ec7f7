#include "cli/options/options.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/units.h"
#include "cli/options/replay.h"
#include "cli/options/require.h"
#include "run/selection.h"

/* A session keeps one bit for each injection. */
enum { MOST_INJECTIONS = 64 };

bool take_count(const char *value, uint64_t least, uint64_t most, uint64_t *count,
		struct error *error)
{
	return (parse_count(value, count) && *count >= least && *count <= most) ||
	       refuse(error, "give a whole number from %" PRIu64 " to %" PRIu64, least, most);
}

bool take_once(char **field, const char *value, struct error *error)
{
	if (*field)
		return refuse(error, "a run takes only one, and %s was given before", *field);
	text_set(field, value);
	return value[0] || refuse(error, "give a name");
}

bool take_time(const char *value, double *seconds, struct error *error)
{
	return (parse_time(value, seconds) && *seconds > 0 && *seconds <= 1e9) ||
	       refuse(error, "give a time above zero, such as 90, 90s, 10m or 1h30m");
}

TAKE(help)
{
	return settings->wants_help = true;
}

TAKE(version)
{
	return settings->wants_version = true;
}

TAKE(redact)
{
	return settings->redact = true;
}

TAKE(strict)
{
	return settings->policy.strict = true;
}

TAKE(stop_on_error)
{
	return settings->job.stop_on_error = true;
}

static bool refuse_format(bool by_extension, struct error *error)
{
	char *choices = NULL;

	for (const struct format *const *format = formats; *format; format++)
		if (!by_extension || (*format)->extension)
			text_append(&choices, " %s",
				    by_extension ? (*format)->extension : (*format)->name);
	refuse(error, "%s one of%s", by_extension ? "the name must end in" : "give", choices);
	free(choices);
	return false;
}

TAKE(format)
{
	if (!format_named(value))
		return refuse_format(false, error);
	settings->format = format_named(value);
	return true;
}

TAKE(output)
{
	texts_add_once(&settings->outputs, value);
	return format_for_path(value) || refuse_format(true, error);
}

TAKE(device)
{
	bool valid = texts_split(&settings->supervision.devices, value);

	LIST_EACH(char *const, selector, settings->supervision.devices)
		valid &= selector_is_valid(*selector);
	return valid ||
	       refuse(error, "give indexes, UUIDs or PCI bus ids with commas between, or all");
}

TAKE(expect_gpus)
{
	return take_count(value, 1, 65536, &settings->supervision.expected_gpus, error);
}

TAKE(timeout)
{
	double seconds = 0;
	const bool ok = take_time(value, &seconds, error);

	settings->supervision.deadline = clock_now() + seconds;
	return ok;
}

TAKE(stall_timeout)
{
	return take_time(value, &settings->supervision.stall_seconds, error);
}

TAKE(driver)
{
	/* The loader splits its path at these, and has no way to quote them. */
	if (!value[0] || strpbrk(value, ":;"))
		return refuse(error, "give a folder with no : or ; in its name, or system");
	text_set(&settings->job.driver_folder, text_equal(value, "system") ? NULL : value);
	return true;
}

TAKE(seed)
{
	settings->has_seed = true;
	return take_count(value, 0, UINT64_MAX, &settings->job.seed, error);
}

TAKE(jit_opt)
{
	return take_count(value, 0, 4, &settings->job.jit_level, error);
}

TAKE(memory)
{
	struct memory_request *request = &settings->job.memory;

	*request = (struct memory_request){0, NAN};
	if (parse_percent(value, &request->percent))
		return (request->percent > 0 && request->percent <= 100) ||
		       refuse(error, "a share of the free memory is above 0%% and at most 100%%");
	if (!parse_size(value, &request->bytes))
		return refuse(error,
			      "give a size such as 8G, 512M or 1.5GB, or a share such as 90%%");
	return request->bytes >= SMALLEST_MEMORY ||
	       refuse(error, "the minimum is 4K; a number without a unit counts bytes");
}

TAKE(passes)
{
	return take_count(value, 1, UINT64_C(1) << 48, &settings->job.passes, error);
}

static bool parse_injection(const char *value, struct injection *injection)
{
	text_list parts = {0};
	const bool ok =
		texts_split_at(&parts, value, ":") && parts.count >= 2 && parts.count <= 3 &&
		parse_size(parts.items[0], &injection->offset) &&
		parse_count(parts.items[1], &injection->bit) && injection->bit < WORD_BITS &&
		(parts.count == 2 ||
		 (parse_count(parts.items[2], &injection->pass) && injection->pass != UNKNOWN));

	texts_free(&parts);
	return ok;
}

TAKE(inject)
{
	struct injection injection = {0};

	if (!parse_injection(value, &injection))
		return refuse(error, "give OFFSET:BIT or OFFSET:BIT:PASS, with a bit from 0 to 63");

	/* The offset may be that of any byte, and the bit counts from there. */
	const uint64_t bit = injection.offset % WORD_BYTES * 8 + injection.bit;

	injection.offset = round_down(injection.offset, WORD_BYTES) + bit / WORD_BITS * WORD_BYTES;
	injection.bit = bit % WORD_BITS;
	LIST_EACH(const struct injection, earlier, settings->job.injections)
		if (memcmp(earlier, &injection, sizeof(injection)) == 0)
			return refuse(error, "flipping a bit twice would undo the fault");
	*LIST_ADD(settings->job.injections) = injection;
	return settings->job.injections.count <= MOST_INJECTIONS ||
	       refuse(error, "a run can have %d of these at most", MOST_INJECTIONS);
}

TAKE(min_bandwidth)
{
	struct policy *policy = &settings->policy;

	policy->min_gbps = policy->min_percent = NAN;
	return (parse_percent(value, &policy->min_percent) && policy->min_percent <= 100) ||
	       parse_decimal(value, "GB/s", &policy->min_gbps) ||
	       refuse(error, "give GB/s, such as 2500, or a share of the peak, such as 70%%");
}

TAKE(require)
{
	if (value[0] == '@')
		texts_add_once(&settings->inputs, value + 1);
	return limits_parse(&settings->limits, value, error);
}

TAKE(threshold)
{
	return (parse_decimal(value, "%", &settings->threshold_percent) &&
		settings->threshold_percent < 100) ||
	       refuse(error, "give a percentage below 100, such as 1 or 2.5%%");
}

TAKE(test)
{
	return texts_split(&settings->job.tests, value) ||
	       refuse(error, "give names with commas between; gpumemstress list shows them");
}

TAKE(replay)
{
	return take_once(&settings->job.replay.folder, value, error);
}

TAKE(duration)
{
	return take_time(value, &settings->job.duration, error);
}

TAKE(retention_wait)
{
	return take_time(value, &settings->job.retention_wait, error);
}

TAKE(level)
{
	for (enum test_level level = 0; level < LEVEL_COUNT; level++) {
		if (strcasecmp(value, test_level_names[level]) == 0) {
			settings->job.test_level = level;
			return true;
		}
	}
	return refuse(error, "give quick, standard or thorough");
}

const struct option common_options[] = {
	{"device", 'd', "LIST", TOPIC_DEVICES, "indexes, UUIDs, PCI bus ids, or all (the default)",
	 take_device, .not_repeated = true, .passed = TO_DOCTOR_CHECK | TO_DRIVERS},
	{"expect-gpus", 0, "N", TOPIC_DEVICES,
	 "fail if the machine has any other number of GPUs, not counting a spare display card",
	 take_expect_gpus, .not_repeated = true, .passed = TO_DOCTOR_CHECK | TO_DRIVERS},
	{"memory", 'm', "SIZE", TOPIC_MEMORY,
	 "how much memory to test: 8G, 512M, or 90% of what is free; also tests a busy GPU "
	 "(default: all "
	 "that is free)",
	 take_memory, .passed = TO_ALL},
	{"level", 0, "LEVEL", TOPIC_LEVEL, "quick (the default), standard or thorough", take_level,
	 .passed = TO_NONE},
	{"test", 't', "LIST", TOPIC_TESTS, "tests or benchmarks, by name or group", take_test,
	 .passed = TO_DRIVERS_BENCH},
	{"passes", 0, "N", TOPIC_MEMORY, "how many times to run the tests", take_passes,
	 .passed = TO_DOCTOR_PROBES | TO_DOCTOR_KERNEL | TO_DRIVERS_SWEEPS},
	{"duration", 0, "TIME", TOPIC_CYCLES | TOPIC_DURATION,
	 "repeat the tests for this long: 90s, 10m, 1h30m", take_duration, .passed = TO_NONE},
	{"retention-wait", 0, "TIME", TOPIC_CYCLES,
	 "how long the retention test waits (default: 2s; 60s when thorough)", take_retention_wait,
	 .passed = TO_DOCTOR_TESTS},
	{"replay", 0, "DIR", TOPIC_REPLAY,
	 "use the launches that gpumemstress capture saved in DIR", take_replay,
	 .passed = TO_KERNELS},
	{"kernel", 0, "PATTERN", TOPIC_PROGRAM | TOPIC_REPLAY,
	 "only kernels whose name contains or matches PATTERN; may be repeated", take_kernel,
	 .passed = TO_KERNELS},
	{"skip", 0, "TIME", TOPIC_PROGRAM, "save nothing until the program has run for this long",
	 take_skip, .passed = TO_DOCTOR_KERNEL},
	{"max-size", 0, "SIZE", TOPIC_PROGRAM,
	 "the largest size of the capture on disk (default: 8G)", take_max_size,
	 .passed = TO_DOCTOR_KERNEL},
	{"stop-on-error", 0, NULL, TOPIC_WORK, "end at the first fault, once it is diagnosed",
	 take_stop_on_error, .passed = TO_ALL},
	{"seed", 0, "N", TOPIC_WORK,
	 "use the same test data as the run with this seed (default: a random seed)", take_seed,
	 .not_repeated = true, .passed = TO_NONE},
	{"inject", 0, "OFFSET:BIT[:PASS]", TOPIC_SWEEPS,
	 "flip a bit in the test's data, to see what a failure looks like; may be repeated",
	 take_inject, .passed = TO_DOCTOR_CHECK | TO_DRIVERS_SWEEPS},
	{"timeout", 0, "TIME", TOPIC_DEVICES, "hard deadline for the whole run", take_timeout,
	 .passed = TO_NONE},
	{"stall-timeout", 0, "TIME", TOPIC_DEVICES,
	 "report a hang after this long without progress (default: 10s)", take_stall_timeout,
	 .passed = TO_ALL},
	{"min-bandwidth", 0, "X", TOPIC_SWEEPS,
	 "fail if memory is read at less than X GB/s, or X% of its peak", take_min_bandwidth,
	 .passed = TO_DOCTOR_CHECK | TO_DRIVERS_SWEEPS},
	{"require", 0, "LIMIT", TOPIC_LIMITS,
	 "fail unless a result or reading meets this limit: 'h2d>=45', 'verify>=70%', "
	 "'temperature<=85', "
	 "or @FILE with one on each line; may be repeated",
	 take_require, .passed = TO_NONE},
	/* Not every warning of a stage counts for doctor, so it is strict only about the whole. */
	{"strict", 0, NULL, TOPIC_DEVICES | TOPIC_COMPARISON, "turn warnings into failures",
	 take_strict, .passed = TO_DRIVERS},
	{"driver", 0, "DIR", TOPIC_DEVICES, "use the driver's libraries (libcuda.so.1) in DIR",
	 take_driver, .passed = TO_DOCTOR | TO_CARD_CHECK},
	/* The probes do not get this: they need several levels to compare. */
	{"jit-opt", 0, "LEVEL", TOPIC_WORK,
	 "the optimisation level of the driver's compiler, 0 to 4", take_jit_opt,
	 .passed = TO_DOCTOR_CHECK | TO_DOCTOR_LOAD | TO_DRIVERS_SWEEPS | TO_DRIVERS_KERNEL},
	{"threshold", 0, "PERCENT", TOPIC_COMPARISON,
	 "the smallest slowdown that is a regression (default: 1%)", take_threshold,
	 .passed = TO_NONE},
	{"format", 'f', "FORMAT", TOPIC_ALWAYS, "the format of standard output (default: text)",
	 take_format, .not_repeated = true, .passed = TO_NONE},
	{"output", 'o', "FILE", TOPIC_OUTPUT,
	 "also write FILE, in the format of its extension; may be repeated", take_output,
	 .not_repeated = true, .passed = TO_NONE},
	{"redact", 0, NULL, TOPIC_OUTPUT,
	 "hide hosts, serials, UUIDs, private paths and source lines, for posting in public",
	 take_redact, .not_repeated = true, .passed = TO_NONE},
	{"help", 'h', NULL, TOPIC_ALWAYS, "show this help, or a command's", take_help,
	 .passed = TO_NONE},
	{"version", 'V', NULL, TOPIC_ALWAYS, "show the version", take_version, .passed = TO_NONE},
	{NULL},
};
