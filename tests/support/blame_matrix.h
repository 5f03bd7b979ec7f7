/*
 * Every fault of the simulator against every command that gives a verdict. No run may name a wrong
 * cause or culprit, and none may pass without saying what it left out.
 */
#ifndef TESTS_SUPPORT_BLAME_MATRIX_H
#define TESTS_SUPPORT_BLAME_MATRIX_H

#include "support/fault_models.h"

enum { MATRIX_FAULTS = FAULT_MODELS + 13, MATRIX_COMMANDS = 14 };

struct matrix_run {
	size_t fault;
	size_t command;
	uint64_t seed;	   /* of the fault's place and rate, and of the command */
	bool begins_later; /* the hardware's faults begin partway through */
};

/* Runs several at once, and fails the test at the first that breaks a rule. Gives how many failed.
 */
size_t assert_blame_is_right(const struct matrix_run *runs, size_t count);

#endif
