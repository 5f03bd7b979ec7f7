/* Making a program that goes wrong as small and plain as it can be. */
#ifndef GENERATOR_REDUCE_H
#define GENERATOR_REDUCE_H

#include <stddef.h>

#include "generator/buffers.h"

enum { REDUCE_BATCH = 8 };

/*
 * Tries up to REDUCE_BATCH valid candidates, and fills in a wrong value for each. To reduce a crash
 * of the compiler, set `found` alone. False ends the reduction, with the best program so far.
 */
typedef bool program_judge(void *context, const struct program *candidates, size_t count,
			   struct wrong_value *outcomes);

/* Updates the program and its wrong value together. False if the judge ended it. */
bool program_reduce(struct program *program, struct wrong_value *wrong, program_judge *still_fails,
		    void *context);

#endif
