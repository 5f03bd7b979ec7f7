/* All of the test of the links that one GPU can run: contexts, copies between them, and movers. */
#include "analysis/cause/peer.h"
#include "support/mesh.h"

START_TEST(a_whole_benchmark_runs_between_three_contexts)
{
	struct mesh *mesh = open_mesh(WORKLOAD_BENCH, 3);

	ck_assert_msg(mesh_work(mesh), "%s", mesh->error.reason);
	/* Six directions: by themselves, both ways, and the three ways of all at once. */
	ck_assert_uint_eq(mesh->links.count, UINT64_C(6) * 5);
	LIST_EACH(const struct peer_link, link, mesh->links) {
		ck_assert(!link->direct);
		ck_assert_uint_eq(link->bad_words, 0);
		ck_assert_uint_eq(link->samples, 5);
		ck_assert(link->gbps.min > 0);
	}
}
END_TEST

START_TEST(every_mover_is_right_within_one_context)
{
	struct mesh *mesh = open_mesh(WORKLOAD_BENCH, 2);

	for (enum method method = METHOD_WRITE_ENGINE; method <= METHOD_LATENCY; method++) {
		struct endpoint *end = &mesh->ends.items[method % 2];
		struct transfer transfer = {end, end, 4 * KIB, 128, 8 * KIB};
		struct exchange exchange = exchange_of(method, &transfer);

		ck_assert_msg(exchange_run(mesh, &exchange), "%s: %s", method_names[method],
			      mesh->error.reason);
		ck_assert_uint_eq(transfer.outcome.bad_words, 0);
		ck_assert(exchange.seconds > 0);
	}
}
END_TEST

static cuda_status (*true_copy)(cuda_address, cuda_context, cuda_address, cuda_context, size_t,
				cuda_stream);
static cuda_context deaf_context;

static cuda_status lose_the_last_word(cuda_address to, cuda_context to_context, cuda_address from,
				      cuda_context from_context, size_t bytes, cuda_stream stream)
{
	const bool loses = to_context == deaf_context && from_context != to_context;

	return true_copy(to, to_context, from, from_context, bytes - (loses ? WORD_BYTES : 0),
			 stream);
}

START_TEST(one_word_that_does_not_arrive_is_the_links_fault)
{
	struct mesh *mesh = open_mesh(WORKLOAD_CHECK, 2);

	true_copy = mesh->cuda.peer_copy;
	mesh->cuda.peer_copy = lose_the_last_word;
	deaf_context = mesh->ends.items[1].session.gpu.context;
	ck_assert(mesh_work(mesh));

	const struct peer_link *link = link_find(&mesh->links, 0, 1, METHOD_WRITE_ENGINE);

	ck_assert(link_is_to_blame(link->inquiry));
	ck_assert_uint_eq(link->inquiry->old, 1);
	ck_assert_uint_eq(link->inquiry->offset, link->transfer_bytes - WORD_BYTES);
	ck_assert_uint_eq(link->bad_words, link->bytes_verified / link->transfer_bytes);
	ck_assert_uint_eq(link_find(&mesh->links, 1, 0, METHOD_WRITE_ENGINE)->bad_words, 0);
}
END_TEST

TEST_MAIN(ONCE(a_whole_benchmark_runs_between_three_contexts),
	  ONCE(every_mover_is_right_within_one_context),
	  ONCE(one_word_that_does_not_arrive_is_the_links_fault))
