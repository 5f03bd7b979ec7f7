/* A user's program for the tests to capture: `sample SCENARIO...` plays each in turn. */
#ifndef TESTS_CAPTURE_SAMPLE_H
#define TESTS_CAPTURE_SAMPLE_H

#include "capture/driver_calls.h"

#define SCALE "_Z5scaleILi3EEvPiPKi"

enum { BLOCKS = 8, THREADS = 32, WORDS = BLOCKS * THREADS, BYTES = 4 * WORDS };

extern const char ptx_kernels[];

struct sample {
	const char *program;
	cuda_context context;
	cuda_module module;
};

struct scenario {
	const char *name; /* NULL ends a table */
	void (*play)(struct sample *sample);
};

/* Those about memory, the ways to load and launch, what must not be disturbed, and TMA. */
extern const struct scenario memory_scenarios[], call_scenarios[], hazard_scenarios[],
	tensor_scenarios[];

void sample_open_gpu(struct sample *sample, int ordinal);
cuda_function sample_kernel(const struct sample *sample, const char *name);
void sample_launch(cuda_function function, cuda_stream stream, void **arguments);
void sample_launch_one_thread(cuda_function function, cuda_stream stream, void **arguments);

/* A buffer of BYTES whose words count up from `first`. No kernel is launched for it. */
cuda_address sample_buffer(uint32_t first);
void sample_upload(cuda_address to, const void *from, size_t bytes);

/* Waits for all work, and prints a hash of the buffer. */
void sample_print(const char *label, cuda_address buffer);

#endif
