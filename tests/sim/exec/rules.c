/* What the simulator holds a kernel to, beyond what stops the interpreter itself. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "running.h"

enum { PRIORITY_LINE_BYTES = 128 };

void fail_launch(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		 cuda_status status, const char *format, ...)
{
	char what[MESSAGE_SIZE];
	va_list arguments;

	if (running->block.stop.kind)
		return;
	running->status = status;
	va_start(arguments, format);
	const int length = vsnprintf(what, sizeof(what), format, arguments);
	va_end(arguments);
	ptx_stop_at(warp, in, 0, PTX_OBSERVER_STOPPED, "%s", length < 0 ? "" : what);
}

bool check_written(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		   uint32_t operand, uint32_t lanes)
{
	const uint32_t missing =
		operand & PTX_CONSTANT ? 0 : lanes & ~running->warps[warp->index].written[operand];

	if (missing)
		fail_launch(running, warp, in, DRIVER_LAUNCH_FAILED,
			    "lane %d reads a register that it never wrote", __builtin_ctz(missing));
	return !missing;
}

void check_fragment(struct running *running, struct ptx_warp *warp,
		    const struct ptx_instruction *in, const struct ptx_fragment *fragment)
{
	for (uint32_t i = 0; i < fragment->count; i++)
		check_written(running, warp, in, fragment->registers[i], ALL_LANES);
}

/* Paths are scheduled so that every lane that can arrive here already has. */
static void check_masks(struct running *running, struct ptx_warp *warp,
			const struct ptx_instruction *in, uint32_t lanes)
{
	const uint64_t *masks = warp_read(warp, in->inputs[in->input_count - 1]);

	EACH_LANE(lane, lanes == warp->present ? 0 : lanes)
	{
		const uint32_t named = (uint32_t)masks[lane] & warp->present;

		if (!(named >> lane & 1))
			return; /* which the interpreter refuses */
		if (named & ~lanes)
			fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				    "the mask names lanes %#x, which never arrive", named & ~lanes);
	}
}

void check_shuffle(void *state, struct ptx_warp *warp, const struct ptx_meeting *meeting)
{
	const struct ptx_instruction *in = meeting->arrivals[0].in;
	uint32_t read = 0;

	if (!meeting->sources)
		return;
	EACH_LANE(lane, meeting->lanes)
	{
		const uint32_t source = meeting->sources[lane];

		if (!(meeting->members[lane] >> source & 1))
			fail_launch(state, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				    "lane %u reads from lane %u, which takes no part", lane,
				    source);
		read |= UINT32_C(1) << source;
	}
	check_written(state, warp, in, in->inputs[0], read);
}

/* A barrier that counts its threads is held only to the interpreter's rules. */
static void note_barrier(struct running *running, struct ptx_warp *warp,
			 const struct ptx_instruction *in, uint32_t lanes)
{
	if (lanes != warp->present)
		fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
			    "divergent barrier: lanes %#x never reach it", warp->present & ~lanes);
	if (in->input_count - in->output_count == 1)
		running->warps[warp->index].barrier = in;
}

void check_barrier(struct running *running)
{
	const struct ptx_instruction *barrier = NULL;

	for (uint32_t i = 0; i < running->block.warp_count && !barrier; i++)
		barrier = running->warps[i].barrier;
	for (uint32_t i = 0; barrier && i < running->block.warp_count; i++) {
		struct ptx_warp *warp = &running->block.warps[i];

		/* It was at a barrier that counts its threads, and may yet come. */
		if (!running->warps[i].barrier && warp->alive)
			return;
		if (running->warps[i].barrier != barrier)
			fail_launch(running, warp, barrier, DRIVER_ILLEGAL_INSTRUCTION,
				    "divergent barrier: this warp never reaches it");
	}
	for (uint32_t i = 0; i < running->block.warp_count; i++)
		running->warps[i].barrier = NULL;
}

/* The simulated L2 has no priorities, so only the address counts. */
static void check_lines(struct running *running, struct ptx_warp *warp,
			const struct ptx_instruction *in, uint32_t lanes)
{
	EACH_LANE(lane, lanes)
	{
		const uint64_t address = warp_read(warp, in->inputs[0])[lane] + in->offset;

		if (address % PRIORITY_LINE_BYTES != 0 || !region_at(running, address, 1))
			fail_launch(running, warp, in, DRIVER_ILLEGAL_ADDRESS,
				    "no line starts at %#" PRIx64, address);
	}
}

static void check_aligned(struct running *running, struct ptx_warp *warp,
			  const struct ptx_instruction *in, uint32_t lanes)
{
	if (strcmp(in->form->name, "wgmma") == 0)
		wgmma_check(running, warp, in);
	if (lanes != ALL_LANES)
		fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
			    "lanes %#x take no part in an .aligned instruction", ~lanes);
	if (!in->matrix || in->role == ROLE_WARPGROUP)
		return;
	check_fragment(running, warp, in, &in->matrix->a);
	check_fragment(running, warp, in, &in->matrix->b);
	check_fragment(running, warp, in, &in->matrix->c);
}

static bool sets_priority(const struct ptx_instruction *in)
{
	return in->modifiers & MOD(EVICT) && strcmp(in->form->name, "applypriority") == 0;
}

static bool claims_uniform(const struct ptx_instruction *in)
{
	return in->modifiers & MOD(UNI) && in->form->flow != FLOW_ONWARD && in->guard != NO_GUARD;
}

bool has_rules(const struct ptx_instruction *in)
{
	return in->form->effect >= EFFECT_BARRIER || claims_uniform(in) || sets_priority(in) ||
	       has_async_rules(in);
}

void check_rules(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		 uint32_t lanes)
{
	if (running->launch->kernel->has_wgmma)
		wgmma_note_registers(running, warp, in);
	if (has_async_rules(in))
		async_check(running, warp, in, lanes);
	if (in->form->effect == EFFECT_BARRIER)
		note_barrier(running, warp, in, lanes);
	else if (in->form->effect == EFFECT_WARP_SYNC)
		check_masks(running, warp, in, lanes);
	else if (in->form->effect == EFFECT_ALIGNED)
		check_aligned(running, warp, in, lanes);
	else if (claims_uniform(in) && lanes != warp->active)
		fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
			    "the lanes diverge at a .uni");
	else if (sets_priority(in))
		check_lines(running, warp, in, lanes);
}
