/* Options as data: one table gives the parser, --help and the tests of the manual. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "cli/options/settings.h"

/* A command takes the options of the topics that it names. */
enum topic {
	TOPIC_ALWAYS = 1 << 0,
	TOPIC_OUTPUT = 1 << 1,
	TOPIC_DEVICES = 1 << 2,
	TOPIC_WORK = 1 << 3,
	TOPIC_MEMORY = 1 << 4,
	TOPIC_TESTS = 1 << 5,
	TOPIC_CYCLES = 1 << 6,
	TOPIC_LEVEL = 1 << 7,
	TOPIC_COMPARISON = 1 << 8,
	TOPIC_SWEEPS = 1 << 9,
	TOPIC_LIMITS = 1 << 10,
	TOPIC_OWN = 1 << 11, /* in a command's own table */
	TOPIC_KERNEL = 1 << 12,
	TOPIC_DURATION = 1 << 13,
	TOPIC_PROGRAM = 1 << 14, /* what follows -- is a program to capture */
	TOPIC_REPLAY = 1 << 15,
};

/* The runs that a command starts within itself, each a bit, and sets of them. */
enum subrun_kind {
	TO_NONE = 1 << 0, /* the option is for the whole, or each sub-run is given its own value */
	TO_DOCTOR_CHECK = 1 << 1,
	TO_DOCTOR_UNOPTIMISED = 1 << 2,
	TO_DOCTOR_LOAD = 1 << 3,
	TO_DOCTOR_PROBES = 1 << 4,
	TO_DOCTOR_KERNEL = 1 << 5,
	TO_DRIVERS_CHECK = 1 << 6,
	TO_DRIVERS_PROBES = 1 << 7,
	TO_DRIVERS_FUZZ = 1 << 8,
	TO_DRIVERS_KERNEL = 1 << 9,
	TO_DRIVERS_BENCH = 1 << 10,
	TO_CARD_CHECK = 1 << 11,

	TO_DOCTOR_TESTS = TO_DOCTOR_CHECK | TO_DOCTOR_UNOPTIMISED | TO_DOCTOR_LOAD,
	TO_DOCTOR = TO_DOCTOR_TESTS | TO_DOCTOR_PROBES | TO_DOCTOR_KERNEL,
	TO_DRIVERS_SWEEPS = TO_DRIVERS_CHECK | TO_DRIVERS_BENCH,
	TO_DRIVERS = TO_DRIVERS_SWEEPS | TO_DRIVERS_PROBES | TO_DRIVERS_FUZZ | TO_DRIVERS_KERNEL,
	TO_PROBES = TO_DOCTOR_PROBES | TO_DRIVERS_PROBES,
	TO_KERNELS = TO_DOCTOR_KERNEL | TO_DRIVERS_KERNEL,
	TO_ALL = TO_DOCTOR | TO_DRIVERS | TO_CARD_CHECK,
};

struct option {
	const char *name;  /* NULL ends a table */
	char letter;	   /* or 0 */
	const char *value; /* what --help calls it; NULL if it takes none */
	enum topic topic;
	const char *help;

	/* The error need only say what was wanted; the parser adds the option and its value. */
	bool (*take)(struct settings *settings, const char *value, struct error *error);
	bool not_repeated; /* left out of the command that repeats the run */

	/* The sub-runs that inherit the option. A test requires it of commands that have any. */
	enum subrun_kind passed;
};

/* Begins the definition of take_NAME(), which need not use every parameter. */
#define TAKE(name) \
	static bool take_##name(struct settings *settings, \
				const char *value __attribute__((unused)), \
				struct error *error __attribute__((unused)))

bool take_time(const char *value, double *seconds, struct error *error);

extern const struct option common_options[];

/* A whole number within limits, for `take`. */
bool take_count(const char *value, uint64_t least, uint64_t most, uint64_t *count,
		struct error *error);

/* A name or path that an option may give only once. */
bool take_once(char **field, const char *value, struct error *error);

#endif
