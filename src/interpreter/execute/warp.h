/* What the files that define instructions need of the running warp. */
#ifndef INTERPRETER_EXECUTE_WARP_H
#define INTERPRETER_EXECUTE_WARP_H

#include "interpreter/numbers.h"
#include "interpreter/run.h"

/* Before a loop over all lanes: vectorised, it is so short that its own branch would dominate. */
#define UNROLLED _Pragma("GCC unroll 16")

/* Calls that hook of each observer that has it. */
#define NOTIFY(block, hook, ...) \
	for (uint32_t observer_ = 0; observer_ < (block)->launch->observer_count; observer_++) \
		if ((block)->launch->observers[observer_].hook) \
	(block)->launch->observers[observer_].hook((block)->states[observer_], __VA_ARGS__)

/* What lanes that have met pass to each other. */
struct lane_exchange {
	const struct ptx_instruction *in;
	uint32_t lanes;
	uint32_t members[LANES];
	const uint64_t *sources[4];
	uint64_t results[2][LANES];
	uint8_t read_from[LANES]; /* only a shuffle sets it */
};

/* warp.c */
void warp_branch(struct ptx_warp *warp, const struct ptx_instruction *from, uint32_t to,
		 uint32_t lanes);
/* The same for lanes that leave the current path. It is here that loops yield or are ended. */
void warp_jump(struct ptx_warp *warp, const struct ptx_instruction *from, uint32_t to,
	       uint32_t lanes);
/* For lanes that cannot go on until another thread acts. */
void warp_give_way(struct ptx_warp *warp);
void warp_exit(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes);
void warp_write_masked(struct ptx_warp *warp, uint32_t target, uint64_t mask,
		       const uint64_t *restrict values, uint32_t lanes);
void warp_write_same(struct ptx_warp *warp, const struct ptx_instruction *in, uint64_t value,
		     uint32_t lanes);
void warp_perform(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes);
uint32_t true_lanes(const uint64_t *row);
/* The mode for fesetround(). */
int host_rounding(modifier_set modifiers);

/* meeting.c */
void meeting_join(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes);
/* Lets all lanes go on that no longer wait for any other. */
void meetings_settle(struct ptx_warp *warp);
/* Sends lanes that have waited on to the next instruction. */
void meeting_leave(struct ptx_warp *warp, struct ptx_arrival arrival);

/* barrier.c: all living lanes of the warp are among its arrivals. */
void barrier_arrive(struct ptx_warp *warp);
/* Releases those that were waiting only for a warp that has now exited. */
void barriers_settle(struct ptx_block *block);
/* `barrier` is NULL for that of the cluster. */
void barrier_leave(struct ptx_warp *warp, const struct ptx_barrier *barrier);

/* cluster.c: the first two as barrier_arrive() and barriers_settle(). */
void cluster_barrier_reach(struct ptx_warp *warp);
void cluster_barrier_settle(struct ptx_block *block);
uint64_t cluster_of_block(const struct ptx_launch *launch, uint64_t number);

static inline void warp_write_to(struct ptx_warp *warp, const struct ptx_instruction *in,
				 uint32_t target, const uint64_t *restrict values, uint32_t lanes)
{
	warp_write_masked(warp, target, in->result_mask, values, lanes);
}

static inline void warp_write(struct ptx_warp *warp, const struct ptx_instruction *in,
			      uint32_t output, const uint64_t *restrict values, uint32_t lanes)
{
	warp_write_to(warp, in, in->outputs[output], values, lanes);
}

static inline uint32_t first_lane(uint32_t lanes)
{
	return (uint32_t)__builtin_ctz(lanes);
}

static inline bool has_stopped(const struct ptx_warp *warp)
{
	return warp->block->stop.kind != PTX_RAN;
}

/*
 * Defines the `compute` of a form from an expression in the sources a, b, c and d. It runs for all
 * lanes, so that it vectorises, and must therefore be defined for any values.
 */
#define LANEWISE(name, expression) \
	static void name(uint64_t *restrict result, const uint64_t *const sources[], \
			 const struct ptx_instruction *in) \
	{ \
		const struct ptx_type type = in->type; \
		UNROLLED \
		for (size_t lane = 0; lane < LANES; lane++) { \
			const uint64_t a = sources[0][lane], b = sources[1][lane]; \
			const uint64_t c = sources[2][lane], d = sources[3][lane]; \
			(void)a, (void)b, (void)c, (void)d, (void)type; \
			result[lane] = (expression); \
		} \
	}

/* A bit for each warp of its warpgroup that the block has. */
static inline uint32_t warpgroup_of(const struct ptx_warp *warp)
{
	const uint32_t first = warp->index - warp->index % WARPGROUP_WARPS;

	return (uint32_t)(low_bits(WARPGROUP_WARPS) << first & low_bits(warp->block->warp_count));
}

#endif
