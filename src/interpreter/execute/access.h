/* How instructions reach memory. Each function that returns false has stopped the run. */
#ifndef INTERPRETER_EXECUTE_ACCESS_H
#define INTERPRETER_EXECUTE_ACCESS_H

#include <string.h>

#include "interpreter/execute/warp.h"

/* Above these bits, a shared address holds 0 for the own block, or another block's rank plus 1. */
enum { SHARED_OFFSET_BITS = 24 };

/* An access before its addresses are sorted into their spaces and checked. */
struct access_request {
	struct ptx_access access;
	modifier_set space; /* 0 for generic addresses */
	bool same_address;  /* in all lanes */
	bool reaches_cluster;
	uint64_t addresses[LANES];
};

/* For elements of the instruction's type at its first address. The caller may change it. */
void request_open(struct access_request *request, const struct ptx_warp *warp,
		  const struct ptx_instruction *in, uint32_t lanes);
/* Those of the instruction's second address. */
void request_second(struct access_request *request, const struct ptx_warp *warp);

bool request_load(struct ptx_warp *warp, struct access_request *request, struct ptx_row values[]);
bool request_store(struct ptx_warp *warp, struct access_request *request);

/* Gives what one lane makes of an element. */
typedef uint64_t element_update(const struct ptx_warp *warp, const struct ptx_access *access,
				uint32_t element, uint64_t old);
/* Lane after lane. */
bool request_update(struct ptx_warp *warp, struct access_request *request, element_update *update,
		    struct ptx_row old[]);

/* A shared address of this block that leads to the same place in the block of that rank. */
uint64_t address_in_rank(const struct ptx_block *block, uint64_t address, uint64_t rank);
/* The rank that a shared address leads to. It need not exist. */
uint64_t rank_of_address(const struct ptx_block *block, uint64_t address);

/* space.c. `space` is one modifier. */
uint64_t address_to_generic(const struct ptx_launch *launch, modifier_set space, uint64_t address);
uint64_t address_from_generic(const struct ptx_launch *launch, modifier_set space,
			      uint64_t address);
/* Constant memory counts as global here. */
modifier_set generic_space(const struct ptx_launch *launch, uint64_t address);
/* The .const variable that holds a generic address, or NULL. */
const struct ptx_variable *constant_at(const struct ptx_launch *launch, uint64_t address);

/* A swizzle of that width mixes the address bits from 7 up into those from 4 up. 16 is none. */
static inline uint64_t swizzled(uint64_t width, uint64_t address)
{
	return address ^ (address >> 3 & (width - 16));
}

/* A copy of a size that is known when compiling is no call. */
static inline uint64_t element_read(const uint8_t *from, uint32_t bytes)
{
	uint64_t value = 0;

	if (bytes == 4)
		memcpy(&value, from, 4);
	else if (bytes == 8)
		memcpy(&value, from, 8);
	else
		value = bytes == 1 ? *from : from[0] | (uint64_t)from[1] << 8;
	return value;
}

static inline void element_write(uint8_t *to, uint32_t bytes, uint64_t value)
{
	if (bytes == 4)
		memcpy(to, &value, 4);
	else if (bytes == 8)
		memcpy(to, &value, 8);
	else if (bytes == 2)
		memcpy(to, &value, 2);
	else
		*to = (uint8_t)value;
}

#endif
