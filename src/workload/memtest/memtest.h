/* The memory tests. A new one is a file here, a line below, and a row in table.c. */
#ifndef WORKLOAD_MEMTEST_MEMTEST_H
#define WORKLOAD_MEMTEST_MEMTEST_H

#include "workload/engine/steps.h"

extern const struct test memtest_random, memtest_copy, memtest_own_address, memtest_walking_bits,
	memtest_moving_inversions, memtest_march, memtest_modulo_20, memtest_engine_copy,
	memtest_random_order, memtest_partial_writes, memtest_atomics, memtest_l1, memtest_l2,
	memtest_shared_memory, memtest_host_transfer, memtest_retention, memtest_burn;

struct memtest_row {
	const struct test *test;
	uint32_t rounds[LEVEL_COUNT]; /* how often each test level runs it in a pass */
};

/* Ends with a NULL test. */
extern const struct memtest_row memtest_table[];

bool memtests_select(test_list *selected, const char *name);

/* The job's --test, or else the tests of its level. */
void memtests_of_job(test_list *selected, const struct job *job);

/* At least 1, since a test that was asked for by name runs at any level. */
uint64_t memtest_rounds(const struct test *test, enum test_level test_level);

double retention_seconds(const struct job *job);

#endif
