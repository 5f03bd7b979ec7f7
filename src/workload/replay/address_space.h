/* GPU memory at the addresses that a captured program had, so that its pointers stay valid. */
#ifndef WORKLOAD_REPLAY_ADDRESS_SPACE_H
#define WORKLOAD_REPLAY_ADDRESS_SPACE_H

#include "capture/capture.h"
#include "gpu/gpu.h"

struct address_range {
	uint64_t start, end;
	bool is_reserved; /* the driver gave us these addresses */
	bool is_mapped;	  /* of a mapping. It stays so until the memory is needed elsewhere. */
	uint64_t users;	  /* of a mapping */
};
typedef LIST_OF(struct address_range) address_range_list;

/* All of it goes with the context. Errors go to gpu->error. */
struct address_space {
	struct gpu *gpu;
	address_range_list reservations;
	address_range_list mappings; /* the allocations of all launches, joined where they touch */
};

/* Call this before the context allocates or loads anything. It takes no memory yet. */
bool address_space_open(struct address_space *space, struct gpu *gpu,
			const struct capture *capture);
void address_space_free(struct address_space *space);

/* NULL if no range holds the address. */
struct address_range *address_range_at(const address_range_list *ranges, uint64_t address);

/* Gives a reserved mapping memory, unless it has some. Too little memory leaves it unmapped. */
bool address_space_map(struct address_space *space, struct address_range *mapping);

/* Gives a mapping other memory cells, and loses its contents. That too may lack the memory. */
bool address_space_move(struct address_space *space, struct address_range *mapping, bool *moved);

#endif
