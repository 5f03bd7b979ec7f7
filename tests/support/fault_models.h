/* The simulator's faults, each at a seeded random place, with the cause that it really has. */
#ifndef TESTS_SUPPORT_FAULT_MODELS_H
#define TESTS_SUPPORT_FAULT_MODELS_H

#include "support/program.h"

struct fault_model {
	const char *name;
	const char *cause;

	/*
	 * GPUSIM settings in which %a is an address, %n one near the last, %b a bit, %v a value,
	 * %l an address line, %s a multiprocessor, %k a place within 8 KiB, %h one in a large host
	 * buffer, %r a rarity and %t a
	 * launch.
	 */
	const char *settings;
	const char *tests; /* a short list that should find it */
	bool quick_finds_it;
	bool may_be_missed; /* it can be overwritten before anything reads it */
};

enum { FAULT_MODELS = 21 };
extern const struct fault_model fault_models[FAULT_MODELS];

/* A small machine, and so a fast one, whose L2 is still an eighth of its memory. */
#define SMALL_MACHINE "mem=128K l2=16K"

char *fault_settings(const struct fault_model *model, uint64_t trial);

/* A check with these options and -f json, on the machine of fault_settings(). */
struct run run_with_fault(const struct fault_model *model, uint64_t trial, const char *options);

#endif
