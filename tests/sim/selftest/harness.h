/* What the stand-in's own tests share. Each test is a process of its own, with a fresh driver. */
#ifndef SIM_HARNESS_H
#define SIM_HARNESS_H

#include <check.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "driver/cuda_api.h"
#include "driver/nvml_api.h"

#define DECLARE(ours, theirs, parameters) unsigned int theirs parameters;
CUDA_FUNCTIONS(DECLARE)
NVML_FUNCTIONS(DECLARE)
#undef DECLARE

#define ROWS(table) ((int)(sizeof(table) / sizeof((table)[0])))
#define FAILS(call, status) ck_assert_uint_eq(call, status)
#define OK(call) FAILS(call, 0)
#define HEADER ".version 6.0\n.target sm_50\n.address_size 64\n"
#define HOPPER "capability=9:0 "
#define STORE " st.global.b64 [%slot], %d0;"
#define ONES UINT64_MAX

enum { DATA_WORDS = 512, DATA_BYTES = 8 * DATA_WORDS, SOURCE_SIZE = 8192 };

/* Each leaves its result in a register of its own width, and stores it zero-extended. */
#define D(code) code ";" STORE
#define R(code) code "; cvt.u64.u32 %d0, %r0;" STORE
#define H(code) code "; cvt.u64.u16 %d0, %h0;" STORE
#define P(code) code "; selp.b64 %d0, 1, 0, %p0;" STORE

struct known_answer {
	const char *body;
	uint64_t expected;
};

/* Sets GPUSIM, and starts to capture standard error. */
void configure(const char *settings);
/* The same, then makes a context and returns DATA_BYTES at simulated address 0. */
cuda_address start(const char *settings);
void assert_complaint(const char *part);

/*
 * Wraps a body in a kernel "test" that has the registers %p<4>, %h<4>, %r<8> and %d<8>, with %t
 * the thread's index in its block, %data the argument, and %slot the thread's own word in it.
 */
void wrap(char source[SOURCE_SIZE], const char *declarations, const char *body);
/* The JIT takes numbers in the place of pointers. */
void *as_option(uintptr_t number);
cuda_function compile_at(uintptr_t level, const char *declarations, const char *body);
cuda_function compile(const char *body);
/* The same for a HOPPER, which has every instruction. */
cuda_function compile_for_hopper(const char *declarations, const char *body);
/* `header` is the .version and the .target. */
cuda_status load_under(const char *header, const char *body);
cuda_status launch(cuda_function function, cuda_address data, uint32_t blocks, uint32_t threads);
/* Launches and waits. */
cuda_status run(cuda_function function, cuda_address data, uint32_t blocks, uint32_t threads);
/* Runs one thread on a fresh HOPPER. */
void assert_answer(const struct known_answer *row);

uint64_t get(cuda_address address);
void put(cuda_address address, uint64_t value);
/* Empties the L2 by writing other memory. */
void evict(void);
uint64_t *pinned(size_t bytes);
void nap(long milliseconds);

TCase *arithmetic_tests(void);
TCase *real_tests(void);
TCase *matrix_tests(void);
TCase *tensor_core_tests(void);
TCase *sm_fault_tests(void);
TCase *execution_tests(void);
TCase *strictness_tests(void);
TCase *api_tests(void);
TCase *jit_tests(void);
TCase *timing_tests(void);
TCase *memory_fault_tests(void);
TCase *driver_fault_tests(void);
TCase *machine_tests(void);
TCase *peer_tests(void);
TCase *hopper_tests(void);
TCase *mapping_tests(void);

#endif
