/*
 * The reference of every kernel in ptx/datapath. Those compute what each word must be, and hash
 * only the bits that were wrong, so the right answer follows from their moves alone.
 */
#ifndef REFERENCE_MOVES_H
#define REFERENCE_MOVES_H

#include "reference/block_state.h"

/* One MOVE of a kernel. */
struct path_move {
	const char *instruction; /* NULL ends a list */
	uint32_t words;		 /* that each thread checks; 0 if that is not fixed */
};

/* What the host puts in a kernel's table. The seed's lowest bit inverts every word. */
uint32_t table_word(uint32_t seed, uint32_t index);

/* The words that a block checks in one iteration. */
uint64_t moved_words(const struct path_move *moves);

/* Computes the block's hashes, and checks its trace if it has one. */
void moves_compute(const struct path_move *moves, enum sm_unit unit, struct block_state *block);

#endif
