/*
 * Every kernel of the datapath tests, and their controls. On a real GPU this proves that they
 * expect the words where the hardware puts them, at both JIT levels that a diagnosis uses.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "kernel/compute_launch.h"
#include "reference/pattern.h"
#include "support/device.h"
#include "workload/datapath/datapath.h"

struct fixture {
	struct device_under_test *device;
	struct loader loader;
	struct answer_buffers buffers;
	uint64_t random;
	struct launch_results results;
};

static void close_fixture(void *object)
{
	struct fixture *fixture = object;

	assert_call(fixture->device,
		    answer_buffers_close(&fixture->buffers, &fixture->device->gpu) &&
			    loader_close(&fixture->loader));
}

/* Hopper takes every kernel. */
static struct fixture *open_fixture(uint64_t jit_level)
{
	struct fixture *fixture = keep(allocate(1, sizeof(*fixture)));
	struct path needs = {0};

	ck_assert_int_eq(setenv("GPUSIM", "capability=9:0", 1), 0);
	fixture->device = open_device(4 * KIB);

	struct gpu *gpu = &fixture->device->gpu;

	assert_call(fixture->device, loader_open(&fixture->loader, gpu, jit_level));
	for (const struct calculation *const *each = all_paths; *each; each++) {
		char *reason;

		if (loader_offer(&fixture->loader, (*each)->kernel.module, &reason))
			path_add_needs(&needs, (*each)->path);
		else
			ck_assert_msg(reason && gpu->architecture != 90, "%s: %s%s",
				      (*each)->kernel.entry, text_or(reason, ""),
				      fixture->device->error.reason);
		free(reason);
	}
	assert_call(fixture->device,
		    answer_buffers_open(&fixture->buffers, gpu) &&
			    path_memory_open(&fixture->buffers.paths, gpu, &fixture->device->arena,
					     &needs, fixture->buffers.most_blocks));
	at_case_end(close_fixture, fixture);
	return fixture;
}

static void each_path(struct fixture *fixture,
		      void (*try)(struct fixture *fixture, const struct calculation *calculation))
{
	for (const struct calculation *const *each = all_paths; *each; each++)
		if (loader_has(&fixture->loader, &(*each)->kernel))
			try(fixture, *each);
}

static struct compute_launch launch_of(struct fixture *fixture,
				       const struct calculation *calculation, uint32_t iterations)
{
	return (struct compute_launch){
		calculation,
		reference_work(calculation->ref, &fixture->random, iterations, 1, true),
		.known = true};
}

static void run_launch(struct fixture *fixture, struct compute_launch launch)
{
	assert_call(fixture->device, calculation_run(&fixture->loader, &fixture->buffers, launch,
						     &fixture->results));
	ck_assert_msg(fixture->results.proven, "%s gave no proof",
		      launch.calculation->kernel.entry);
}

static void assert_right(struct fixture *fixture, struct compute_launch launch)
{
	run_launch(fixture, launch);
	ck_assert_msg(fixture->results.wrong_threads == 0, "%s: %" PRIu64 " threads were wrong",
		      launch.calculation->kernel.entry, fixture->results.wrong_threads);
}

static void trace_every_move(struct fixture *fixture, const struct calculation *calculation)
{
	for (int i = 0; i < (fixture->device->facts.simulated ? 1 : 20); i++) {
		struct compute_launch launch = launch_of(fixture, calculation, 1);
		struct block_state block = {launch.work, calculation_trace(&fixture->buffers)};

		launch.is_traced = true;
		run_launch(fixture, launch);
		reference_compute(calculation->ref, &block);
		ck_assert_msg(!block.wrong.instruction,
			      "%s: in thread %u, %s had the bits %" PRIx64 " wrong",
			      calculation->kernel.entry, block.wrong.thread,
			      block.wrong.instruction, block.wrong.actual);
		ck_assert_msg(fixture->results.wrong_threads == 0, "%s", calculation->kernel.entry);
	}
}

static const uint64_t jit_levels[] = {UNKNOWN, 0};

START_TEST(every_move_is_right)
{
	each_path(open_fixture(jit_levels[_i]), trace_every_move);
}
END_TEST

/* Blocks then share a multiprocessor, and use all of the scratch memory. */
static void crowd(struct fixture *fixture, const struct calculation *calculation)
{
	struct compute_launch launch =
		launch_of(fixture, calculation, fixture->device->facts.simulated ? 2 : 100);

	launch.blocks = fixture->buffers.most_blocks;
	launch.plant = random_next(&fixture->random) | 1;
	assert_right(fixture, launch);
	ck_assert_msg(fixture->results.caught, "%s", calculation->kernel.entry);
}

START_TEST(many_blocks_are_right_but_for_a_planted_error)
{
	each_path(open_fixture(UNKNOWN), crowd);
}
END_TEST

static void read_own_table(struct fixture *fixture, const struct calculation *calculation)
{
	struct compute_launch launch = launch_of(fixture, &plain_loads, 1);

	launch.table_of = calculation;
	if (calculation->path->variable)
		assert_right(fixture, launch);
}

START_TEST(ordinary_loads_can_read_the_constants)
{
	each_path(open_fixture(UNKNOWN), read_own_table);
}
END_TEST

START_TEST(the_lowest_bit_of_the_seed_inverts_every_word)
{
	for (uint32_t index = 0; index < 1000; index++) {
		const uint32_t seed = index * 0x51ed270bU;

		ck_assert_uint_eq(table_word(seed, index), ~table_word(seed ^ 1, index));
		ck_assert_uint_ne(table_word(seed, index), table_word(seed, index + 1));
	}
}
END_TEST

TEST_MAIN(EACH(every_move_is_right, jit_levels),
	  ONCE(many_blocks_are_right_but_for_a_planted_error),
	  ONCE(ordinary_loads_can_read_the_constants),
	  ONCE(the_lowest_bit_of_the_seed_inverts_every_word))
