/* Accesses to memory, and the global memory that a caller lends to a run. */
#ifndef INTERPRETER_MEMORY_H
#define INTERPRETER_MEMORY_H

#include "interpreter/module.h"

/* A register or constant across a warp. Values are kept zero-extended. */
struct ptx_row {
	uint64_t lane[LANES];
};

enum ptx_access_kind { PTX_LOAD, PTX_STORE, PTX_UPDATE };

/* What an access is for. A bulk copy makes all kinds, in parts of 16 bytes or less. */
enum ptx_purpose {
	FOR_DATA, /* what a bulk copy stores, it has loaded just before */
	FOR_ZEROS,
	FOR_NANS, /* these two fill the part of a box that lies outside its tensor */
	FOR_TENSOR_MAP,
	FOR_BYTE_COUNT, /* in the copy's mbarrier */
};

struct ptx_block;

/*
 * What some lanes of one instruction do in one state space: each touches `count` elements in a row.
 * An update is atomic, and has one lane.
 */
struct ptx_access {
	const struct ptx_instruction *in;
	enum ptx_access_kind kind;
	enum ptx_space space; /* of a generic address: the one that it points into */
	uint32_t lanes;
	uint32_t element_bytes, count; /* 1, 2, 4 or 8 bytes */
	/* By lane. For global and constant memory they are generic; else offsets in their space. */
	const uint64_t *addresses;
	/* For each element, its register or constant. NULL for matrices, copies and mbarriers. */
	const uint32_t *operands;
	const uint64_t *values[MAX_OUTPUTS]; /* only of a store: for each element, by lane */
	/* The warp's own, or the one of its cluster whose shared memory this is. */
	struct ptx_block *block;

	/* The rest is only for instructions that are is_bulk(). */
	enum ptx_purpose purpose;
	uint32_t barrier;	     /* where the mbarrier lies in `block`, if there is one */
	struct ptx_type type;	     /* of the elements of a reduction */
	const struct ptx_row *terms; /* what it combines them with */
};

/* How many each lane touches. */
static inline uint64_t access_bytes(const struct ptx_access *access)
{
	return (uint64_t)access->element_bytes * access->count;
}

static inline uint64_t element_address(const struct ptx_access *access, uint32_t lane,
				       uint32_t element)
{
	return access->addresses[lane] + (uint64_t)element * access->element_bytes;
}

/* Whether the space lies in the memory that the caller lends. */
static inline bool is_lent(enum ptx_space space)
{
	return space == PTX_GLOBAL || space == PTX_CONST;
}

/* Global and constant memory. Addresses are aligned, and have passed `check` just before. */
struct ptx_memory {
	void *context;
	/* Returns the lanes that reach outside the memory; the first of them is enough. */
	uint32_t (*check)(void *context, const struct ptx_access *access);
	void (*load)(void *context, const struct ptx_access *access, struct ptx_row values[]);
	void (*store)(void *context, const struct ptx_access *access);
};

/* A texture object with four 32-bit integers to a texel. */
struct ptx_texture {
	uint64_t address;
	uint64_t width;		/* in texels; 0 once it is destroyed */
	uint64_t height, pitch; /* 0 if it has one dimension */
};

enum { PTX_PIECE_BYTES = 64 << 10 };

/* An allocation or a module's variable, with its contents on the host. */
struct ptx_buffer {
	uint64_t address, bytes;
	uint8_t *data;
	/* If not NULL: which pieces of the data are there. The others are fetched when first used.
	 */
	bool *has_piece;
};

/* In the order of their addresses, and apart from each other. */
struct ptx_buffers {
	const struct ptx_buffer *items;
	uint64_t count;
	void (*fetch)(void *context, const struct ptx_buffer *buffer, uint64_t piece);
	void *context;
};

struct ptx_memory ptx_memory_of(struct ptx_buffers *buffers);
/* Fetches what is missing of some bytes of a buffer. */
void ptx_buffer_need(const struct ptx_buffers *buffers, const struct ptx_buffer *buffer,
		     uint64_t offset, uint64_t bytes);
/* NULL if none holds that byte. */
const struct ptx_buffer *ptx_buffer_at(const struct ptx_buffers *buffers, uint64_t address);

/* clang-format off */
enum ptx_ordering {
	PTX_WEAK, PTX_VOLATILE, PTX_RELAXED, PTX_ACQUIRE, PTX_RELEASE, PTX_ACQ_REL, PTX_SEQUENTIAL
};
/* clang-format on */
enum ptx_scope { PTX_THREAD, PTX_CTA, PTX_CLUSTER, PTX_GPU, PTX_SYSTEM };

/* Of an access or a fence, with the manual's defaults filled in. */
enum ptx_ordering ptx_ordering_of(const struct ptx_instruction *in);
enum ptx_scope ptx_scope_of(const struct ptx_instruction *in);

#endif
