#include "reference/moves.h"

uint32_t table_word(uint32_t seed, uint32_t index)
{
	const uint32_t mixed = index * 0x9e3779b1U + (seed | 1);
	const uint64_t product = (uint64_t)(mixed ^ mixed >> 15) * 0x85ebca6bU;
	const uint32_t word = (uint32_t)(product ^ product >> 32);

	return seed & 1 ? ~word : word;
}

uint64_t moved_words(const struct path_move *moves)
{
	uint64_t words = 0;

	for (const struct path_move *move = moves; move->instruction; move++)
		words += move->words;
	return words * COMPUTE_THREADS;
}

static void run_thread(const struct path_move *moves, struct thread_state state)
{
	for (uint32_t i = 0; i < state.block->work.iterations; i++) {
		state.step = 0;
		for (const struct path_move *move = moves; move->instruction; move++) {
			thread_step(&state, &(struct thread_op){move->instruction, 32});
			state.block->hashes[state.thread] += move->words;
		}
	}
}

/* All threads have the same hash, which keeps even a long launch cheap for the CPU. */
void moves_compute(const struct path_move *moves, enum sm_unit unit, struct block_state *block)
{
	for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++)
		if (thread == 0 || block->trace)
			run_thread(moves, (struct thread_state){block, thread, .unit = unit});
		else
			block->hashes[thread] = block->hashes[0];
	block->operations = moved_words(moves) * block->work.iterations;
}
