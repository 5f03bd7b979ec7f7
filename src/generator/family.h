/* The known compiler bugs, called families, and how a failing program is matched to one. */
#ifndef GENERATOR_FAMILY_H
#define GENERATOR_FAMILY_H

#include "generator/buffers.h"

struct chain_match;

struct family {
	const char *name; /* scripts depend on it: add, and never rename */
	const char *description;
	const char *manual; /* what the PTX ISA says that makes the answer right */

	/* A program as text, with one output that is the same in every thread. */
	const char *probe;
	uint64_t answer;
	uint64_t seen; /* what a compiler with the bug gives; doc/fuzz.md says where it was seen */

	/*
	 * Instructions of which each reads the result or the carry of the one before. A link is a
	 * list of shell patterns for an opcode, which has an @ before it if it is guarded. A link
	 * other than the last may be OPTIONAL.
	 */
	const char *chain[MOST_LINKS];
	/* The last link's result under the bug. NULL if the bug crashes or hangs the compiler. */
	uint64_t (*mistake)(const struct chain_match *match);
	bool (*fits)(const struct chain_match *match); /* any further condition on the code */
	unsigned int alternatives; /* how many more mistakes than one it may make */
	bool common;
	bool spreads; /* for any_value(): the output need not be the last link's own result */
	bool strays;  /* its mistake takes some bits from the value that was found */
	/* Whether the code reads a register that nothing wrote, which can also crash the compiler.
	 */
	bool (*reads_unwritten)(const struct chain_match *match);
	/* Instructions that fits() needs besides the chain. No search makes such a program. */
	unsigned int bystanders;
};

/* Each table ends with a family that has no name. */
extern const struct family arithmetic_families[], bit_families[], carry_families[],
	condition_families[], float_families[], half_families[], loop_families[], packed_families[],
	width_families[];

/* Iterates: NULL gives the first family, and the last gives NULL. */
const struct family *family_after(const struct family *family);

/* NULL if there is none. */
const struct family *family_named(const char *name);

/* Its probe crashes or hangs a compiler that has the bug, and so has no value to be seen. */
bool family_breaks_compiler(const struct family *family);

/* Not all of its wrong value can be predicted, so only a right level 0 tells it from a bad card. */
bool family_takes_any_value(const struct family *family);

unsigned int family_links(const struct family *family);

/* Visits each of the family's chains in a program, until that returns true. It runs nothing. */
typedef bool chain_visitor(void *context, const struct chain_match *match);
void family_each_chain(const struct family *family, const struct program *program,
		       chain_visitor *visit, void *context);

/*
 * Whether the program has the family's instructions, and the family's mistake in them gives just
 * the value that was found. For a crash or a hang of the compiler, the wrong value is NULL.
 */
bool family_explains(const struct family *family, const struct program *reduced,
		     const struct wrong_value *wrong);

/* The first family that explains the program, or NULL. */
const struct family *family_find(const struct program *reduced, const struct wrong_value *wrong);

/* Judges by the code alone. */
bool family_has_chain(const struct family *family, const struct program *program);

/* Names an unknown bug by its operations, with only the packed types: "max+neg", "abs.f16x2". */
char *program_signature(const struct program *reduced);

/*
 * Records with another number have other programs. Raise it with any change to what
 * program_of_search() gives: to the generator, its rows, or the families that it avoids.
 */
enum { GENERATOR_VERSION = 3 };

/*
 * Makes program n of a search. Most programs avoid the common families, and all avoid those that
 * break the compiler or have bystanders, since reducing them again takes time from finding new
 * bugs. None has the instructions that are known to be compiled into a fault of the GPU.
 */
void program_of_search(uint64_t seed, uint64_t number, struct program_target target,
		       struct program *program);

#endif
