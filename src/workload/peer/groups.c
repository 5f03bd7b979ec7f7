/* Which GPUs send to one another at once, where the driver allows too few peers for all. */
#include <stdlib.h>

#include "base/alloc.h"
#include "workload/peer/mesh.h"

struct pair_bytes {
	const struct mesh *mesh;
	uint64_t *bytes; /* by the two ends' places in the mesh */
};

static uint64_t *bytes_between(const struct pair_bytes *sent, const struct endpoint *one,
			       const struct endpoint *other)
{
	const struct endpoint *first = sent->mesh->ends.items;

	return &sent->bytes[(uint64_t)(one - first) * sent->mesh->ends.count +
			    (uint64_t)(other - first)];
}

static void count_traffic(const struct pair_bytes *sent, const endpoint_list *ends)
{
	LIST_EACH(struct endpoint *const, from, *ends) {
		LIST_EACH(struct endpoint *const, to, *ends) {
			const struct peer_link *link =
				link_find(&sent->mesh->links, (*from)->record.index,
					  (*to)->record.index, METHOD_ALL_TO_ALL);

			*bytes_between(sent, *from, *to) = link ? link->bytes_verified : 0;
		}
	}
}

/* What the pairs within the groups have sent so far. */
static uint64_t bytes_within_groups(const struct pair_bytes *sent, const endpoint_list *ends)
{
	const uint64_t size = sent->mesh->group_size;
	uint64_t bytes = 0;

	for (uint64_t i = 0; i < ends->count; i++)
		for (uint64_t j = i - i % size; j < i; j++)
			bytes += *bytes_between(sent, ends->items[i], ends->items[j]) +
				 *bytes_between(sent, ends->items[j], ends->items[i]);
	return bytes;
}

static void swap(struct endpoint **one, struct endpoint **other)
{
	struct endpoint *kept = *one;

	*one = *other;
	*other = kept;
}

/* Swaps two GPUs for as long as that brings together pairs that have sent less. */
void order_for_groups(const struct mesh *mesh, const endpoint_list *ends)
{
	const struct pair_bytes sent = {
		mesh, allocate(mesh->ends.count * mesh->ends.count, sizeof(uint64_t))};

	count_traffic(&sent, ends);

	uint64_t least = bytes_within_groups(&sent, ends);

	for (uint64_t before = UNKNOWN; least < before;) {
		before = least;
		LIST_EACH(struct endpoint *, one, *ends) {
			for (struct endpoint **other = ends->items; other < one; other++) {
				swap(one, other);

				const uint64_t bytes = bytes_within_groups(&sent, ends);

				if (bytes < least)
					least = bytes;
				else
					swap(one, other);
			}
		}
	}
	free(sent.bytes);
}
