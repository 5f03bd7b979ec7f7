#include "kernel/answers.h"

#include <string.h>

enum { WARP_THREADS = 32, MOST_CLUSTER_BLOCKS = 4 };

static bool arrived(const struct block_answer *answer, const struct expected_answers *expected)
{
	return answer->stamp == expected->stamp &&
	       answer->last_iteration == expected->last_iteration && answer->sm < SM_SLOTS &&
	       memcmp(answer->hashes[0], answer->hashes[1], sizeof(answer->hashes[0])) == 0;
}

/* False if no hash has more than half of the blocks. */
static bool vote(const struct block_answer *answers, uint64_t blocks, uint32_t thread,
		 uint32_t *winner)
{
	uint64_t lead = 0;
	uint64_t votes = 0;

	for (uint64_t block = 0; block < blocks; block++) {
		if (lead == 0)
			*winner = answers[block].hashes[0][thread];
		lead = *winner == answers[block].hashes[0][thread] ? lead + 1 : lead - 1;
	}
	for (uint64_t block = 0; block < blocks; block++)
		votes += *winner == answers[block].hashes[0][thread];
	return 2 * votes > blocks;
}

static void check_thread(const struct block_answer *answers,
			 const struct expected_answers *expected, uint32_t thread,
			 struct launch_results *results)
{
	uint32_t right = expected->key ? expected->key[thread] : 0;
	const bool is_decided = expected->key || vote(answers, expected->blocks, thread, &right);

	for (const struct block_answer *answer = answers; answer < answers + expected->blocks;
	     answer++) {
		struct sm_results *sm = &results->sms[answer->sm];

		results->alike &= answer->hashes[0][thread] == answers->hashes[0][thread];
		if (is_decided && answer->hashes[0][thread] == right)
			continue;
		results->wrong_threads++;
		sm->wrong_threads += sm->wrong_threads == 0 || sm->wrong_thread != thread;
		sm->wrong_thread = thread;
	}
}

static bool all_right(const struct block_answer *answers, const struct expected_answers *expected)
{
	const uint32_t *right = expected->key ? expected->key : answers->hashes[0];

	for (uint64_t block = 0; block < expected->blocks; block++)
		if (memcmp(answers[block].hashes[0], right, sizeof(answers->hashes[0])) != 0)
			return false;
	return true;
}

static uint64_t digest_of(const struct block_answer *answer)
{
	uint64_t digest = 0;

	for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++)
		digest += (uint64_t)answer->hashes[0][thread] * (2 * thread + 1);
	return digest;
}

/* The rank whose words a thread checks, as CLUSTER_KERNEL in ptx/datapath/transfers.m4 has it. */
static uint32_t source_of(uint32_t rank, uint32_t thread, uint32_t size)
{
	return (rank + size - 1 - thread / WARP_THREADS % (size - 1)) % size;
}

struct cluster_errors {
	uint32_t threads;
	uint32_t
		partners[MOST_CLUSTER_BLOCKS]; /* by rank: a bit for each that it has errors with */
};

static struct cluster_errors errors_in(const struct block_answer *blocks,
				       const struct expected_answers *expected)
{
	struct cluster_errors errors = {0};

	for (uint32_t i = 0; i < expected->cluster_blocks * COMPUTE_THREADS; i++) {
		const uint32_t rank = i / COMPUTE_THREADS, thread = i % COMPUTE_THREADS;
		const uint32_t source = source_of(rank, thread, expected->cluster_blocks);
		const bool is_planted = expected->planted_thread != NO_INDEX &&
					thread == expected->planted_thread % COMPUTE_THREADS;

		if (is_planted || blocks[rank].hashes[0][thread] == expected->key[thread])
			continue;
		errors.threads++;
		errors.partners[rank] |= UINT32_C(1) << source;
		errors.partners[source] |= UINT32_C(1) << rank;
	}
	return errors;
}

/* Whether every error involves this multiprocessor. Two blocks of a cluster may share one. */
static bool explains(const struct block_answer *blocks, uint32_t size,
		     const struct cluster_errors *errors, uint32_t sm)
{
	for (uint32_t a = 0; a < size; a++)
		for (uint32_t b = 0; b < size; b++)
			if (errors->partners[a] >> b & 1 && blocks[a].sm != sm &&
			    blocks[b].sm != sm)
				return false;
	return true;
}

/* The sender of a wrong word may be at fault, or its receiver. Only one that alone fits counts. */
static void assign_cluster(const struct block_answer *blocks,
			   const struct expected_answers *expected, struct launch_results *results)
{
	const struct cluster_errors errors = errors_in(blocks, expected);
	uint32_t suspect = NO_INDEX;

	for (uint32_t rank = 0; errors.threads > 0 && rank < expected->cluster_blocks; rank++) {
		if (!explains(blocks, expected->cluster_blocks, &errors, blocks[rank].sm))
			continue;
		if (suspect != NO_INDEX && suspect != blocks[rank].sm)
			return;
		suspect = blocks[rank].sm;
	}
	if (suspect != NO_INDEX)
		results->sms[suspect].wrong_threads += errors.threads;
}

static void assign_to_clusters(const struct block_answer *answers,
			       const struct expected_answers *expected,
			       struct launch_results *results)
{
	for (size_t sm = 0; sm < SM_SLOTS; sm++)
		results->sms[sm].wrong_threads = 0;
	for (uint64_t first = 0; expected->key && first < expected->blocks;
	     first += expected->cluster_blocks)
		assign_cluster(answers + first, expected, results);
}

void check_answers(const struct block_answer *answers, const struct expected_answers *expected,
		   struct launch_results *results)
{
	const bool has_plant = expected->planted_thread != NO_INDEX;
	const uint32_t planted = has_plant ? expected->planted_thread % COMPUTE_THREADS : NO_INDEX;
	struct launch_results of_planted = {0};

	*results = (struct launch_results){0};
	for (uint64_t block = 0; block < expected->blocks; block++)
		if (!arrived(&answers[block], expected))
			return;
	results->proven = results->alike = true;
	results->by_cpu = expected->key != NULL;
	for (const struct block_answer *answer = answers; answer < answers + expected->blocks;
	     answer++) {
		results->sms[answer->sm].blocks++;
		results->sms[answer->sm].nanoseconds = answer->ended - answer->started;
		results->sms[answer->sm].digest = digest_of(answer);
		results->sms[answer->sm].cycles = answer->last_cycle - answer->first_cycle;
	}
	if (all_right(answers, expected))
		return;
	for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++)
		check_thread(answers, expected, thread, thread == planted ? &of_planted : results);
	if (expected->cluster_blocks > 1 && !results->alike)
		assign_to_clusters(answers, expected, results);
	results->caught =
		has_plant && of_planted.sms[answers[expected->planted_thread / COMPUTE_THREADS].sm]
					     .wrong_threads > 0;
}
