/*
 * The two buffers of a program's kernel, in 64-bit words. Each input or output has a row, with a
 * word for each thread whose low bytes hold the value. All blocks read the same inputs.
 */
#ifndef GENERATOR_BUFFERS_H
#define GENERATOR_BUFFERS_H

#include "generator/evaluate.h"

/* Never 0, so that there always is a buffer. */
uint64_t program_input_words(const struct program *program);
void program_fill_inputs(const struct program *program, uint64_t *words);

/*
 * The size for one block. After the outputs come a row for the threads' global memory cells, and a
 * last word in which a kernel may name its multiprocessor.
 */
uint64_t program_output_words(const struct program *program);

/* Fills a block's words with the inverse of the results, so that a lost store shows. */
void results_poison(const struct program_results *results, uint64_t *words);

struct wrong_value {
	bool found;
	unsigned int output;
	unsigned int thread;
	uint64_t expected;
	uint64_t actual;
};

/* The first value among a block's words that the PTX ISA does not allow. */
struct wrong_value results_check(const struct program_results *results, const uint64_t *words);

/* How many values results_check() compares. */
uint64_t results_checked(const struct program_results *results);

#endif
