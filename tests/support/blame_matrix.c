#include "support/blame_matrix.h"

#include <inttypes.h>

#include "base/text.h"
#include "probe/own_kernel.h"
#include "reference/pattern.h"

struct matrix_fault {
	const char *cause; /* NULL where the data stays right */
	const char *settings;
	uint64_t bad_sms; /* if not 0, the settings are those of bad-alu, for so many of the four */
};

#define ANY_UNIT "(fp32|fp64|fp16|int|sfu|tensor)"

/* Those that the matrix of memory faults does not have. */
static const struct matrix_fault more_faults[MATRIX_FAULTS - FAULT_MODELS] = {
	{"arithmetic", ANY_UNIT ":%b", 1},
	{"arithmetic", ANY_UNIT ":%b:{2-1000}", 1},
	{"arithmetic", ANY_UNIT ":%b", 3},
	{"arithmetic", ANY_UNIT ":%b", 4},
	{"arithmetic", ANY_UNIT ":%b:{2-1000}", 4},
	{"register-file", "bad-register=[0-3]:%b"},
	{"one-sm", "bad-l1=[0-3]:[0-4000]:%b:[0-1]"},
	{"peer-link", "gpus=2 (bad-peer=0:1:{2-1000}|drop-peer=1:0)"},
	{"compiler", "miscompile=[1-4]-4:(neg|mul.f32|fma|max|cvt.rn.f64|popc)"},
	{"compiler", "miscompile=0-4:(neg|mul.f32|fma|max|cvt.rn.f64|popc)"},
	{NULL, "mem=256K speed=0.[1-3]"}, /* less memory cannot be timed */
	{NULL, "core-clock=[100-150]"},
	{NULL, "gpus=3 peers=nvlink 1/nvlink-down=[1-18]"},
};

static const struct matrix_command {
	const char *line;     /* GPUSIM has the fault, and OPTIONS what every run gets */
	const char *left_out; /* what its reason or its record must say if it passes */
	bool tests_all;	      /* it must find every fault that is there from the start */
	double seconds;	      /* about so long does the simulator work in one of its processes */
} commands[MATRIX_COMMANDS] = {
	{"check $OPTIONS $WAIT", "\"untried\": \"tests-and-heat", false, 0.1},
	{"check --level standard --stop-on-error $OPTIONS $WAIT", "\"untried\": \"heat", true, 0.5},
	{"stress --duration 0.5 --stop-on-error $OPTIONS $WAIT", "\"untried\": \"heat", false, 0.4},
	{"bench --passes 1 --stop-on-error $OPTIONS", "memory tests were not run", false, 0.5},
	{"repro --words 4000 --iterations 40 $OPTIONS", "were not tested", false, 0.02},
	{"probe --passes 2 $OPTIONS", "the card's memory and arithmetic", false, 0.1},
	{"probe --ptx $KERNELS " SCALE " $OPTIONS", "the card's memory and arithmetic", false,
	 0.005},
	{"fuzz --programs 24 --processes 1 $OPTIONS", "the card's memory and arithmetic", false,
	 0.01},
	{"doctor --duration 0.05 --passes 2 --stop-on-error $OPTIONS $WAIT", "your own code", true,
	 0.5},
	{"doctor --duration 0.05 --passes 2 --stop-on-error -m 4K --ptx $KERNELS " SCALE
	 " $OPTIONS $WAIT",
	 "of memory", false, 0.2},
	{"drivers --rounds 1 -t verify --programs 24 --passes 2 $OPTIONS",
	 "the card's memory and arithmetic", false, 0.1},
	{"probe --passes 2 $OPTIONS >$NAME.new; GPUSIM=$SOUND gpumemstress probe --passes 2 "
	 "$OPTIONS "
	 ">$NAME.old; gpumemstress compare $NAME.old $NAME.new -f json",
	 "the card's memory and arithmetic", false, 0.1},
	{"probe $OPTIONS -- $SAMPLE chain struct", "the card's memory and arithmetic", false, 0.01},
	{"capture $NAME.capture -- env GPUSIM=\"$SOUND\" $SAMPLE chain "
	 ">/dev/null; gpumemstress stress --replay $NAME.capture --duration 0.3 --stop-on-error -m "
	 "32K "
	 "$OPTIONS $WAIT",
	 "\"untried\": \"heat", false, 0.2},
};

static struct matrix_fault fault_of(const struct matrix_run *run)
{
	if (run->fault >= FAULT_MODELS)
		return more_faults[run->fault - FAULT_MODELS];
	return (struct matrix_fault){fault_models[run->fault].cause,
				     fault_models[run->fault].settings};
}

static bool sm_is_bad(const struct matrix_run *run, uint64_t sm)
{
	return (sm + run->seed) % 4 < fault_of(run).bad_sms;
}

