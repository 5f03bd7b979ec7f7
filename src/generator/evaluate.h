/* What a program must give, by the PTX ISA. */
#ifndef GENERATOR_EVALUATE_H
#define GENERATOR_EVALUATE_H

#include "generator/program.h"

/* The outputs, in the order of their registers. */
struct program_results {
	unsigned int count;
	enum scalar types[PROGRAM_MOST_OUTPUTS];
	uint64_t values[PROGRAM_MOST_OUTPUTS][PROGRAM_THREADS];
	bool unspecified[PROGRAM_MOST_OUTPUTS]
			[PROGRAM_THREADS]; /* the PTX ISA allows other values too */
};

void program_evaluate(const struct program *program, struct program_results *results);

/* On other inputs: for each register that is one, a value for every thread. */
void program_evaluate_on(const struct program *program, const uint64_t *const *inputs,
			 struct program_results *results);

/* Whether the PTX ISA allows these bits. One NaN is as good as another. */
bool results_allow(const struct program_results *results, unsigned int output, unsigned int thread,
		   uint64_t bits);

/* What an instruction read and made in one thread. */
struct traced_instruction {
	bool reached;
	bool ran; /* its guard was true */
	uint64_t sources[PROGRAM_MOST_SOURCES];
	uint64_t replaced; /* what its register held before */
	uint64_t result;   /* and afterwards */
};

/* Called after each operation that one of these threads reaches. It may change the result. */
struct step_observer {
	unsigned int first_thread;
	unsigned int threads;
	void (*passed)(void *context, unsigned int thread, unsigned int pc,
		       struct traced_instruction *seen);
	void *context;
};

void program_follow(const struct program *program, const struct step_observer *observer,
		    struct program_results *results);

/* Records each instruction's values from the first time that the thread reaches it. */
void program_trace(const struct program *program, unsigned int thread,
		   struct traced_instruction trace[PROGRAM_MOST_INSTRUCTIONS]);

#endif
