#include "kernel/answers.h"

#include <string.h>

static bool arrived(const struct block_answer *answer, const struct marking_scheme *scheme)
{
	return answer->stamp == scheme->stamp && answer->last_round == scheme->last_round &&
	       answer->sm < SM_SLOTS &&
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

static void mark_thread(const struct block_answer *answers, const struct marking_scheme *scheme,
			uint32_t thread, struct marks *marks)
{
	uint32_t right = scheme->key ? scheme->key[thread] : 0;
	const bool is_decided = scheme->key || vote(answers, scheme->blocks, thread, &right);

	for (const struct block_answer *answer = answers; answer < answers + scheme->blocks;
	     answer++) {
		struct sm_marks *sm = &marks->sms[answer->sm];

		marks->alike &= answer->hashes[0][thread] == answers->hashes[0][thread];
		if (is_decided && answer->hashes[0][thread] == right)
			continue;
		marks->wrong_threads++;
		sm->wrong_threads += sm->wrong_threads == 0 || sm->wrong_thread != thread;
		sm->wrong_thread = thread;
	}
}

static bool all_right(const struct block_answer *answers, const struct marking_scheme *scheme)
{
	const uint32_t *right = scheme->key ? scheme->key : answers->hashes[0];

	for (uint64_t block = 0; block < scheme->blocks; block++)
		if (memcmp(answers[block].hashes[0], right, sizeof(answers->hashes[0])) != 0)
			return false;
	return true;
}

static uint64_t digest_of(const struct block_answer *answer)
{
	uint64_t digest = 0;

	for (uint32_t thread = 0; thread < ROUND_THREADS; thread++)
		digest += (uint64_t)answer->hashes[0][thread] * (2 * thread + 1);
	return digest;
}

void mark_answers(const struct block_answer *answers, const struct marking_scheme *scheme,
		  struct marks *marks)
{
	const bool has_plant = scheme->planted_thread != NOBODY;
	const uint32_t planted = has_plant ? scheme->planted_thread % ROUND_THREADS : NOBODY;
	struct marks of_planted = {0};

	*marks = (struct marks){0};
	for (uint64_t block = 0; block < scheme->blocks; block++)
		if (!arrived(&answers[block], scheme))
			return;
	marks->proven = marks->alike = true;
	marks->by_cpu = scheme->key != NULL;
	for (const struct block_answer *answer = answers; answer < answers + scheme->blocks;
	     answer++) {
		marks->sms[answer->sm].blocks++;
		marks->sms[answer->sm].nanoseconds = answer->ended - answer->started;
		marks->sms[answer->sm].digest = digest_of(answer);
		marks->sms[answer->sm].cycles = answer->last_cycle - answer->first_cycle;
	}
	if (all_right(answers, scheme))
		return;
	for (uint32_t thread = 0; thread < ROUND_THREADS; thread++)
		mark_thread(answers, scheme, thread, thread == planted ? &of_planted : marks);
	marks->caught =
		has_plant &&
		of_planted.sms[answers[scheme->planted_thread / ROUND_THREADS].sm].wrong_threads >
			0;
}
