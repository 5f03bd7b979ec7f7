/* The C references of the kernels int_mix, uniform_mix, branch_mix and held_registers. */
#include "base/number.h"
#include "reference/arithmetic.h"

enum { DRAW_OF_A, DRAW_OF_B, DRAW_OF_C, HELD = 240, GROUP = 15 };

static uint32_t draw(struct thread_state *state, uint32_t keep, uint32_t set)
{
	return (uint32_t)thread_random(state, 32, (struct operand_mask){keep, set});
}

static uint32_t reversed(uint32_t word)
{
	uint32_t result = 0;

	for (uint32_t bit = 0; bit < 32; bit++)
		result = result << 1 | (word >> bit & 1);
	return result;
}

static uint32_t permuted(uint64_t bytes, uint32_t choices)
{
	uint32_t result = 0;

	for (uint32_t i = 0; i < 4; i++)
		result |= (uint32_t)(bytes >> 8 * (choices >> 4 * i & 7) & 0xff) << 8 * i;
	return result;
}

static uint32_t guarded(uint32_t addend, uint32_t value, uint32_t guards)
{
	for (uint32_t bit = 0; bit < 6; bit++)
		if (guards >> bit & 1)
			value = value * (2 * bit + 3) + addend;
	return value;
}

static uint32_t in_lane(const struct thread_state *state, uint32_t lane, uint32_t nth)
{
	return random_word(&state->block->work, state->iteration,
			   state->thread / WARP_LANES * WARP_LANES + lane, nth);
}

static void across_lanes(struct thread_state *state, uint32_t a, uint32_t b, uint32_t c)
{
	const uint32_t lane = state->thread % WARP_LANES;
	const uint32_t chosen = (5 * state->thread + state->iteration) % WARP_LANES;
	uint32_t ballot = 0;

	for (uint32_t other = 0; other < WARP_LANES; other++)
		ballot |= (uint32_t)((int32_t)in_lane(state, other, DRAW_OF_A) <
				     (int32_t)in_lane(state, other, DRAW_OF_C))
			  << other;
	DO_STEP(state, 32, "setp.lt.s32, selp.b32", ballot >> lane & 1 ? b : c, a, c, b);
	DO_STEP(state, 32, "vote.sync.ballot.b32", ballot, ballot >> lane & 1);
	DO_STEP(state, 32, "shfl.sync.idx.b32", in_lane(state, chosen, DRAW_OF_A), a, chosen);
	DO_STEP(state, 32, "shfl.sync.bfly.b32", in_lane(state, lane ^ 21, DRAW_OF_B), b, 21);
	DO_STEP(state, 32, "shfl.sync.up.b32", lane < 3 ? c : in_lane(state, lane - 3, DRAW_OF_C),
		c, 3);
}

static void int_mix(struct thread_state *state, const struct reference *ref)
{
	__extension__ typedef unsigned __int128 wide;
	const uint32_t a = draw(state, UINT32_MAX, 0);
	const uint32_t b = draw(state, UINT32_MAX, 0);
	const uint32_t c = draw(state, UINT32_MAX, 0);
	const uint32_t count = draw(state, 31, 0);
	const uint32_t bytes = draw(state, 0x7777, 0);
	const uint32_t divisor = draw(state, 0xfffff, 1);
	const uint64_t x = thread_random(state, 64, (struct operand_mask){UINT64_MAX});
	const uint64_t y = thread_random(state, 64, (struct operand_mask){UINT64_MAX});
	const uint32_t odd = draw(state, UINT32_MAX, 1);
	const uint64_t signed_c = (uint64_t)(int64_t)(int32_t)c;

	(void)ref;
	DO_STEP(state, 32, "add.u32", a + b, a, b);
	DO_STEP(state, 32, "sub.u32", a - c, a, c);
	DO_STEP(state, 32, "mad.lo.u32", a * b + c, a, b, c);
	DO_STEP(state, 32, "mul.hi.u32", (uint64_t)a * b >> 32, a, b);
	DO_STEP(state, 32, "mul.hi.s32", (uint64_t)(int64_t)(int32_t)b * signed_c >> 32, b, c);
	DO_STEP(state, 32, "lop3.b32", (a & b) | (~a & c), a, b, c, 0xca);
	DO_STEP(state, 32, "shl.b32", a << count, a, count);
	DO_STEP(state, 32, "shr.u32", b >> count, b, count);
	DO_STEP(state, 32, "shr.s32", signed_c >> count, c, count);
	DO_STEP(state, 32, "shf.r.wrap.b32", ((uint64_t)b << 32 | a) >> count, a, b, count);
	DO_STEP(state, 32, "min.s32", (int32_t)a < (int32_t)b ? a : b, a, b);
	DO_STEP(state, 32, "max.u32", larger(b, c), b, c);
	DO_STEP(state, 32, "popc.b32", count_bits(a), a);
	DO_STEP(state, 32, "clz.b32", (uint64_t)__builtin_clz(divisor), divisor);
	DO_STEP(state, 32, "brev.b32", reversed(b), b);
	DO_STEP(state, 32, "prmt.b32", permuted((uint64_t)c << 32 | a, bytes), a, c, bytes);
	DO_STEP(state, 32, "abs.s32", odd >> 31 ? 0 - odd : odd, odd);
	DO_STEP(state, 32, "bfe.s32", (a & 0x3ff) - (a & 0x400), a, 0, 11);
	DO_STEP(state, 32, "mad.lo.u32 under six predicates", guarded(a, b, c), a, b, c);
	DO_STEP(state, 64, "add.u64", x + y, x, y);
	DO_STEP(state, 64, "mul.lo.u64", x * y, x, y);
	DO_STEP(state, 64, "mul.hi.u64", (uint64_t)((wide)x * y >> 64), x, y);
	across_lanes(state, a, b, c);
	state->is_composite = true;
	DO_STEP(state, 32, "div.u32", a / divisor, a, divisor);
	DO_STEP(state, 32, "rem.u32", b % divisor, b, divisor);
}

