/* How far a GPU's result may lie from the interpreter's, according to the PTX manual. */
#ifndef INTERPRETER_ACCURACY_H
#define INTERPRETER_ACCURACY_H

#include "interpreter/instruction.h"

enum ptx_accuracy {
	PTX_EXACT,	 /* bit for bit, except that any NaN may stand for another */
	PTX_FUSIBLE,	 /* exact, unless the compiler merges it with a neighbour */
	PTX_APPROXIMATE, /* within ptx_error_bound() */
	PTX_OPEN_ORDER,	 /* a tensor core's sum of floats */
	PTX_UNSPECIFIED, /* clocks, what an atomic returns, opaque values and the like */
};

/* Of the results in registers. */
enum ptx_accuracy ptx_accuracy_of(const struct ptx_instruction *in);

/* Whether the manual leaves the result open for these values of its inputs, as for x / 0. */
bool ptx_leaves_open(const struct ptx_instruction *in, const uint64_t inputs[]);

/* The most that the two can differ by, given the same sources; infinite if there is no bound. */
double ptx_error_bound(const struct ptx_instruction *in, double a, double b, double result);

/* Whether a GPU's result is as near as that. One side may have overflowed just before the other. */
bool ptx_within_bound(const struct ptx_instruction *in, double a, double b, double result,
		      double other);

/* The number that a float's bits stand for; of a pair, that of half 0 or 1. */
double ptx_real_value(uint64_t bits, struct ptx_type type, uint32_t half);

#endif
