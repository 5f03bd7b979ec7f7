/* What the simulator does around each instruction: it keeps time, checks, and spoils results. */
#include "running.h"

#define INSTRUCTION_CYCLES 2.0

static inline bool is_unwritten(const struct warp_state *own, uint32_t operand, uint32_t lanes)
{
	return !(operand & PTX_CONSTANT) && lanes & ~own->written[operand];
}

static __attribute__((noinline)) void check_fully(struct running *running, struct ptx_warp *warp,
						  const struct ptx_instruction *in, uint32_t lanes)
{
	if (!check_written(running, warp, in, in->guard, warp->active) || !lanes)
		return;
	for (uint32_t i = in->first_own_input; i < in->input_count; i++)
		if (!check_written(running, warp, in, in->inputs[i], lanes))
			return;
	check_rules(running, warp, in, lanes);
}

/* NO_GUARD passes for a constant. */
static void before(void *state, struct ptx_warp *warp, const struct ptx_instruction *in,
		   uint32_t lanes)
{
	struct running *running = state;
	struct warp_state *own = &running->warps[warp->index];
	const struct traits *traits = &running->traits[in->number];
	const bool is_fp64 = (in->matrix ? in->matrix->a.type : in->type).id == F64;
	const double slowdown = is_fp64 ? (double)running->memory->gpu->fp64_slowdown : 1;
	bool suspect = traits->has_rules || is_unwritten(own, in->guard, warp->active);

	own->spent.latency_ns += INSTRUCTION_CYCLES * running->clock.cycle_ns;
	if (lanes)
		own->spent.unit_ns += traits->unit_ns * slowdown;
	if (running->defective && lanes)
		defects_aim(&running->defects, warp, in, traits->units);
	for (uint32_t i = 0; !suspect && i < in->input_count; i++)
		suspect = is_unwritten(own, in->inputs[i], lanes);
	if (suspect)
		check_fully(running, warp, in, lanes);
}

static double now_ns(const struct running *running, const struct ptx_warp *warp)
{
	return running->launch->start_ns +
	       clock_read(&running->clock, running->warps[warp->index].spent) /
		       running->memory->gpu->speed;
}

static void answer_special(const struct running *running, struct ptx_warp *warp,
			   const struct ptx_instruction *in, uint32_t lanes)
{
	uint64_t value;

	if (in->variant == SPECIAL_SM)
		value = running->sm;
	else if (in->variant == SPECIAL_SM_COUNT)
		value = running->launch->sms;
	else if (in->variant == SPECIAL_TIMER)
		value = (uint64_t)now_ns(running, warp);
	else if (in->variant == SPECIAL_CLOCK)
		value = (uint64_t)(now_ns(running, warp) * (double)running->memory->gpu->core_mhz /
				   1000);
	else
		return;
	EACH_LANE(lane, lanes)
	{
		warp->registers[in->outputs[0]].lane[lane] = value >> in->offset & in->result_mask;
	}
}

static void spoil_results(struct running *running, struct ptx_warp *warp,
			  const struct ptx_instruction *in, const uint32_t *targets, uint32_t count,
			  uint32_t lanes)
{
	const struct traits *traits = &running->traits[in->number];

	for (uint32_t i = 0; i < count; i++) {
		running->warps[warp->index].written[targets[i]] |= lanes;
		EACH_LANE(lane, traits->flips_result ? lanes : 0)
		{
			warp->registers[targets[i]].lane[lane] ^= 1;
		}
		if (running->defective)
			defects_strike(running, warp, traits, targets[i], lanes);
	}
}

static __attribute__((noinline)) void follow_up(struct running *running, struct ptx_warp *warp,
						const struct ptx_instruction *in, uint32_t lanes)
{
	/* The carry flag is no result. */
	const uint32_t results = in->output_count - !!(in->modifiers & MOD(CC));

	if (in->form->effect == EFFECT_SPECIAL)
		answer_special(running, warp, in, lanes);
	if (running->defective || running->traits[in->number].flips_result)
		spoil_results(running, warp, in, in->outputs, results, lanes);
	if (in->matrix)
		spoil_results(running, warp, in, in->matrix->d.registers, in->matrix->d.count,
			      lanes);
	for (uint32_t rank = 0; rank < running->block.cluster_size; rank++)
		if (running_of(running->block.cluster[rank])->defects.flip_count)
			defects_strike_stored(running_of(running->block.cluster[rank]));
	if (running->marks.in_flight && tests_mbarrier(in))
		async_note_wait(running, warp, in, lanes);
	if (running->last.lanes)
		wait_for_data(running, &running->warps[warp->index].spent, in);
}

static void after(void *state, struct ptx_warp *warp, const struct ptx_instruction *in,
		  uint32_t lanes)
{
	struct running *running = state;
	uint32_t *written = running->warps[warp->index].written;

	for (uint32_t i = 0; i < in->output_count; i++)
		written[in->outputs[i]] |= lanes;
	if (running->defective || running->traits[in->number].has_sequel)
		follow_up(running, warp, in, lanes);
}

/* Warps that have waited for an mbarrier complete a barrier in the middle of a round. */
static void release(void *state, struct ptx_block *block, const struct ptx_release *barrier)
{
	(void)block, (void)barrier;
	check_barrier(state);
}

struct ptx_observer observer_of(struct running *running)
{
	return (struct ptx_observer){
		.context = running,
		.before = before,
		.after = after,
		.access = note_access,
		.meet = check_shuffle,
		.release = release,
	};
}