static uint32_t next_uniform(uint32_t word)
{
	return (word ^ word >> 15) * 0x85ebca6bU;
}

static uint32_t with_predicates(uint32_t a, uint32_t b, uint32_t c)
{
	enum { PREDICATES = 9, ROUNDS = 2 };
	bool predicates[PREDICATES];
	uint32_t sum = a;

	for (uint32_t i = 0; i < PREDICATES; i++)
		predicates[i] = b * (2 * i + 3) < c;
	for (uint32_t round = 0; round < ROUNDS; round++)
		for (uint32_t i = 0; i < PREDICATES; i++) {
			predicates[i] ^= predicates[(i + 1) % PREDICATES];
			sum = sum * 77 + (predicates[i] ? b : c);
		}
	return sum;
}

/* As UNIFORM in the kernel. The thread's own word is the last operand. */
#define UNIFORM(instruction, result, ...) \
	DO_STEP(state, 32, "uniform " instruction ", xor.b32", (result) ^ own, __VA_ARGS__, own)

static void uniform_mix(struct thread_state *state, const struct reference *ref)
{
	const uint32_t own = draw(state, UINT32_MAX, 0);
	const uint32_t a = (state->iteration + 1) * 0x9e3779b1U + state->block->work.seed;
	const uint32_t b = next_uniform(a);
	const uint32_t c = next_uniform(b);
	const uint32_t place = b >> 28;
	const uint32_t length = c >> 28;
	const uint32_t field = (uint32_t)low_bits(length) << place;

	(void)ref;
	UNIFORM("mad.lo.u32", a * b + c, a, b, c);
	UNIFORM("prmt.b32", permuted((uint64_t)b << 32 | a, 0x6143), a, b, 0x6143);
	UNIFORM("bfind.u32", c >> place ? 31 - (uint32_t)__builtin_clz(c >> place) : UINT32_MAX,
		c >> place);
	UNIFORM("bfi.b32", (b & ~field) | (a << place & field), a, b, place, length);
	UNIFORM("popc.b32", count_bits(b), b);
	UNIFORM("brev.b32", reversed(c), c);
	UNIFORM("setp.lt.s32, selp.b32", (int32_t)a < (int32_t)c ? b : c, a, c, b);
	UNIFORM("xor.pred, selp.b32", with_predicates(a, b, c), a, b, c);
}

static uint32_t walk_loops(uint32_t trips, uint32_t walk, uint32_t addend)
{
	for (uint32_t outer = 0; outer <= (trips & 3); outer++) {
		for (uint32_t inner = 0; inner <= trips >> 30; inner++) {
			walk = walk * 77 + addend;
			if (walk < 0x20000000)
				return walk;
		}
		walk ^= trips;
	}
	return ~walk;
}

static void branch_mix(struct thread_state *state, const struct reference *ref)
{
	const uint32_t lane = state->thread % WARP_LANES;
	const uint32_t a = draw(state, UINT32_MAX, 0);
	const uint32_t b = draw(state, UINT32_MAX, 0);
	const uint32_t c = draw(state, UINT32_MAX, 0);
	uint32_t ballot = 0;

	for (uint32_t other = lane % 2; other < WARP_LANES; other += 2)
		ballot |= in_lane(state, other, DRAW_OF_B) >> 31 << other;
	DO_STEP(state, 32, "vote.sync.ballot.b32 in half a warp", ballot, b >> 31);
	DO_STEP(state, 32, "shfl.sync.bfly.b32 in half a warp", in_lane(state, lane ^ 6, DRAW_OF_A),
		a, 6);
	state->unit = SM_UNIT_SHARED_MEMORY;
	DO_STEP(state, 32, "ld.volatile.shared.b32", c, c);
	state->unit = ref->unit;
	DO_STEP(state, 32, "mad.lo.u32 in divergent loops", walk_loops(a, b, c), a, b, c);
}

static void registers(struct thread_state *state, const struct reference *ref)
{
	const struct work *work = &state->block->work;

	(void)ref;
	for (uint32_t layer = 0; layer < work->depth; layer++) {
		uint32_t held = random_word(work, state->iteration, state->thread, 0);

		state->step = 0;
		state->is_overwritten = layer + 1 < work->depth;
		for (uint32_t group = 0; group < HELD / GROUP; group++) {
			uint32_t parity = 0;

			for (uint32_t i = 0; i < GROUP;
			     i++, held = held * 0x915f77f5U + 0x6c078965U)
				parity ^= layer % 2 ? ~held : held;
			thread_step(state,
				    &(struct thread_op){"the parity of 15 registers", 32, parity});
		}
		state->block->operations += HELD;
	}
}

const struct reference reference_int_mix = {SM_UNIT_INT, int_mix};
const struct reference reference_uniform_mix = {SM_UNIT_INT, uniform_mix};
const struct reference reference_branch_mix = {SM_UNIT_INT, branch_mix};
const struct reference reference_held_registers = {SM_UNIT_REGISTERS, registers, .most_depth = 16};
