/* The links of a machine that has some, and what their test costs apart from the links themselves.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "support/mesh.h"
#include "support/program.h"

static const char *const commands[] = {"check", "bench", "stress --duration 3s"};

START_TEST(real_pairs_pass_and_a_single_gpu_does_not)
{
	const struct run run = run_program(REAL_GPU, "%s -t peer -f json", commands[_i]);
	const size_t gpus = length_at(run.json, "gpus");

	if (gpus == 1) {
		assert_code(&run, "skipped");
		return;
	}
	assert_status(run, 0);
	ck_assert_uint_ge(length_at(run.json, "links"), gpus * (gpus - 1));
}
END_TEST

/* The log gets the figures from which doc/figures.md works out the time for eight GPUs. */
START_TEST(eight_contexts_take_turns)
{
	enum { ROUNDS = 20 };
	const double started = clock_now();
	struct mesh *mesh = open_mesh(WORKLOAD_BENCH, 8);

	printf("opening 8 contexts: %.2f s\n", clock_now() - started);
	for (enum method method = METHOD_WRITE_ENGINE; method <= METHOD_LATENCY; method++) {
		struct endpoint *from = mesh->ends.items;
		struct transfer transfer = {
			from, from + (method <= METHOD_READ_ENGINE),
			.bytes = method_is_one_way(method) ? mesh->buffer_bytes / 2 : MIB};
		struct exchange exchange = exchange_of(method, &transfer);
		const double began = clock_now();

		for (int i = 0; i < ROUNDS; i++)
			ck_assert(exchange_run(mesh, &exchange) && transfer.outcome.bad_words == 0);
		printf("%s of %" PRIu64 " MiB: %.2f ms, of which %.2f ms moving\n",
		       method_names[method], transfer.bytes / MIB,
		       (clock_now() - began) * 1e3 / ROUNDS, exchange.seconds * 1e3);
	}

	const double began = clock_now();

	ck_assert(mesh_work(mesh));
	printf("a benchmark between them, by engine alone: %.2f s\n", clock_now() - began);
	ck_assert_int_eq(fflush(stdout), 0);
}
END_TEST

TEST_MAIN(EACH(real_pairs_pass_and_a_single_gpu_does_not, commands),
	  ONCE(eight_contexts_take_turns))
