#include "async.h"

#include <string.h>

#include "interpreter/execute/access.h"
#include "running.h"

enum { UNIT = 16, WORD = 4, FEWEST_REGISTERS = 24, MOST_REGISTERS = 256, REGISTER_STEP = 8 };

void async_open(struct running *running)
{
	const struct kernel *kernel = running->launch->kernel;
	struct shared_marks *marks = &running->marks;

	if (!kernel->has_wgmma && !kernel->has_bulk)
		return;
	marks->count = round_up(running->block.shared_bytes, UNIT) / UNIT;
	marks->units = allocate(marks->count, sizeof(*marks->units));
}

void async_start_block(struct running *running)
{
	struct shared_marks *marks = &running->marks;

	if (!marks->units)
		return;
	memset(marks->units, 0, marks->count * sizeof(*marks->units));
	*marks = (struct shared_marks){marks->units, marks->count, .first_unfenced = marks->count};
	for (uint32_t i = 0; i < running->block.warp_count; i++)
		memset(running->warps[i].groups, 0, sizeof(running->warps[i].groups));
}

static bool sets_registers(const struct ptx_instruction *in)
{
	return in->opcode && strncmp(in->form->name, "setmaxnreg", strlen("setmaxnreg")) == 0;
}

bool has_async_rules(const struct ptx_instruction *in)
{
	return in->form->effect == EFFECT_BULK_GROUP || is_proxy_fence(in) || sets_registers(in);
}

/* Any thread's fence counts for all that the block has written. */
static void pass_fence(struct shared_marks *marks)
{
	for (uint64_t i = marks->first_unfenced; i < marks->count && i <= marks->last_unfenced; i++)
		marks->units[i].is_unfenced = false;
	marks->first_unfenced = marks->count;
	marks->last_unfenced = 0;
}

void async_check(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		 uint32_t lanes)
{
	const uint64_t operand = warp_read(warp, in->inputs[0])[first_lane(lanes)];

	if (is_proxy_fence(in))
		pass_fence(&running->marks);
	if (sets_registers(in) &&
	    (operand < FEWEST_REGISTERS || operand > MOST_REGISTERS || operand % REGISTER_STEP))
		fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
			    "a thread has from 24 to 256 registers, in steps of 8");
	EACH_LANE(lane, in->form->effect == EFFECT_BULK_GROUP ? lanes : 0)
	{
		struct bulk_groups *groups = &running->warps[warp->index].groups[lane];

		if (!in->input_count)
			groups->committed++;
		else if (groups->committed > groups->completed + operand)
			groups->completed = groups->committed - operand;
	}
}

/* A wait_group of one warp speaks for its warpgroup. */
static uint64_t completed_groups(const struct running *running, uint32_t warp)
{
	uint64_t most = 0;

	for (uint32_t i = 0; i < WARPGROUP_WARPS; i++)
		most = GREATER(most,
			       running->warps[warp - warp % WARPGROUP_WARPS + i].async.completed);
	return most;
}

static const char *conflict(const struct running *owner, const struct unit_marks *unit,
			    const struct ptx_access *access, uint8_t words)
{
	const struct bulk_groups *groups =
		&owner->warps[unit->bulk_thread / LANES].groups[unit->bulk_thread % LANES];

	if (unit->arriving & words && !(access->kind == PTX_UPDATE && is_asynchronous(access->in)))
		return "shared memory is used before a wait for the mbarrier of the copy that "
		       "writes it";
	if (access->kind == PTX_LOAD)
		return unit->is_unfenced && is_asynchronous(access->in)
			       ? "no fence.proxy.async follows the writing of the matrix or box"
			       : NULL;
	if (unit->bulk_group > groups->completed)
		return "shared memory is overwritten before the wait_group of the copy that reads "
		       "it";
	if (is_bulk(access->in) && unit->wgmma_group > completed_groups(owner, unit->wgmma_warp))
		return "shared memory is overwritten before the wait_group of the wgmma that reads "
		       "it";
	return NULL;
}

