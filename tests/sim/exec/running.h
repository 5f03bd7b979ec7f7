/* The simulator's state for a running block. It observes the interpreter, and is its memory. */
#ifndef SIM_RUNNING_H
#define SIM_RUNNING_H

#include "async.h"
#include "clock.h"
#include "defect.h"
#include "interpreter/run.h"
#include "l1.h"

struct register_use {
	uint64_t group;		/* the last group of wgmma that used it, counted from 1 */
	uint64_t fences_before; /* its last use by any other instruction */
};

/* The warp's wgmma that may still be running. */
struct async {
	struct register_use *uses; /* NULL unless the kernel has a wgmma */
	uint64_t fences, committed, completed;
};

struct warp_state {
	uint32_t *written; /* for each register, the lanes in which it has a value */
	const struct ptx_instruction *barrier; /* where it waits for the whole block */
	struct spent spent;		       /* since the last barrier */
	struct async async;
	struct bulk_groups groups[LANES];
};

/* Where the highest lane of the current instruction went, which decides how long its warp waits. */
struct last_access {
	uint32_t lanes;	       /* 0 if there has been none */
	struct region *region; /* NULL on the multiprocessor itself */
	uint64_t fills;	       /* the L2's count from before the instruction */
	bool in_l1;
};

struct running {
	const struct launch *launch;
	const struct traits *traits;
	struct memory *memory;
	struct ptx_observer observer;
	struct ptx_launch plan;
	struct ptx_block block;
	struct warp_state warps[PTX_MAX_WARPS];
	struct region *recent; /* the region of the last global access */
	bool all_in_recent;    /* all lanes of that access were */
	struct last_access last;
	uint32_t sm;
	uint64_t load_flips; /* of a bad SM */
	struct shared_marks marks;
	bool has_started;
	struct clock clock;
	cuda_status status; /* of a rule that was broken */
	bool defective;
	struct defects defects;
	struct l1 l1;
};

/* observer.c */
struct ptx_observer observer_of(struct running *running);

/* rules.c. Those that return false have failed the launch. */
void fail_launch(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		 cuda_status status, const char *format, ...) PRINTS(5, 6);
bool has_rules(const struct ptx_instruction *in);
void check_rules(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		 uint32_t lanes);
bool check_written(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		   uint32_t operand, uint32_t lanes);
void check_fragment(struct running *running, struct ptx_warp *warp,
		    const struct ptx_instruction *in, const struct ptx_fragment *fragment);
void check_shuffle(void *state, struct ptx_warp *warp, const struct ptx_meeting *meeting);
/* Once each warp has left or is at a barrier. */
void check_barrier(struct running *running);

/* wgmma.c: for every instruction of a kernel that has a wgmma, and for those of a warpgroup. */
void wgmma_note_registers(struct running *running, struct ptx_warp *warp,
			  const struct ptx_instruction *in);
void wgmma_check(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in);

/* transfer.c */
struct ptx_memory memory_of(struct running *running);
void note_access(void *state, struct ptx_warp *warp, const struct ptx_access *access);
void wait_for_data(struct running *running, struct spent *spent, const struct ptx_instruction *in);
/* The region that has these bytes, if the GPU can reach it; else NULL. */
struct region *region_at(struct running *running, uint64_t address, uint64_t bytes);

static inline uint64_t global_read(struct running *running, struct region *region, uint64_t address,
				   uint32_t bytes)
{
	const uint64_t value = memory_load(running->memory, region, address, bytes);

	if (!running->load_flips)
		return value;
	return value ^ (running->load_flips >> address % 8 * 8 & low_bits(UINT64_C(8) * bytes));
}

/* The state of any block of the running cluster. */
static inline struct running *running_of(const struct ptx_block *block)
{
	return block->states[0];
}

#endif
