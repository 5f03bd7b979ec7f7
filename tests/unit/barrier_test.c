/* Whom the parent lets go from a barrier, whom it calls there, and when. */
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

#include "run/children.h"
#include "support/suite.h"

enum { WORKERS = 3, LIMIT = 100 };

struct fixture {
	struct run_state run;
	struct slot slots[WORKERS];
	int workers[WORKERS];
};

static void open_fixture(struct fixture *fixture)
{
	*fixture = (struct fixture){.run.slots = {fixture->slots, WORKERS}};
	for (size_t i = 0; i < WORKERS; i++) {
		int sockets[2];

		ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
		fixture->slots[i].worker =
			(struct child){getpid(), .messages.descriptor = sockets[0]};
		fixture->slots[i].progress.phase = PHASE_WORKING;
		fixture->workers[i] = sockets[1];
	}
}

static void arrive(struct fixture *fixture, size_t worker, double until)
{
	fixture->slots[worker].progress.barriers++;
	fixture->slots[worker].progress.waits_until = until;
}

/* A letter for each worker: it is let Go, it is Called, or it hears nothing. */
static void assert_orders(struct fixture *fixture, double now, const char *wanted)
{
	char heard[WORKERS + 1] = "";

	serve_barrier(&fixture->run, now);
	for (size_t i = 0; i < WORKERS; i++) {
		struct order order = {ORDER_NONE, now};

		(void)!read(fixture->workers[i], &order, sizeof(order));
		heard[i] = "-GC"[order.kind];
		ck_assert_double_eq(order.given_at, now);
	}
	ck_assert_str_eq(heard, wanted);
}

START_TEST(the_first_calls_the_others_once_and_all_leave_together)
{
	struct fixture fixture;

	open_fixture(&fixture);
	assert_orders(&fixture, 0, "---");
	for (int round = 0; round < 2; round++) {
		arrive(&fixture, 1, LIMIT);
		assert_orders(&fixture, 1, "C-C");
		arrive(&fixture, 0, LIMIT);
		assert_orders(&fixture, 2, "---");
		arrive(&fixture, 2, LIMIT);
		assert_orders(&fixture, 3, "GGG");
		assert_orders(&fixture, 4, "---");
	}
}
END_TEST

START_TEST(the_earliest_limit_ends_the_wait_and_the_late_one_calls_the_others_back)
{
	struct fixture fixture;

	open_fixture(&fixture);
	arrive(&fixture, 0, LIMIT + 5);
	arrive(&fixture, 1, LIMIT);
	assert_orders(&fixture, LIMIT - 1, "--C");
	assert_orders(&fixture, LIMIT, "GG-");
	arrive(&fixture, 2, 2 * LIMIT);
	assert_orders(&fixture, LIMIT + 1, "CC-");
	arrive(&fixture, 0, 2 * LIMIT);
	arrive(&fixture, 1, 2 * LIMIT);
	assert_orders(&fixture, LIMIT + 2, "GGG");
}
END_TEST

START_TEST(nobody_waits_for_a_worker_that_is_dead_or_done)
{
	struct fixture fixture;

	open_fixture(&fixture);
	fixture.slots[1].worker.killed = true;
	fixture.slots[2].progress.phase = PHASE_CLEANING;
	arrive(&fixture, 0, NAN);
	assert_orders(&fixture, 1, "G--");
}
END_TEST

START_TEST(only_a_wait_without_a_limit_outlasts_a_diagnosis)
{
	struct fixture fixture;

	open_fixture(&fixture);
	fixture.slots[2].progress.diagnosing = true;
	arrive(&fixture, 0, _i ? LIMIT : NAN);
	arrive(&fixture, 1, _i ? LIMIT : NAN);
	assert_orders(&fixture, 1, _i ? "GG-" : "--C");
}
END_TEST

TEST_MAIN(ONCE(the_first_calls_the_others_once_and_all_leave_together),
	  ONCE(the_earliest_limit_ends_the_wait_and_the_late_one_calls_the_others_back),
	  ONCE(nobody_waits_for_a_worker_that_is_dead_or_done),
	  {only_a_wait_without_a_limit_outlasts_a_diagnosis, 2})
