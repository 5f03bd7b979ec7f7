/* What all float instructions share, and rounding to the types that have fewer bits than FP32. */
#ifndef GENERATOR_OPERATIONS_SMALL_FLOAT_H
#define GENERATOR_OPERATIONS_SMALL_FLOAT_H

#include "generator/operation.h"

/* The first four are the modes of a row whose list is `roundings` or `whole_roundings`. */
enum float_rounding { TO_NEAREST, TO_ZERO, DOWN, UP, TIES_AWAY };
extern const char *const roundings[];
extern const char *const whole_roundings[];

/* .ftz, .sat, .relu and .satfinite. The first two are the extras `flushing` and `finishes`. */
enum finish { FLUSHES = 1, SATURATES = 2, RECTIFIES = 4, STAYS_FINITE = 8 };
extern const char *const flushing[];
extern const char *const finishes[];

double whole_number(double x, enum float_rounding rounding);

/* As min and max have it: a NaN loses to any number, and -0 is less than +0. */
double real_extreme(double a, double b, bool least);

/*
 * One lane of a result, from its exact value. A NaN is unspecified: these types live in integer
 * registers, where any instruction may show its bits.
 */
uint64_t small_float_result(struct evaluation *in, double exact, enum float_rounding rounding,
			    unsigned int finish);

/* The nearest value of a type that is no pair. A NaN gives the one that cards make. */
uint64_t small_float_bits(enum scalar type, double exact);

/* One lane of a source, of any float type. */
double float_lane(enum scalar type, uint64_t bits, unsigned int lane, unsigned int finish);

#endif
