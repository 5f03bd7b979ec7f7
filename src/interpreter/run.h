/* Running blocks of a kernel on the CPU. See doc/interpreter.md. */
#ifndef INTERPRETER_RUN_H
#define INTERPRETER_RUN_H

#include "interpreter/observer.h"
#include "interpreter/tensor_map.h"

#define ALL_LANES UINT32_MAX
#define EACH_LANE(lane, lanes) \
	for (uint32_t lane##_rest = (lanes), lane; \
	     lane##_rest && ((lane) = (uint32_t)__builtin_ctz(lane##_rest), 1); \
	     lane##_rest &= lane##_rest - 1)

enum { PTX_MAX_WARPS = 32, PTX_BARRIERS = 16, PTX_MAX_OBSERVERS = 8, PTX_MAX_CLUSTER = 16 };

struct ptx_launch {
	const struct ptx_module *module;
	const struct ptx_kernel *kernel;
	uint32_t grid[3], block[3];
	uint64_t dynamic_shared_bytes;
	const uint8_t *parameters;	    /* the kernel's parameter_bytes */
	const uint64_t *variable_addresses; /* in `memory`, for each variable of the module */
	struct ptx_memory memory;
	const struct ptx_observer *observers;
	uint32_t observer_count;

	/* These may be left 0. */
	uint64_t stack_bytes;	 /* of each thread, if the kernel has a stack; 32 KiB */
	uint64_t windows;	 /* where shared, local and .param memory lie, 4 GiB each */
	uint64_t grid_workspace; /* for the grid barrier of a cooperative launch: 8 zeroed bytes */
	const struct ptx_texture *textures; /* the first has the handle 1 */
	uint64_t texture_count;
	bool never_yields; /* lanes that spin keep all others waiting; at an mbarrier, their warp */
	uint32_t cluster[3]; /* the kernel's .reqnctapercluster, or else one block */
	struct ptx_tensor_maps tensor_maps;
};

enum ptx_stop_kind {
	PTX_RAN,

	/* The kernel is at fault. */
	PTX_OUT_OF_BOUNDS,
	PTX_MISALIGNED,
	PTX_WRONG_SPACE, /* such as an atomic on local memory */
	PTX_ILLEGAL,	 /* operands or lanes that the instruction does not allow */
	PTX_DEADLOCK,	 /* all threads wait at barriers or .sync instructions */
	PTX_TRAPPED,
	PTX_ASSERTION_FAILED,

	/* These say nothing about it. */
	PTX_LACKING,
	PTX_OUT_OF_INSTRUCTIONS,
	PTX_OUT_OF_MEMORY, /* the budget, or the stack */
	PTX_BAD_LAUNCH,
	PTX_OBSERVER_STOPPED,
};

struct ptx_stop {
	enum ptx_stop_kind kind;
	const struct ptx_instruction *in; /* NULL if it was at none */
	uint32_t block[3];
	uint32_t thread; /* in its block, with x counting fastest */
	/* Of a bad access. */
	enum ptx_space space;
	uint64_t address;
	char text[PTX_MESSAGE_SIZE];
};

/* Lanes that are at the same instruction. */
struct ptx_path {
	uint32_t lanes, next, rank;
};

struct ptx_warp {
	struct ptx_block *block;
	uint32_t index;
	uint32_t present, alive; /* the lanes that have a thread; those that have not exited */
	uint32_t active;	 /* those at the current instruction, whatever its guard says */
	struct ptx_row *registers;
	const struct ptx_row *constants;
	uint8_t *local; /* the block's local_bytes for each lane */

	/* The rest belongs to the scheduler. */
	uint32_t onward;	      /* the lanes that go on to the following instruction */
	struct ptx_path paths[LANES]; /* by falling rank: the last one runs */
	struct ptx_path yielded[LANES];
	struct ptx_arrival arrivals[LANES];
	uint32_t path_count, yielded_count, arrival_count;
	bool at_barrier, ends_turn;
	uint32_t polls; /* since it last changed memory that others can see */
	uint64_t yield_at;
	uint64_t cluster_arrivals, cluster_waits; /* how often it has come to barrier.cluster */
	uint64_t wgmma_groups;			  /* that it has committed */
};

struct ptx_barrier {
	uint32_t arrived, waiting; /* a bit for each warp */
	uint32_t warps;		   /* that it expects; 0 for all that have not exited */
	uint32_t arrivals, threads, votes;
};

struct ptx_block {
	const struct ptx_launch *launch;
	uint64_t number; /* in the grid, with x counting fastest */
	uint32_t index[3];
	struct ptx_block *cluster[PTX_MAX_CLUSTER]; /* by rank */
	uint32_t rank, cluster_size;
	uint8_t *shared;
	uint64_t shared_bytes, local_bytes;
	struct ptx_warp *warps;
	uint32_t warp_count;
	uint32_t live_warps; /* a bit for each that has not exited */
	struct ptx_stop stop;

	uint64_t instructions, instruction_limit;
	uint64_t changes, spins; /* how often warps wrote memory, and yielded while polling it */
	struct ptx_row *constants;
	struct ptx_barrier barriers[PTX_BARRIERS];
	void *states[PTX_MAX_OBSERVERS];
};

/* An instruction counts once for its warp, and one on matrices by their size. */
struct ptx_budget {
	uint64_t instructions, bytes;
};

struct ptx_result {
	struct ptx_stop stop;
	uint64_t finished_blocks, instructions;
	bool blocks_waited; /* one polled memory for so long that others were started beside it */
};

/*
 * Runs the blocks with these numbers, or the first `count` of the grid if there is no list. Each
 * runs to its end before the next starts, unless it waits for others. The rest of a block's cluster
 * runs with it, and only once.
 */
struct ptx_result ptx_run(const struct ptx_launch *launch, const uint64_t *blocks, uint64_t count,
			  struct ptx_budget budget);

/* Ends the run, unless it has ended. */
void ptx_stop_at(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lane,
		 enum ptx_stop_kind kind, const char *format, ...)
	__attribute__((format(printf, 5, 6)));

/* An operand's value in each lane. */
static inline const uint64_t *warp_read(const struct ptx_warp *warp, uint32_t operand)
{
	return operand & PTX_CONSTANT ? warp->constants[operand & ~PTX_CONSTANT].lane
				      : warp->registers[operand].lane;
}

/* The parity of the phase that the mbarrier at this offset in shared memory is in. */
uint32_t ptx_barrier_parity(const struct ptx_block *block, uint64_t offset);

/* The blocks of a cluster along one axis, and in all. */
uint32_t ptx_cluster_side(const struct ptx_launch *launch, size_t axis);
uint64_t ptx_cluster_size(const struct ptx_launch *launch);
/* The number of a block in the grid. Clusters and ranks too count with x fastest. */
uint64_t ptx_cluster_block(const struct ptx_launch *launch, uint64_t cluster, uint32_t rank);

/* For a caller that schedules warps itself. One block's room serves for many blocks in turn. */
uint64_t ptx_block_bytes(const struct ptx_launch *launch);
void ptx_block_open(struct ptx_block *block, const struct ptx_launch *launch);
/* Makes a cluster of open blocks. All of them must start before one runs, and end together. */
void ptx_cluster_join(struct ptx_block *const blocks[], uint32_t count);
void ptx_block_start(struct ptx_block *block, uint64_t number);
/* Runs until its lanes have exited, wait or have yielded, or it has come to a barrier. */
void ptx_warp_run(struct ptx_warp *warp);
/* Whether any warp can run now. */
bool ptx_block_can_run(const struct ptx_block *block);
/* After each warp has had a turn: whether any will go on. It stops the run at a deadlock. */
bool ptx_block_goes_on(struct ptx_block *block);
void ptx_block_end(struct ptx_block *block);
void ptx_block_close(struct ptx_block *block);

#endif
