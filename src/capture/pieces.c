#include "capture/pieces.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { FEWEST_SLOTS = 256 };

/* The digest's own slot, or the free one where it would go. */
static uint64_t *slot_of(const struct piece_set *set, struct digest digest)
{
	uint64_t at = digest.low % set->slot_count;

	while (set->slots[at] &&
	       !digest_equal(set->pieces.items[set->slots[at] - 1].digest, digest))
		at = (at + 1) % set->slot_count;
	return &set->slots[at];
}

static void rebuild(struct piece_set *set)
{
	free(set->slots);
	set->slot_count = larger(FEWEST_SLOTS, 4 * set->pieces.count);
	set->slots = allocate(set->slot_count, sizeof(*set->slots));
	for (uint64_t i = 0; i < set->pieces.count; i++)
		*slot_of(set, set->pieces.items[i].digest) = i + 1;
}

const struct stored_piece *piece_set_find(const struct piece_set *set, struct digest digest)
{
	const uint64_t place = set->slots ? *slot_of(set, digest) : 0;

	return place ? &set->pieces.items[place - 1] : NULL;
}

void piece_set_add(struct piece_set *set, const struct stored_piece *piece)
{
	*LIST_ADD(set->pieces) = *piece;
	if (2 * set->pieces.count > set->slot_count)
		rebuild(set);
	else
		*slot_of(set, piece->digest) = set->pieces.count;
}

void piece_set_cut(struct piece_set *set, uint64_t offset)
{
	while (set->pieces.count > 0 && set->pieces.items[set->pieces.count - 1].offset >= offset)
		set->pieces.count--;
	rebuild(set);
}

void piece_set_free(struct piece_set *set)
{
	free(set->pieces.items);
	free(set->slots);
	*set = (struct piece_set){0};
}
