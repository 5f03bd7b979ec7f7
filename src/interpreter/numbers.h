/* Arithmetic on numbers of any type, for the interpreter's own files. */
#ifndef INTERPRETER_NUMBERS_H
#define INTERPRETER_NUMBERS_H

#include "base/number.h"

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t align_up(uint64_t value, uint64_t unit)
{
	return divide_up(value, unit) * unit;
}

#endif
