#include "analysis/redact/pseudonym.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"

/* The hash is repeated, to make trying every serial number costly. */
enum { ROUNDS = 4096 };

/* Each step of a hash waits for the last, so names of one length are hashed side by side. */
enum { LANES = 8 };

struct batch {
	size_t length;
	size_t count;
	uint64_t numbers[LANES];
};

struct job {
	const text_list *names;
	LIST_OF(struct batch) batches;
	text_list pseudonyms;
};

/* splitmix64's finaliser. The test patterns have their own, which is free to change. */
static uint64_t mix(uint64_t word)
{
	word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
	return word ^ word >> 31;
}

static void hash_batch(uint64_t number, void *context)
{
	const struct job *job = context;
	const struct batch *batch = &job->batches.items[number];
	unsigned char letters[LONGEST_SECRET][LANES] = {{0}};
	uint64_t hashes[LANES] = {0};

	for (size_t lane = 0; lane < batch->count; lane++)
		for (size_t i = 0; i < batch->length; i++)
			letters[i][lane] = (unsigned char)tolower(
				(unsigned char)job->names->items[batch->numbers[lane]][i]);
	for (int round = 0; round < ROUNDS; round++)
		for (size_t i = 0; i < batch->length; i++)
#pragma GCC unroll 8
			for (size_t lane = 0; lane < LANES; lane++)
				hashes[lane] = mix(hashes[lane] + letters[i][lane]);
	for (size_t lane = 0; lane < batch->count; lane++)
		job->pseudonyms.items[batch->numbers[lane]] =
			text_format(PSEUDONYM_PREFIX "%012" PRIx64, hashes[lane] >> 16);
}

text_list pseudonyms_of(const text_list *names)
{
	struct batch open[LONGEST_SECRET + 1] = {{0}};
	struct job job = {names};

	for (uint64_t number = 0; number < names->count; number++) {
		const size_t length = strnlen(names->items[number], LONGEST_SECRET);
		struct batch *batch = &open[length];

		(void)LIST_ADD(job.pseudonyms);
		batch->length = length;
		batch->numbers[batch->count++] = number;
		if (batch->count == LANES) {
			*LIST_ADD(job.batches) = *batch;
			batch->count = 0;
		}
	}
	for (size_t length = 0; length <= LONGEST_SECRET; length++)
		if (open[length].count > 0)
			*LIST_ADD(job.batches) = open[length];
	parallel_for(job.batches.count, hash_batch, &job);
	free(job.batches.items);
	return job.pseudonyms;
}
