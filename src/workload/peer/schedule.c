/* Orders the transfers of the link test: each pair of GPUs alone, and then all GPUs at once. */
#include <math.h>
#include <stdlib.h>

#include "analysis/cause/peer.h"
#include "base/clock.h"
#include "workload/bench/measure.h"
#include "workload/memtest/memtest.h"
#include "workload/peer/exchange.h"
#include "workload/peer/peer.h"

/* A rate is judged only from several samples. */
enum { BENCH_PASSES = 5, FEWEST_ROUNDS = 2 };

/* This many GPUs can always reach one another at once. */
enum { MOST_IN_A_GROUP = 8 };

/* Each of these transfers takes a few milliseconds at the most. */
#define PCIE_BYTES (64 * MIB)
#define ATOMICS_BYTES MIB
#define CHASE_BYTES MIB

struct schedule {
	struct mesh *mesh;
	bool is_bench;
	uint64_t rounds; /* of each exchange in a pass */
	double deadline; /* or NAN, as in the first pass */
};

static bool has_time(const struct schedule *schedule)
{
	return mesh_continues(schedule->mesh) && !(clock_now() > schedule->deadline);
}

static void repeat(const struct schedule *schedule, struct exchange exchange)
{
	for (uint64_t round = 0; round < schedule->rounds && has_time(schedule); round++)
		exchange_test(schedule->mesh, &exchange);
}

static uint64_t copy_bytes(const struct mesh *mesh, const struct endpoint *one,
			   const struct endpoint *other)
{
	const struct peer_path path =
		path_between(&mesh->job->topology, one->record.index, other->record.index);

	return smaller(mesh->buffer_bytes / 2, path.route == ROUTE_NVLINK ? UNKNOWN : PCIE_BYTES);
}

static void test_direction(const struct schedule *schedule, struct endpoint *from,
			   struct endpoint *to)
{
	struct mesh *mesh = schedule->mesh;
	struct transfer transfer = {from, to, .bytes = copy_bytes(mesh, from, to)};
	struct exchange warm_up = exchange_of(METHOD_WRITE_ENGINE, &transfer);

	/* An idle link sleeps, or rests at a lower speed. */
	warm_up.is_warm_up = true;
	exchange_test(mesh, &warm_up);
	repeat(schedule, exchange_of(METHOD_WRITE_ENGINE, &transfer));
	if (!mesh_is_direct(mesh, from, to))
		return;
	repeat(schedule, exchange_of(METHOD_READ_ENGINE, &transfer));
	repeat(schedule, exchange_of(METHOD_WRITE_KERNEL, &transfer));
	repeat(schedule, exchange_of(METHOD_READ_KERNEL, &transfer));
	/* Each word takes four atomics. */
	transfer.bytes = smaller(transfer.bytes / 4, ATOMICS_BYTES);
	if (mesh_continues(mesh) && mesh_has_atomics(mesh, from, to))
		repeat(schedule, exchange_of(METHOD_ATOMICS, &transfer));
	transfer.bytes = smaller(window_size(mesh->buffer_bytes), CHASE_BYTES);
	if (schedule->is_bench && transfer.bytes <= mesh->buffer_bytes)
		repeat(schedule, exchange_of(METHOD_LATENCY, &transfer));
}

static void test_pair(const struct schedule *schedule, struct endpoint *one, struct endpoint *other)
{
	struct mesh *mesh = schedule->mesh;
	const uint64_t bytes = copy_bytes(mesh, one, other);
	struct transfer both[] = {{one, other, .bytes = bytes}, {other, one, .bytes = bytes}};

	if (!one->is_healthy || !other->is_healthy || !has_time(schedule) ||
	    !mesh_connect_anyhow(mesh, one, other))
		return;
	test_direction(schedule, one, other);
	test_direction(schedule, other, one);
	if (schedule->is_bench)
		repeat(schedule, (struct exchange){METHOD_DUPLEX_ENGINE, one, {both, 2}});
	if (schedule->is_bench && mesh_is_direct(mesh, one, other))
		repeat(schedule, (struct exchange){METHOD_DUPLEX_KERNEL, one, {both, 2}});
}

/* A link that is known to be bad has nothing more to show, and would hold up the others. */
static bool is_worth_using(const struct mesh *mesh, const struct endpoint *from,
			   const struct endpoint *to)
{
	return from->is_healthy && to->is_healthy &&
	       !link_is_to_blame(
		       link_investigation_find(&mesh->links, from->record.index, to->record.index));
}

/* In each step every GPU sends to the one so many places on, so that none has two senders. */
static void run_collective(const struct schedule *schedule, const endpoint_list *group,
			   enum method method, struct endpoint *hub)
{
	const uint64_t count = group->count;
	const uint64_t bytes = round_down(schedule->mesh->buffer_bytes / (count - 1), SECTOR_BYTES);
	struct exchange exchange = {method};

