/*
 * Programs as text. A statement ends at a line's end or a semicolon:
 *
 *	target 90		for sm_90, and not the oldest target that has its instructions
 *	r0 = -5			an input that all threads load
 *	rd1 = edges 0x2a	an input with an edge value for each thread, from this key
 *	r3 = edges 7 f16x2	the same, for a small float or a pair
 *	setp.lt.s32 p2, r0, 7	an operation, by the name in its row
 *	@!p2 neg.s64 rd1, rd1	with a guard
 *	@p2 if ... else ... end
 *	loop 3 ... @p2 break ... end
 *	out rd1			an output
 *
 * A register is p, rs (16 bits), r, rd (64), f or fd, and a number that no other has. A float is
 * written as its bits, as in PTX: 0f3F800000. The smaller floats and the pairs are written as
 *integers.
 */
#ifndef GENERATOR_NOTATION_H
#define GENERATOR_NOTATION_H

#include "base/error.h"
#include "generator/program.h"

char *program_text(const struct program *program);

/* Gives only valid programs. */
bool program_parse(const char *text, struct program *program, struct error *error);

enum { VALUE_BYTES = 24 };

/* As PTX and the text above both write it. */
void value_spell(enum scalar type, uint64_t bits, char spelling[VALUE_BYTES]);

#endif
