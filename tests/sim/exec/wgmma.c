/*
 * The interpreter finishes a wgmma at once. What a real card would still be working on is marked
 * here, so that touching it too soon fails the launch.
 */
#include <string.h>

#include "running.h"

static void check_uniform(struct running *running, struct ptx_warp *warp,
			  const struct ptx_instruction *in)
{
	for (uint32_t i = 0; i < in->input_count; i++) {
		const uint64_t *row = warp_read(warp, in->inputs[i]);

		if (memcmp(row, row + 1, (LANES - 1) * sizeof(*row)) != 0)
			fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				    "a descriptor or scale-d differs from lane to lane");
	}
}

static void claim(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		  const struct ptx_fragment *fragment)
{
	struct async *async = &running->warps[warp->index].async;

	for (uint32_t i = 0; i < fragment->count; i++) {
		struct register_use *use = &async->uses[fragment->registers[i]];

		if (use->fences_before == async->fences)
			fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				    "a wgmma.fence is missing since its registers were last used");
		use->group = async->committed + 1;
	}
}

static void touch(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		  const uint32_t *operands, uint32_t count)
{
	struct async *async = &running->warps[warp->index].async;

	for (uint32_t i = 0; i < count; i++) {
		if (operands[i] & PTX_CONSTANT)
			continue;
		struct register_use *use = &async->uses[operands[i]];
		if (use->group > async->completed)
			fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				    "a register of a wgmma is touched before its wait_group");
		use->fences_before = async->fences;
	}
}

void wgmma_note_registers(struct running *running, struct ptx_warp *warp,
			  const struct ptx_instruction *in)
{
	const struct ptx_matrix *matrix = in->matrix;

	touch(running, warp, in, in->inputs, in->input_count);
	touch(running, warp, in, in->outputs, in->output_count);
	if (!matrix || in->role == ROLE_WARPGROUP)
		return;
	touch(running, warp, in, matrix->a.registers, matrix->a.count);
	touch(running, warp, in, matrix->b.registers, matrix->b.count);
	touch(running, warp, in, matrix->c.registers, matrix->c.count);
	touch(running, warp, in, matrix->d.registers, matrix->d.count);
}

static void check_product(struct running *running, struct ptx_warp *warp,
			  const struct ptx_instruction *in)
{
	check_uniform(running, warp, in);
	check_fragment(running, warp, in, &in->matrix->a);
	if (warp_read(warp, in->inputs[in->input_count - 1])[0])
		check_fragment(running, warp, in, &in->matrix->c);
	claim(running, warp, in, &in->matrix->a);
	claim(running, warp, in, &in->matrix->d);
}

void wgmma_check(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in)
{
	const uint32_t *size = running->launch->block;
	const uint32_t last_warp = warp->index | (WARPGROUP_WARPS - 1);
	const uint64_t may_remain = warp_read(warp, in->inputs[0])[0];
	struct async *async = &running->warps[warp->index].async;

	if (size[0] * size[1] * size[2] < (last_warp + 1) * LANES)
		fail_launch(running, warp, in, DRIVER_ILLEGAL_INSTRUCTION,
			    "the block lacks part of this warpgroup");
	else if (in->matrix)
		check_product(running, warp, in);
	else if (in->modifiers & MOD(FENCE))
		async->fences++;
	else if (in->modifiers & MOD(COMMIT))
		async->committed++;
	else if (async->committed > async->completed + may_remain)
		async->completed = async->committed - may_remain;
}