	for (uint64_t step = 1; step < count && bytes > 0; step++) {
		for (uint64_t i = 0; i < count; i++) {
			struct endpoint *from = group->items[i];
			struct endpoint *to = group->items[(i + step) % count];
			const uint64_t offset = (step - 1) * bytes;

			if (is_worth_using(schedule->mesh, from, to) &&
			    (!hub || hub == (method == METHOD_ALL_TO_ONE ? to : from)))
				*LIST_ADD(exchange.transfers) =
					(struct transfer){from, to, offset, offset, bytes};
		}
	}
	if (exchange.transfers.count > 0) {
		exchange.timer = hub ? hub : exchange.transfers.items->from;
		repeat(schedule, exchange);
	}
	free(exchange.transfers.items);
}

/* False if the driver has no room for so many peers. */
static bool connect_all(struct mesh *mesh, const endpoint_list *group)
{
	LIST_EACH(struct endpoint *const, one, *group)
		for (struct endpoint *const *other = group->items; other < one; other++)
			if (mesh_continues(mesh) && mesh_connect(mesh, *other, *one) == ACCESS_OFF)
				return false;
	return true;
}

static void test_group(const struct schedule *schedule, const endpoint_list *group)
{
	if (group->count < 2)
		return;
	run_collective(schedule, group, METHOD_ALL_TO_ALL, NULL);
	if (!schedule->is_bench)
		return;
	LIST_EACH(struct endpoint *const, hub, *group) {
		run_collective(schedule, group, METHOD_ALL_TO_ONE, *hub);
		run_collective(schedule, group, METHOD_ONE_TO_ALL, *hub);
	}
}

static void test_in_groups(const struct schedule *schedule, const endpoint_list *all)
{
	struct mesh *mesh = schedule->mesh;

	/* A benchmark repeats the same exchanges, so that its samples can be compared. */
	if (!schedule->is_bench)
		order_for_groups(mesh, all);
	for (uint64_t first = 0; first < all->count && has_time(schedule);
	     first += mesh->group_size) {
		const endpoint_list group = {all->items + first,
					     smaller(mesh->group_size, all->count - first)};

		mesh_disconnect_all(mesh);
		if (connect_all(mesh, &group))
			test_group(schedule, &group);
		else
			cuda_check(&mesh->cuda, DRIVER_TOO_MANY_PEERS, cuda_symbols.peer_enable,
				   &mesh->error);
	}
}

/* Stress tests each pair alone only in its first pass. False once no pair is left. */
static bool run_pass(const struct schedule *schedule, uint64_t number)
{
	struct mesh *mesh = schedule->mesh;
	endpoint_list all = {0};

	if (number == 0 || mesh->job->workload != WORKLOAD_STRESS)
		LIST_EACH(struct endpoint, one, mesh->ends)
			LIST_EACH(struct endpoint, other, mesh->ends)
				if (one < other)
					test_pair(schedule, one, other);
	LIST_EACH(struct endpoint, end, mesh->ends)
		if (end->is_healthy)
			*LIST_ADD(all) = end;
	if (mesh->group_size == 0 && !connect_all(mesh, &all))
		mesh->group_size =
			divide_up(all.count, larger(divide_up(all.count, MOST_IN_A_GROUP), 1));
	(mesh->group_size > 0 ? test_in_groups : test_group)(schedule, &all);
	free(all.items);
	LIST_EACH(const struct endpoint, from, mesh->ends)
		LIST_EACH(const struct endpoint, to, mesh->ends)
			if (from != to && is_worth_using(mesh, from, to))
				return true;
	return false;
}

bool mesh_work(struct mesh *mesh)
{
	const struct job *job = mesh->job;
	const bool is_bench = job->workload == WORKLOAD_BENCH;
	const uint64_t passes = job_passes(job, is_bench ? BENCH_PASSES : 1);
	const double deadline = clock_now() + job->duration;
	struct schedule schedule = {
		.mesh = mesh,
		.is_bench = is_bench,
		.rounds = is_bench ? 1
				   : larger(memtest_rounds(&test_peer, job->test_level),
					    FEWEST_ROUNDS),
		.deadline = NAN};
	uint64_t done = 0;

	LIST_EACH(struct endpoint, end, mesh->ends)
		end->session.ends_at = deadline;
	for (bool any_left = true; any_left && done < passes && has_time(&schedule);) {
		any_left = run_pass(&schedule, done);
		done += mesh_continues(mesh);
		schedule.deadline = deadline;
		LIST_EACH(struct endpoint, end, mesh->ends)
			end->record.passes = done;
	}
	stats_send_all(mesh);
	return done > 0 && mesh->error.code == CODE_NONE && !mesh->stop_for_fault &&
	       (job_is_open_ended(job) || !mesh->stop_asked);
}
