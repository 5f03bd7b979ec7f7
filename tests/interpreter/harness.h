/* Running PTX on the interpreter alone, over one buffer and the module's variables. */
#ifndef TESTS_INTERPRETER_HARNESS_H
#define TESTS_INTERPRETER_HARNESS_H

#include "base/number.h"
#include "interpreter/run.h"
#include "support/suite.h"

#define PTX_HEADER ".version 8.7\n.target sm_90a\n.address_size 64\n"
#define DATA_ADDRESS UINT64_C(0x7f0000000000)
#define STORE_R0 " st.global.b32 [%slot], %r0;"

enum { DATA_WORDS = 4096 };

struct test_launch {
	struct ptx_module module;
	struct ptx_launch launch;
	struct ptx_buffers buffers;
	struct ptx_budget budget;
	uint32_t data[DATA_WORDS];
};

/*
 * Wraps a body, which is on line 6, in a kernel "test" with the registers %p<4>, %h<4>, %r<8> and
 * %d<8>. %t and %b number the thread and the block, %data is the buffer, and %slot the thread's
 * word.
 */
char *wrapped(const char *declarations, const char *body);

/* For the module's first kernel. Each of its parameters is the buffer's address, cut to size. */
void prepare_launch(struct test_launch *test, uint32_t blocks, uint32_t threads);
void release_launch(struct test_launch *test);

/* Parses and prepares. It lasts as long as the case. */
struct test_launch *launch_of(const char *text, uint32_t blocks, uint32_t threads);
struct ptx_result run_grid(const struct test_launch *test);
void assert_runs(const struct test_launch *test);

/* What a body leaves in %r0, in a block of 64 threads. */
struct known_answer {
	const char *declarations, *body;
	uint32_t of_thread_0, of_thread_37;
};
void assert_answer(const struct known_answer *row);

#endif
