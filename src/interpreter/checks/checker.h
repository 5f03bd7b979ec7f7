/* What the observers share during one check. */
#ifndef INTERPRETER_CHECKS_CHECKER_H
#define INTERPRETER_CHECKS_CHECKER_H

#include <stdlib.h>

#include "interpreter/checks/checks.h"
#include "interpreter/checks/facts.h"
#include "interpreter/checks/sparse.h"
#include "interpreter/execute/access.h"
#include "interpreter/execute/shape.h"

/* In bytes. */
enum { WORD = 4 };

typedef LIST_OF(uint64_t) block_list;

/* What is known of a buffer that is written at unspecified addresses. See scatter.c. */
struct scattered_buffer {
	bool is_scattered;
	bool has_open_words;	 /* the buffer may get a word that is not listed */
	LIST_OF(uint32_t) words; /* that those stores write or overwrite */
};

struct padded_buffer {
	uint64_t first, end;	 /* all its padding lies between these addresses; or zeros */
	LIST_OF(uint64_t) noted; /* the addresses of the first bytes that have any */
	uint64_t period;	 /* after which it repeats, or 0 */
	uint8_t *pattern;	 /* its bits at each address, modulo the period */
};

/* The shadow of global memory, which outlasts the run. */
struct ptx_outputs {
	struct ptx_launch launch;
	block_list started; /* the numbers of the blocks */
	struct ptx_buffers buffers;
	struct sparse_array cells;
	struct scattered_buffer *scatters; /* for each buffer */
	struct padded_buffer *paddings;	   /* the same */
	bool atomics_unspecified, all_unspecified;
	bool writes_may_differ; /* a GPU may write bytes that the CPU did not */
	uint64_t bytes_in_use;	/* by all shadows */
};

/* The lanes of the current load that leave their array, and how many bytes they read within it. */
struct stray_lanes {
	uint32_t lanes;
	uint8_t inside[LANES];
};

struct checker {
	struct ptx_memory memory; /* the plain buffers */
	struct stray_lanes stray;
	uint32_t open_addresses;  /* the lanes whose current access has an unspecified address */
	uint32_t stored_pointers; /* the elements of the current store that point into a variable */
	uint32_t unordered_lanes; /* of the current access: they meet a volatile load in no fixed
				     order */
	const struct ptx_launch *launch;
	struct code_facts facts;
	struct ptx_finding finding;
	struct ptx_outputs *outputs;
	struct sparse_array sums, accesses; /* of global memory: see shadow_memory.c and races.c */
	uint32_t time;			    /* counts accesses; see races/order.h */
};

/* One thread at one instruction. */
struct event {
	const struct ptx_instruction *in;
	uint64_t block;
	uint32_t thread;
};

static inline struct event event_at(const struct ptx_warp *warp, const struct ptx_instruction *in,
				    uint32_t lane)
{
	return (struct event){in, warp->block->number, warp->index * LANES + lane};
}

static inline const struct instruction_facts *facts_at(const struct checker *checker,
						       const struct ptx_instruction *in)
{
	return &checker->facts.of[in->number];
}

static inline uint64_t buffer_bits(const struct ptx_buffer *buffer, uint64_t address,
				   uint32_t bytes)
{
	uint64_t bits = 0;

	memcpy(&bits, buffer->data + (address - buffer->address), bytes);
	return bits;
}

/* Whether the access may leave its array without a finding, if its value is then not used. */
static inline bool may_stray(const struct ptx_access *access)
{
	return access->kind == PTX_LOAD && access->operands && access->space != PTX_CONST;
}

/* What the observer that keeps `state` for one block keeps for another of its cluster. */
static inline void *state_in(const struct ptx_block *other, const struct ptx_block *own,
			     const void *state)
{
	size_t observer = 0;

	while (own->states[observer] != state)
		observer++;
	return other->states[observer];
}

/* The end_block of an observer whose state is one allocation. */
static inline void free_block_state(void *state, struct ptx_block *block)
{
	(void)block;
	free(state);
}

/* finding.c. The first finding stays, unless a later one explains it. `other` may be zeros. */
void report_defect(struct checker *checker, enum ptx_defect defect, struct event at,
		   struct event other, const char *text);
/* Does nothing unless the stop was the kernel's fault. */
void report_stop(struct checker *checker, const struct ptx_stop *stop);

struct ptx_site site_of(const struct ptx_launch *launch, struct event event);

/* sample.c: a list of blocks, each at most once. The caller frees the lists that are returned. */
struct block_choice {
	block_list blocks;
	struct sparse_array taken; /* a bit for each block */
	uint64_t in_grid, most, bytes_in_use;
};
void block_choice_start(struct block_choice *choice, uint64_t in_grid, uint64_t most);
/* Ignores a number that is not in the grid. */
void choose_block(struct block_choice *choice, uint64_t number);
block_list block_choice_end(struct block_choice *choice);
/* The blocks to run, in order. */
block_list sample_blocks(const struct ptx_check_request *request, uint64_t in_grid);

struct ptx_memory overrun_memory(struct checker *checker);

struct ptx_observer barrier_observer(struct checker *checker);
struct ptx_observer bounds_observer(struct checker *checker);
struct ptx_observer race_observer(struct checker *checker);
struct ptx_observer value_observer(struct checker *checker);

#endif
