/* One thread's bulk copy. Each function that returns false has stopped the run. */
#ifndef INTERPRETER_INSTRUCTIONS_BULK_H
#define INTERPRETER_INSTRUCTIONS_BULK_H

#include "interpreter/execute/access.h"

enum { BULK_UNIT = 16 };

struct bulk_copy {
	struct ptx_warp *warp;
	const struct ptx_instruction *in;
	uint32_t lane;
	uint64_t target, source; /* one of them may be a tensor map's address */
	uint64_t barrier;
	uint64_t bytes; /* a tensor's copy finds it out */
	uint64_t ranks; /* of a multicast */
	int64_t corner[MAX_TENSOR_RANK];
	struct ptx_type type; /* of the elements, if that matters */
	struct access_request request;
	struct ptx_row part[MAX_OUTPUTS]; /* the elements that are on their way */
};

/* These take a power of two of bytes, up to a unit. `space` is 0 for a generic address. */
bool bulk_load(struct bulk_copy *copy, enum ptx_purpose purpose, modifier_set space,
	       uint64_t address, uint32_t bytes);
/* Stores or reduces the part, in each block of a multicast. */
bool bulk_store(struct bulk_copy *copy, enum ptx_purpose purpose, uint64_t address, uint32_t bytes);
bool bulk_refuse(const struct bulk_copy *copy, enum ptx_stop_kind kind, const char *why);

/* tensor.c */
bool tensor_copy(struct bulk_copy *copy);

static inline bool goes_to_global(const struct ptx_instruction *in)
{
	return in->modifiers & MOD(BULK_GROUP);
}

#endif
