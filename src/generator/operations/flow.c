/*
 * Blocks. `if` and `break` take their condition from their guard. A loop's body runs as often as
 * its literal says; in a divergent loop, thread n makes n % 4 trips more.
 */
#include "generator/operation.h"

static const char *const loop_kinds[] = {"", "uniform", "divergent", NULL};

FORMULA(twice_the_trip, 2 * in->trip)

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation flow_operations[] = {
	{"if", "-", NULL, 0, 0, OP_IF, FEATURE_BRANCHES},
	{"else", "-", NULL, 0, 0, OP_ELSE, FEATURE_BRANCHES},
	{"loop.M", "-r", NULL, 0, 0, OP_LOOP, FEATURE_LOOPS, .modes = loop_kinds},
	{"break", "-", NULL, 0, 0, OP_BREAK, FEATURE_LOOPS | FEATURE_BRANCHES},
	{"end", "-", NULL, 0, 0, OP_END},
	{"counter", "I", twice_the_trip, 0, 16, OP_IN_LOOP, FEATURE_LOOPS,
	 .ptx = "mov.u32 $0, %counter$#"},
	{0},
};
/* clang-format on */