static const char *settings_of(const struct matrix_run *run)
{
	const struct matrix_fault fault = fault_of(run);
	const char *drawn = draw_settings(fault.settings, run->seed << 8 | run->fault);
	const char *settings = fault.bad_sms > 0 ? "" : drawn;
	const double share = (double)(scramble(run->seed + run->fault) % 1000) / 1000;

	for (uint64_t sm = 0; sm < 4; sm++)
		if (sm_is_bad(run, sm))
			settings = kept("%s bad-alu=%" PRIu64 ":%s", settings, sm, drawn);
	if (run->begins_later)
		settings =
			kept("%s hot-after=%.4f", settings, share * commands[run->command].seconds);
	return settings;
}

static const char *command_of(const struct matrix_run *run, size_t index)
{
	const char *settings = settings_of(run);
	const char *gpus = text_starts(settings, "gpus=") ? settings : "gpus=1";

	return kept("SOUND='" SMALL_MACHINE " %.6s'; export GPUSIM=\"$SOUND seed=%" PRIu64 " %s\"; "
		    "NAME=%zu KERNELS='%s' SAMPLE='%s' WAIT='--retention-wait %s' "
		    "OPTIONS='--seed %" PRIu64 " -f json'; gpumemstress %s",
		    gpus, run->seed, settings, index, kernels(), build_path("tests/bin/sample"),
		    strstr(settings, "retention=") ? "0.12" : "1ms", run->seed,
		    commands[run->command].line);
}

static const char *culprit_of(const char *cause)
{
	if (text_equal(cause, "compiler"))
		return "driver";
	if (text_equal(cause, "host-memory"))
		return "host";
	return text_equal(cause, "host-link") || text_equal(cause, "peer-link") ? "link" : "card";
}

/* Whether the record may say so of a run that has this fault. */
static bool is_true(const struct matrix_run *run, const char *key, const json_t *value)
{
	const struct matrix_fault fault = fault_of(run);
	const bool is_compiler = text_equal(fault.cause, "compiler");
	const char *word = json_string_value(value);

	if (!word || text_equal(word, "unknown"))
		return true;
	if (text_equal(key, "cause"))
		return text_equal(word, fault.cause);
	if (text_equal(key, "culprit"))
		return text_equal(word, culprit_of(fault.cause)) ||
		       (strstr(fault.settings, "nvlink") && text_equal(word, "link"));
	if (text_equal(word, "undefined-behaviour"))
		return false;
	if (text_equal(key, "finding"))
		return is_compiler
			       ? !text_equal(word, "card")
			       : !text_equal(word, "compiler") && !text_equal(word, "miscompiled");
	if (text_equal(key, "code"))
		return !text_equal(word, "bad-kernel") &&
		       (is_compiler || !strstr(word, "miscompile"));
	return true;
}

/* Looks at all of the record, with its rounds and the lists of its findings. */
static void assert_all_true(const struct matrix_run *run, json_t *json, const char *command)
{
	const json_t *sm = json_object_get(json_object_get(json, "diagnosis"), "sm");
	const char *key;
	size_t index;
	json_t *value;

	ck_assert_msg(!json_is_integer(sm) || fault_of(run).bad_sms == 0 ||
			      sm_is_bad(run, (uint64_t)json_integer_value(sm)),
		      "a sound multiprocessor is named by: %s", command);
	json_object_foreach(json, key, value)
	{
		ck_assert_msg(is_true(run, key, value), "%s is %s for: %s", key,
			      json_string_value(value), command);
		assert_all_true(run, value, command);
	}
	json_array_foreach(json, index, value) assert_all_true(run, value, command);
}

/* Tells whether the run failed or was inconclusive. */
static bool assert_run(const struct matrix_run *run, size_t index)
{
	const struct matrix_command *command = &commands[run->command];
	const char *line = command_of(run, index);
	const char *path = kept("%zu.json", index);

	ck_assert_msg(*read_text(path), "no record from: %s", line);

	json_t *record = load_json(path);
	const char *verdict = text_at(record, "verdict");

	assert_all_true(run, record, line);
	if (text_equal(verdict, "fail") || text_equal(verdict, "inconclusive"))
		return true;
	/* Our own kernels do not have every instruction that can be miscompiled. */
	ck_assert_msg(
		!command->tests_all || run->begins_later ||
			(run->fault >= FAULT_MODELS && text_equal(fault_of(run).cause, "compiler")),
		"a pass from: %s", line);
	ck_assert_msg(strstr(read_text(path), command->left_out),
		      "a pass that does not say \"%s\" from: %s", command->left_out, line);
	return false;
}

size_t assert_blame_is_right(const struct matrix_run *runs, size_t count)
{
	char *script = NULL;
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		text_append(&script, "(%s) >%zu.json 2>/dev/null || :\n", command_of(&runs[i], i),
			    i);
	write_text("runs", keep(script));

	/* Several at once, since a diagnosis spends some of its time waiting. */
	const struct run all = run_shell("", "xargs -a runs -d '\\n' -n 1 -P 3 sh -c");

	assert_status(all, 0);
	for (size_t i = 0; i < count; i++)
		found += assert_run(&runs[i], i);
	return found;
}
