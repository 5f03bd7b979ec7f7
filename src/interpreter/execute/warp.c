/* Stepping a warp: guards, and which of its divergent paths runs next. */
#include "interpreter/execute/warp.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Lanes in a loop let others run after so many looks at memory, or so many instructions. */
enum { POLLS_PER_TURN = 16, INSTRUCTIONS_PER_TURN = 1 << 18 };

void ptx_stop_at(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lane,
		 enum ptx_stop_kind kind, const char *format, ...)
{
	struct ptx_stop *stop = &warp->block->stop;
	va_list arguments;

	if (has_stopped(warp))
		return;
	*stop = (struct ptx_stop){.kind = kind, .in = in, .thread = warp->index * LANES + lane};
	memcpy(stop->block, warp->block->index, sizeof(stop->block));
	va_start(arguments, format);
	if (vsnprintf(stop->text, sizeof(stop->text), format, arguments) < 0)
		stop->text[0] = '\0';
	va_end(arguments);
}

void warp_write_masked(struct ptx_warp *warp, uint32_t target, uint64_t mask,
		       const uint64_t *restrict values, uint32_t lanes)
{
	uint64_t *restrict row = warp->registers[target].lane;

	if (lanes == ALL_LANES) {
		UNROLLED
		for (size_t lane = 0; lane < LANES; lane++)
			row[lane] = values[lane] & mask;
	} else {
		EACH_LANE(lane, lanes)
		{
			row[lane] = values[lane] & mask;
		}
	}
}

void warp_write_same(struct ptx_warp *warp, const struct ptx_instruction *in, uint64_t value,
		     uint32_t lanes)
{
	uint64_t values[LANES];

	UNROLLED
	for (size_t lane = 0; lane < LANES; lane++)
		values[lane] = value;
	warp_write(warp, in, 0, values, lanes);
}

uint32_t true_lanes(const uint64_t *row)
{
	uint64_t any = 0, all = 1;
	uint32_t lanes = 0;

	/* Most predicates are the same in all lanes, and this test for it vectorises. */
	UNROLLED
	for (size_t lane = 0; lane < LANES; lane++) {
		any |= row[lane];
		all &= row[lane];
	}
	if (any == all)
		return all ? ALL_LANES : 0;
	for (size_t lane = 0; lane < LANES; lane++)
		lanes |= (uint32_t)(row[lane] & 1) << lane;
	return lanes;
}

static void add_path(struct ptx_warp *warp, struct ptx_path path)
{
	uint32_t at = warp->path_count;

	while (at > 0 && warp->paths[at - 1].rank < path.rank)
		at--;
	if (at > 0 && warp->paths[at - 1].rank == path.rank) {
		warp->paths[at - 1].lanes |= path.lanes;
		return;
	}
	for (uint32_t i = warp->path_count++; i > at; i--)
		warp->paths[i] = warp->paths[i - 1];
	warp->paths[at] = path;
}

static struct ptx_path path_to(const struct ptx_warp *warp, const struct ptx_instruction *from,
			       uint32_t to, uint32_t lanes)
{
	const struct ptx_instruction *next = &warp->block->launch->kernel->code.items[to];

	return (struct ptx_path){lanes, to,
				 next->rank > from->rank ? next->rank : next->repeat_rank};
}

void warp_branch(struct ptx_warp *warp, const struct ptx_instruction *from, uint32_t to,
		 uint32_t lanes)
{
	add_path(warp, path_to(warp, from, to, lanes));
}

static void begin_turn(struct ptx_warp *warp)
{
	warp->yield_at = warp->block->instructions + INSTRUCTIONS_PER_TURN;
}

static void keep_to_budget(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lane)
{
	if (warp->block->instructions > warp->block->instruction_limit)
		ptx_stop_at(warp, in, lane, PTX_OUT_OF_INSTRUCTIONS,
			    "the budget of instructions is spent");
}

void warp_jump(struct ptx_warp *warp, const struct ptx_instruction *from, uint32_t to,
	       uint32_t lanes)
{
	struct ptx_block *block = warp->block;
	const bool spins = warp->polls >= POLLS_PER_TURN;

	warp->onward &= ~lanes;
	keep_to_budget(warp, from, first_lane(lanes));
	if (to > from->number || block->launch->never_yields ||
	    (!spins && block->instructions < warp->yield_at)) {
		warp_branch(warp, from, to, lanes);
		return;
	}
	warp->yielded[warp->yielded_count++] = path_to(warp, from, to, lanes);
	block->spins += spins;
	warp->polls = 0;
	begin_turn(warp);
}

void warp_give_way(struct ptx_warp *warp)
{
	if (warp->block->launch->never_yields) {
		warp->ends_turn = true;
		warp->block->spins++;
	} else {
		warp->polls = POLLS_PER_TURN;
	}
}

