/*
 * Every arithmetic kernel against its C reference. On a real GPU this proves that the fragment
 * layouts, the bounds of exactness and the simulator are right.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "kernel/compute_launch.h"
#include "reference/pattern.h"
#include "support/device.h"

struct fixture {
	struct device_under_test *device;
	struct answer_buffers buffers;
	uint64_t random;
	struct launch_results results;
};

static void close_fixture(void *object)
{
	struct fixture *fixture = object;

	assert_call(fixture->device,
		    answer_buffers_close(&fixture->buffers, &fixture->device->gpu));
}

/* Hopper takes every kernel. */
static void each_calculation(void (*try)(struct fixture *fixture,
					 const struct calculation *calculation))
{
	struct fixture *fixture = keep(allocate(1, sizeof(*fixture)));

	ck_assert_int_eq(setenv("GPUSIM", "capability=9:0 sms=3", 1), 0);
	fixture->device = open_device(4 * KIB);
	assert_call(fixture->device, answer_buffers_open(&fixture->buffers, &fixture->device->gpu));
	at_case_end(close_fixture, fixture);
	for (const struct calculation *const *each = all_calculations; *each; each++) {
		char *reason;

		if (loader_offer(&fixture->device->loader, (*each)->kernel.module, &reason))
			try(fixture, *each);
		else
			ck_assert_msg(reason && fixture->device->gpu.architecture != 90, "%s: %s%s",
				      (*each)->kernel.entry, text_or(reason, ""),
				      fixture->device->error.reason);
		free(reason);
	}
}

static struct compute_launch launch_of(struct fixture *fixture,
				       const struct calculation *calculation, uint32_t iterations,
				       uint32_t depth, bool known)
{
	const struct reference *ref = calculation->ref;

	return (struct compute_launch){calculation,
				       reference_work(ref, &fixture->random, iterations,
						      ref->most_depth ? depth : 1, known),
				       known};
}

static const struct launch_results *run_launch(struct fixture *fixture,
					       struct compute_launch launch)
{
	assert_call(fixture->device, calculation_run(&fixture->device->loader, &fixture->buffers,
						     launch, &fixture->results));
	ck_assert_msg(fixture->results.proven, "%s gave no proof",
		      launch.calculation->kernel.entry);
	return &fixture->results;
}

static uint32_t seeds(const struct fixture *fixture)
{
	return fixture->device->facts.simulated ? 2 : 100;
}

static void trace_every_step(struct fixture *fixture, const struct calculation *calculation)
{
	for (uint32_t i = 0; i < seeds(fixture); i++) {
		struct compute_launch launch = launch_of(fixture, calculation, 1, 1 + i % 2, true);
		struct block_state block = {launch.work, calculation_trace(&fixture->buffers)};
		const struct wrong_step *wrong = &block.wrong;

		launch.is_traced = true;
		(void)run_launch(fixture, launch);
		reference_compute(calculation->ref, &block);
		ck_assert_msg(!wrong->instruction,
			      "%s: step %u of thread %u, %s of %" PRIx64 " %" PRIx64
			      ", gave %" PRIx64 ", not %" PRIx64,
			      calculation->kernel.entry, wrong->step, wrong->thread,
			      wrong->instruction, wrong->operands[0], wrong->operands[1],
			      wrong->actual, wrong->expected);
		ck_assert_uint_eq(fixture->results.wrong_threads, 0);
	}
}

START_TEST(every_step_is_as_the_twin_says)
{
	each_calculation(trace_every_step);
}
END_TEST

static void know_the_answer(struct fixture *fixture, const struct calculation *calculation)
{
	struct compute_launch launch =
		launch_of(fixture, calculation, calculation->ref->is_approximate ? 1 : 2, 3, true);

	ck_assert_msg(run_launch(fixture, launch)->wrong_threads == 0, "%s",
		      calculation->kernel.entry);
	ck_assert_uint_gt(fixture->results.operations, 0);
}

START_TEST(several_rounds_and_levels_have_a_known_answer)
{
	each_calculation(know_the_answer);
}
END_TEST

/* The error enters a sum at its start, and must last through all its layers. */
static void plant_an_error(struct fixture *fixture, const struct calculation *calculation)
{
	const uint32_t depth = fixture->device->facts.simulated ? 4 : calculation->ref->most_depth;

	for (uint32_t i = 0; i < seeds(fixture) / 2; i++) {
		struct compute_launch launch = launch_of(fixture, calculation, 1, depth, false);

		launch.plant = random_next(&fixture->random) | 1;
		ck_assert_msg(run_launch(fixture, launch)->caught, "%s", calculation->kernel.entry);
		ck_assert_msg(fixture->results.wrong_threads == 0, "%s", calculation->kernel.entry);
	}
}

START_TEST(blocks_agree_but_for_a_planted_error)
{
	each_calculation(plant_an_error);
}
END_TEST

TEST_MAIN(ONCE(every_step_is_as_the_twin_says), ONCE(several_rounds_and_levels_have_a_known_answer),
	  ONCE(blocks_agree_but_for_a_planted_error))
