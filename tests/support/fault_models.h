/* The simulator's faults, each at a seeded random place and rate, with its true cause. */
#ifndef TESTS_SUPPORT_FAULT_MODELS_H
#define TESTS_SUPPORT_FAULT_MODELS_H

#include "support/program.h"

struct fault_model {
	const char *name;
	const char *cause;

	/*
	 * GPUSIM settings in which %a is an address, %n one near the last, %k one within 8 KiB,
	 * and %b a bit. [2-9] is any number of that range, {2-900} one with each order of
	 * magnitude as likely, and (x|y) either text.
	 */
	const char *settings;
	const char *tests; /* a short list that should find it */
	bool quick_finds_it;
};

enum { FAULT_MODELS = 25 };
extern const struct fault_model fault_models[FAULT_MODELS];

/* A small machine, and so a fast one, whose L2 is still an eighth of its memory. */
#define SMALL_MACHINE "mem=128K l2=16K"

/* Settings written like those of a model, with their places and rates drawn. */
char *draw_settings(const char *settings, uint64_t seed);

/* The model's settings alone. */
char *fault_settings(const struct fault_model *model, uint64_t seed);

/* A shell command that checks a small machine with these faults, and prints JSON. */
char *check_command(const char *faults, uint64_t seed, const char *options);

#endif
