/* Random programs. */
#ifndef GENERATOR_GENERATE_H
#define GENERATOR_GENERATE_H

#include "generator/features.h"
#include "generator/program.h"

/* Any seed gives a valid program with some of these features, and the same one on every host. */
void program_generate(uint64_t seed, unsigned int features, struct program_target target,
		      struct program *program);

#endif