static void mark_read(struct warp_state *own, struct unit_marks *unit,
		      const struct ptx_instruction *in, uint32_t thread)
{
	struct bulk_groups *groups = &own->groups[thread % LANES];

	if (in->role == ROLE_WARPGROUP) {
		unit->wgmma_warp = (uint8_t)(thread / LANES);
		unit->wgmma_group = own->async.committed + 1;
	} else if (in->modifiers & MOD(BULK_GROUP)) {
		unit->bulk_thread = (uint16_t)thread;
		unit->bulk_group = groups->used = groups->committed + 1;
	}
}

static void mark_write(struct shared_marks *marks, uint64_t index, const struct ptx_access *access,
		       uint8_t words)
{
	struct unit_marks *unit = &marks->units[index];

	unit->is_unfenced = !is_asynchronous(access->in);
	if (unit->is_unfenced) {
		marks->first_unfenced = LESSER(marks->first_unfenced, index);
		marks->last_unfenced = GREATER(marks->last_unfenced, index);
		return;
	}
	marks->in_flight += !unit->arriving;
	unit->arriving |= words;
	unit->barrier = access->barrier;
	unit->parity = (uint8_t)ptx_barrier_parity(access->block, access->barrier);
}

/* The elements at the end of a tensor's row may share a word. */
static bool continues_word(const struct ptx_access *access, uint64_t address)
{
	return address % WORD && is_bulk(access->in);
}

void async_note_access(struct running *running, struct ptx_warp *warp,
		       const struct ptx_access *access)
{
	struct running *owner = running_of(access->block);
	const uint64_t size = divide_up(access_bytes(access), WORD);

	EACH_LANE(lane, access->purpose == FOR_BYTE_COUNT ? 0 : access->lanes)
	{
		const uint64_t address = access->addresses[lane];
		const uint8_t words = (uint8_t)(low_bits(size) << address % UNIT / WORD);
		struct unit_marks *unit = &owner->marks.units[address / UNIT];
		const char *problem = continues_word(access, address)
					      ? NULL
					      : conflict(owner, unit, access, words);

		if (problem)
			fail_launch(running, warp, access->in, DRIVER_ILLEGAL_INSTRUCTION, "%s",
				    problem);
		else if (access->kind == PTX_LOAD)
			mark_read(&running->warps[warp->index], unit, access->in,
				  warp->index * LANES + lane);
		else
			mark_write(&owner->marks, address / UNIT, access, words);
	}
}

/* Any thread's wait counts for the whole block. */
void async_note_wait(struct running *running, const struct ptx_warp *warp,
		     const struct ptx_instruction *in, uint32_t lanes)
{
	struct shared_marks *marks = &running->marks;
	uint32_t last = UINT32_MAX;

	EACH_LANE(lane, lanes & true_lanes(warp->registers[in->outputs[0]].lane))
	{
		const uint32_t barrier =
			(uint32_t)(warp_read(warp, in->inputs[0])[lane] + in->offset);

		if (barrier == last || barrier + sizeof(uint64_t) > running->block.shared_bytes)
			continue;
		const uint32_t parity = ptx_barrier_parity(&running->block, last = barrier);
		for (struct unit_marks *unit = marks->units; unit < marks->units + marks->count;
		     unit++) {
			if (unit->arriving && unit->barrier == barrier && unit->parity != parity) {
				unit->arriving = 0;
				marks->in_flight--;
			}
		}
	}
}

void async_end_block(struct running *running)
{
	const struct ptx_kernel *kernel = running->launch->kernel->ptx;
	const struct ptx_instruction *end = &kernel->code.items[kernel->code.count - 1];
	struct ptx_block *block = &running->block;

	if (running->marks.in_flight)
		fail_launch(running, block->warps, end, DRIVER_LAUNCH_FAILED,
			    "the block exits before a wait for a copy into its shared memory");
	for (uint32_t thread = 0; running->marks.units && thread < block->warp_count * LANES;
	     thread++) {
		const struct bulk_groups *groups =
			&running->warps[thread / LANES].groups[thread % LANES];

		if (groups->used > groups->completed)
			fail_launch(running, &block->warps[thread / LANES], end,
				    DRIVER_LAUNCH_FAILED,
				    "the block exits before the wait_group of a copy from its "
				    "shared memory");
	}
}