void warp_exit(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	(void)in;
	warp->onward &= ~lanes;
	warp->alive &= ~lanes;
	if (warp->arrival_count)
		meetings_settle(warp);
	if (warp->alive)
		return;
	warp->block->live_warps &= ~(UINT32_C(1) << warp->index);
	barriers_settle(warp->block);
}

/* The q of a setp's p|q. */
static void compute_opposite(struct ptx_warp *warp, struct ptx_instruction in,
			     const uint64_t *const sources[], uint32_t lanes)
{
	uint64_t result[LANES];

	in.variant = ~in.variant;
	in.form->compute(result, sources, &in);
	warp_write(warp, &in, 1, result, lanes);
}

static inline void compute(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	/* Unused inputs are register 0, which always exists. */
	const uint64_t *const sources[] = {
		warp_read(warp, in->inputs[0]), warp_read(warp, in->inputs[1]),
		warp_read(warp, in->inputs[2]), warp_read(warp, in->inputs[3])};
	uint64_t result[LANES];

	in->form->compute(result, sources, in);
	if (in->output_count > 1)
		compute_opposite(warp, *in, sources, lanes);
	warp_write(warp, in, 0, result, lanes);
}

int host_rounding(modifier_set modifiers)
{
	return modifiers & MOD(RZ)   ? FE_TOWARDZERO
	       : modifiers & MOD(RM) ? FE_DOWNWARD
	       : modifiers & MOD(RP) ? FE_UPWARD
				     : FE_TONEAREST;
}

/* The arithmetic is reached through pointers, so the compiler cannot move it past this. */
static void set_host_rounding(struct ptx_warp *warp, const struct ptx_instruction *in,
			      modifier_set modifiers)
{
	if (fesetround(host_rounding(modifiers)) != 0)
		ptx_stop_at(warp, in, 0, PTX_LACKING, "the CPU cannot round in this direction");
}

static inline void perform(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	if (in->modifiers & DIRECTED)
		set_host_rounding(warp, in, in->modifiers);
	if (in->form->compute)
		compute(warp, in, lanes);
	else
		in->form->execute(warp, in, lanes);
	if (in->modifiers & DIRECTED)
		set_host_rounding(warp, in, 0);
}

void warp_perform(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	perform(warp, in, lanes);
}

/*
 * A card's four warps make a wgmma together, so one thread may free its matrices for all of them,
 * as in CUTLASS. Here a wait_group therefore also waits for the other three.
 */
static bool warpgroup_lags(const struct ptx_warp *warp, const struct ptx_instruction *in)
{
	const struct ptx_block *block = warp->block;

	if (!(in->modifiers & MOD(WAIT)) || !block->launch->kernel->waits_for_mbarrier)
		return false;
	EACH_LANE(index, warpgroup_of(warp) & block->live_warps)
	{
		if (block->warps[index].wgmma_groups + *warp_read(warp, in->inputs[0]) <
		    warp->wgmma_groups)
			return true;
	}
	return false;
}

static void come_back_later(struct ptx_warp *warp, const struct ptx_instruction *in)
{
	add_path(warp, (struct ptx_path){warp->onward, in->number, in->rank});
	warp->onward = 0;
	warp->ends_turn = true;
	warp->block->spins++;
	keep_to_budget(warp, in, 0);
}

static inline void step(struct ptx_warp *warp, struct ptx_block *block,
			const struct ptx_instruction *in)
{
	uint32_t lanes = warp->active = warp->onward;

	if (in->guard != NO_GUARD)
		lanes &= true_lanes(warp->registers[in->guard].lane) ^
			 (in->guard_negated ? ALL_LANES : 0);
	block->instructions++;
	if (in->form->effect == EFFECT_ALIGNED && lanes && warpgroup_lags(warp, in)) {
		come_back_later(warp, in);
		return;
	}
	NOTIFY(block, before, warp, in, lanes);
	if (!lanes || block->stop.kind)
		return;
	if (in->form->effect >= EFFECT_BARRIER) {
		meeting_join(warp, in, lanes);
		return;
	}
	perform(warp, in, lanes);
	if (!block->stop.kind)
		NOTIFY(block, after, warp, in, lanes);
}

void ptx_warp_run(struct ptx_warp *warp)
{
	struct ptx_block *block = warp->block;
	const struct ptx_instruction *code = block->launch->kernel->code.items;

	while (warp->yielded_count)
		add_path(warp, warp->yielded[--warp->yielded_count]);
	warp->ends_turn = false;
	begin_turn(warp);
	while (warp->path_count && !warp->ends_turn && !block->stop.kind) {
		const struct ptx_path path = warp->paths[--warp->path_count];
		const struct ptx_instruction *in = &code[path.next];

		/* While there is one path, nothing needs to be scheduled. */
		for (warp->onward = path.lanes;; in++) {
			step(warp, block, in);
			if (!warp->onward || warp->path_count || block->stop.kind)
				break;
		}
		if (warp->onward && !block->stop.kind)
			warp_branch(warp, in, in->number + 1, warp->onward);
	}
}
