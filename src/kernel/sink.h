/* The sink is the device buffer where kernels leave their proof of work and their bad words. */
#ifndef KERNEL_SINK_H
#define KERNEL_SINK_H

#include <assert.h>
#include <stdbool.h>

#include "base/number.h"

enum { SM_SLOTS = 256, BIT_ROWS = 8, RECORD_SLOTS = 64 };

struct proof {
	uint64_t words;
	uint64_t signature; /* the sum of token * words over all blocks */
};

struct bad_word {
	uint64_t offset;
	uint64_t expected;
	uint64_t actual;
	uint64_t sm; /* UNKNOWN where the host found it */
};

/* ptx/sink.m4 has the same layout. */
struct sink {
	/* Interleaved, which spreads the busy signatures over more lines of L2 at no cost. */
	struct {
		uint64_t signature; /* of the blocks whose number leaves this remainder */
		uint64_t faults;    /* of the multiprocessor of this number */
	} rows[SM_SLOTS];
	uint32_t claims;
	uint32_t padding[7];
	uint32_t sm_visits[SM_SLOTS];
	uint64_t bits[BIT_ROWS][WORD_BITS];
	struct bad_word records[RECORD_SLOTS];
};
static_assert(sizeof(struct sink) == 11296, "SINK_BYTES");

struct outcome {
	double seconds; /* or NAN */
	bool proven;	/* every launch did all its work. If not, the counts below are empty */
	bool misread;	/* the sink read differently from one time to the next */
	uint64_t sms_visited;
	uint64_t bad_words;
	uint64_t by_bit[WORD_BITS];
	uint64_t by_sm[SM_SLOTS];
	uint64_t found_count;
	struct bad_word found[RECORD_SLOTS]; /* by offset */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a new name */
#define EACH_BAD_WORD(word, outcome) \
	for (const struct bad_word *word = (outcome).found; \
	     word < (outcome).found + (outcome).found_count; word++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fills in all but the time and `misread`. The sink lies in memory that may itself be bad. */
void sink_interpret(const struct sink *sink, const struct proof *expected, struct outcome *outcome);

void outcome_add(struct outcome *outcome, struct bad_word wrong);

/* Removes a planted fault. False if it was not found. */
bool outcome_remove(struct outcome *outcome, uint64_t offset, uint64_t flipped);

/* All the bits that were wrong in any word, and how many multiprocessors read a wrong one. */
uint64_t outcome_bits(const struct outcome *outcome);
uint64_t outcome_sms(const struct outcome *outcome);

/* Each bit as most of these reads gave it. The reads lie `stride` words apart. */
uint64_t majority_of(const uint64_t *words, uint64_t count, uint64_t stride);

#endif
