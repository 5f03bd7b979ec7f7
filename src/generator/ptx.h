/*
 * Programs as PTX. Each kernel takes the addresses of the two buffers of buffers.h, inputs first,
 * and runs in any number of blocks of PROGRAM_THREADS threads.
 */
#ifndef GENERATOR_PTX_H
#define GENERATOR_PTX_H

#include <stddef.h>

#include "generator/buffers.h"

/* The name of kernel n in a module. A report's is the first. */
#define PROGRAM_ENTRY "program_%zu"

/* With names_sm, each block writes its multiprocessor's number in the last of its output words. */
char *programs_ptx(const struct program *programs, size_t count, bool names_sm);

/* The code that gives an input register its value, and the code that takes an output's. */
struct scope_edges {
	void (*input)(void *context, char **text, unsigned int number, const char *name);
	void (*output)(void *context, char **text, unsigned int number, const char *name);
	void *context;
};

/* A program that touches no memory, in braces, as a part of the caller's kernel. */
char *program_scope(const struct program *program, const struct scope_edges *edges);

/*
 * One kernel, under a comment with the remarks, how to run it, and the inputs and expected outputs
 * of one thread: that of the wrong value, if one was found.
 */
char *program_report(const struct program *program, const struct wrong_value *wrong,
		     const char *remarks);

#endif
