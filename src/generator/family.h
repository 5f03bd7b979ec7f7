/* Telling one bug of the compiler from another, and the bugs that are known. */
#ifndef GENERATOR_FAMILY_H
#define GENERATOR_FAMILY_H

#include "generator/buffers.h"

enum { MOST_LINKS = 4 };

struct chain_match;

struct family {
	const char *name; /* scripts depend on it: add, and never rename */
	const char *description;
	const char *manual; /* what the PTX manual says that makes the answer right */

	/* A program as text, with one output that is the same in every thread. */
	const char *probe;
	uint64_t answer;
	uint64_t seen; /* what an H100 gave instead, with driver 580.178.04 or 595.45.04 */

	/*
	 * Instructions of which each reads the result or the carry of the one before. A link is a
	 * list of shell patterns for an opcode, which has an @ before it if it is guarded.
	 */
	const char *chain[MOST_LINKS];
	/* What the bug makes of the last link. For a bug that breaks the compiler, NULL. */
	uint64_t (*mistake)(const struct chain_match *match);
	bool (*fits)(const struct chain_match *match); /* any further condition on the code */
	unsigned int alternatives; /* how many more mistakes than one it may make */
	bool common;
};

/* NULL gives the first family, and follows the last. */
const struct family *family_after(const struct family *family);

/* NULL if there is none. */
const struct family *family_named(const char *name);

/* Its probe crashes or hangs a compiler that has the bug, and so has no value to be seen. */
bool family_breaks_compiler(const struct family *family);

/*
 * Whether the program has the family's instructions, and the family's mistake in them gives just
 * the value that was found. For a crash or a hang of the compiler, the wrong value is NULL.
 */
bool family_explains(const struct family *family, const struct program *reduced,
		     const struct wrong_value *wrong);

/* The first that explains it, or NULL. */
const struct family *family_find(const struct program *reduced, const struct wrong_value *wrong);

/* For bugs that are not known: its operations without their types, such as "max+neg". */
char *program_signature(const struct program *reduced);

/*
 * Program n of a search. Most keep clear of the common families, and all of those that break the
 * compiler, since reducing them again takes the time in which a new bug could be found.
 */
void program_of_search(uint64_t seed, uint64_t number, struct program *program);

#endif
