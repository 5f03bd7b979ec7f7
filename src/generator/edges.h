/* Values that lean towards those at which arithmetic changes its behaviour. */
#ifndef GENERATOR_EDGES_H
#define GENERATOR_EDGES_H

#include "generator/type.h"

enum { CONSTANT_WORDS = 32 };

/* Derives a value of the type from any key. */
uint64_t edge_value(enum scalar type, uint64_t key);

/* As above, but every fourth thread gets tiny values, so that its inputs often are equal. */
uint64_t edge_input(enum scalar type, uint64_t key, unsigned int thread);

/* What constant memory holds, for every program. */
uint64_t constant_word(unsigned int index);

#endif
