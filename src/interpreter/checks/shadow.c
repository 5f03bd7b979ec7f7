/* Shadows of registers, and moving parts of shadows. */
#include "interpreter/checks/shadow.h"

#include <float.h>

#include "base/alloc.h"

const struct shadow unspecified_shadow = {.bound = {INFINITY, INFINITY, INFINITY, INFINITY}};

struct shadow shadow_of(const struct value_state *state, const struct ptx_warp *warp,
			const struct ptx_instruction *reader, uint32_t operand, uint32_t lane)
{
	if (!(marked_lanes(state, warp, operand) >> lane & 1))
		return (struct shadow){0};
	const struct register_shadow *row = register_at(state, warp, operand);

	if (row->marked >> lane & 1)
		return row->lanes[lane];
	return (struct shadow){
		low_bits(state->checker->launch->kernel->registers.items[operand].type.bits),
		origin_at(warp, reader, lane)};
}

void shadow_set(struct value_state *state, const struct ptx_warp *warp, uint32_t target,
		uint32_t lane, const struct shadow *shadow)
{
	struct register_shadow *row = register_at(state, warp, target);

	shadow_clear(state, warp, target, UINT32_C(1) << lane);
	if (!shadow->unset && !is_inexact(shadow))
		return;
	if (!row->lanes) {
		row->lanes = allocate(LANES, sizeof(*shadow));
		state->checker->outputs->bytes_in_use += LANES * sizeof(*shadow);
	}
	row->lanes[lane] = *shadow;
	row->marked |= UINT32_C(1) << lane;
}

void shadow_set_results(struct value_state *state, const struct ptx_warp *warp,
			const struct ptx_instruction *in, uint32_t lanes,
			const struct shadow *shadow)
{
	for (uint32_t i = 0; i < in->output_count; i++) {
		shadow_clear(state, warp, in->outputs[i], lanes);
		EACH_LANE(lane, shadow ? lanes : 0)
		{
			shadow_set(state, warp, in->outputs[i], lane, shadow);
		}
	}
}

void shadow_copy(struct shadow *to, uint32_t to_byte, const struct shadow *from, uint32_t from_byte,
		 uint32_t bytes)
{
	const uint64_t mask = low_bits(UINT64_C(8) * bytes);
	const uint64_t unset = from->unset >> 8 * from_byte & mask;

	to->unset = (to->unset & ~(mask << 8 * to_byte)) | unset << 8 * to_byte;
	if (unset)
		to->origin = from->origin;
	if (bytes == 1 && to->bound[to_byte / 2] + from->bound[from_byte / 2] > 0)
		to->bound[to_byte / 2] = INFINITY;
	for (uint32_t i = 0; i < bytes / 2; i++) {
		to->bound[to_byte / 2 + i] = from->bound[from_byte / 2 + i];
		to->format[to_byte / 2 + i] = from->format[from_byte / 2 + i];
	}
}

void shadow_merge(struct value_state *state, struct event use, struct shadow *worst,
		  const struct shadow *shadow)
{
	/* From here on, nothing can show that a read outside an array was harmless. */
	if (shadow->unset && shadow->origin.cause == STRAY_READ)
		report_unset(state, shadow->origin, use, NULL);
	if (shadow->unset)
		*worst = unspecified_shadow;
	for (size_t i = 0; i < QUARTERS; i++) {
		if (shadow->bound[i] == 0)
			continue;
		const bool clashes = worst->bound[0] > 0 && worst->format[0] != shadow->format[i];
		const float bound = clashes ? INFINITY : fmaxf(worst->bound[0], shadow->bound[i]);

		for (size_t j = 0; j < QUARTERS; j++) {
			worst->bound[j] = bound;
			worst->format[j] = shadow->format[i];
		}
	}
}

struct ptx_type element_type(struct ptx_type type)
{
	if (type.id & (HALVES | BFLOATS))
		return (struct ptx_type){KIND_FLOAT, 16, type.id & HALVES ? F16 : BF16};
	if (type.id & (F32 | TF32))
		return (struct ptx_type){KIND_FLOAT, 32, F32};
	return type.id == F64 ? (struct ptx_type){KIND_FLOAT, 64, F64} : (struct ptx_type){0};
}

double shadow_bound(const struct shadow *shadow, struct ptx_type type, uint32_t element)
{
	const struct ptx_type one = element_type(type);
	const uint32_t quarters = one.bits / 16, first = element * quarters;
	const float bound = shadow->bound[first];

	if (!one.id)
		return is_inexact(shadow) ? INFINITY : 0;
	for (uint32_t i = first; i < first + quarters; i++)
		if (shadow->bound[i] != bound ||
		    (bound > 0 && UINT32_C(1) << shadow->format[i] != one.id))
			return INFINITY;
	return bound;
}

void shadow_set_bound(struct shadow *shadow, struct ptx_type type, uint32_t element, double bound)
{
	const struct ptx_type one = element_type(type);
	const uint32_t quarters = one.bits / 16;
	float stored = bound < FLT_MAX / 2 ? (float)bound : INFINITY;

	if (stored < bound)
		stored = fmaxf(stored * (1 + FLT_EPSILON), FLT_MIN);
	if (!one.id && bound != 0)
		make_unspecified(shadow);
	for (uint32_t i = element * quarters; i < (element + 1) * quarters; i++) {
		shadow->bound[i] = stored;
		shadow->format[i] = (uint8_t)__builtin_ctz(one.id);
	}
}

void report_unset(struct value_state *state, struct origin origin, struct event use,
		  const char *text)
{
	const struct event read = {&state->checker->launch->kernel->code.items[origin.instruction],
				   use.block, origin.thread};

	if (origin.cause == ABSENT_LANE)
		report_defect(state->checker, DEFECT_SHUFFLE, read, use,
			      "a value from a lane that took no part in a shuffle is used");
	else if (origin.cause == STRAY_READ)
		report_defect(state->checker, DEFECT_OUT_OF_BOUNDS, read, use,
			      "a value is read outside the array that its pointer belongs to, and "
			      "is used");
	else
		report_defect(state->checker, DEFECT_UNINITIALISED, read, use, text);
}
