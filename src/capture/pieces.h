/* The pieces of a data file, found by their hashes. */
#ifndef CAPTURE_PIECES_H
#define CAPTURE_PIECES_H

#include "capture/launch.h"

/* A zeroed one is empty. */
struct piece_set {
	LIST_OF(struct stored_piece) pieces;
	uint64_t *slots; /* each 0, or one more than a place in the list */
	uint64_t slot_count;
};

const struct stored_piece *piece_set_find(const struct piece_set *set, struct digest digest);
void piece_set_add(struct piece_set *set, const struct stored_piece *piece);

/* Forgets the latest pieces: those from this offset on. */
void piece_set_cut(struct piece_set *set, uint64_t offset);

void piece_set_free(struct piece_set *set);

#endif
