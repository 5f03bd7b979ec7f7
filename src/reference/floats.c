/* The C references of the scalar floating-point kernels. */
#include <math.h>
#include <string.h>

#include "base/list.h"
#include "reference/arithmetic.h"

static double as_f64(uint64_t bits)
{
	double value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

static float as_f32(uint64_t bits)
{
	float value;

	memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof(value));
	return value;
}

/* A double has over twice a float's bits, so rounding its sum, product, quotient or root again is
 * as good as rounding once. */
static uint64_t rounded(uint32_t bits, double value)
{
	uint64_t word = 0;
	uint32_t half = 0;

	if (bits == 64)
		memcpy(&word, &value, sizeof(word));
	else
		memcpy(&half, &(float){(float)value}, sizeof(half));
	return word | half;
}

static uint64_t fused(uint32_t bits, uint64_t a, uint64_t b, uint64_t c)
{
	return rounded(bits, bits == 64 ? fma(as_f64(a), as_f64(b), as_f64(c))
					: fmaf(as_f32(a), as_f32(b), as_f32(c)));
}

/* These serve both widths, and use the caller's `state` and `bits`. */
#define X(word) (bits == 64 ? as_f64(word) : as_f32(word))
#define NAME(head, tail) (bits == 64 ? head ".f64" tail : head ".f32" tail)
#define DO(opcode, value, ...) \
	DO_STEP(state, bits, NAME(opcode, ""), rounded(bits, value), __VA_ARGS__)

static void convert(struct thread_state *state, uint32_t bits, uint64_t whole, uint64_t modest)
{
	DO_STEP(state, bits, NAME("cvt.rn", ".s32"), rounded(bits, (int32_t)whole), whole);
	DO_STEP(state, bits, bits == 64 ? "cvt.rni.f64.f64" : "cvt.rni.f32.f32",
		rounded(bits, nearbyint(X(modest))), modest);
	DO_STEP(state, 32, NAME("cvt.rzi.s32", ""), (uint32_t)(int32_t)X(modest), modest);
	if (bits == 32) {
		DO_STEP(state, 32, "cvt.rn.f32.u32", rounded(32, (uint32_t)whole), whole);
		return;
	}

	const uint64_t single =
		DO_STEP(state, 32, "cvt.rn.f32.f64", rounded(32, as_f64(modest)), modest);

	DO_STEP(state, 64, "cvt.f64.f32", rounded(64, as_f32(single)), single);
}

static void float_mix(struct thread_state *state, const struct reference *ref)
{
	/* A subnormal number, one near 1, and one under 2^31. */
	static const struct operand_mask fixed[][3] = {
		{{0x807fffff, 1}, {0x80ffffff, 0x3f000000}, {0x87ffffff, 0x40000000}},
		{{0x800fffffffffffff, 1},
		 {0x801fffffffffffff, 0x3fe0000000000000},
		 {0x80ffffffffffffff, 0x4000000000000000}},
	};
	const uint32_t bits = ref->operand->bits;
	const struct operand_mask *masks = state->block->work.masks;
	const uint64_t a = thread_random(state, bits, masks[0]);
	const uint64_t b = thread_random(state, bits, masks[1]);
	const uint64_t c = thread_random(state, bits, masks[2]);
	const uint64_t tiny = thread_random(state, bits, fixed[bits == 64][0]);
	const uint64_t tiny2 = thread_random(state, bits, fixed[bits == 64][0]);
	const uint64_t near_one = thread_random(state, bits, fixed[bits == 64][1]);
	const uint64_t modest = thread_random(state, bits, fixed[bits == 64][2]);
	const uint64_t whole = thread_random(state, 32, (struct operand_mask){UINT32_MAX});

	DO("fma.rn", X(fused(bits, a, b, c)), a, b, c);

	const uint64_t product = DO("mul.rn", X(a) * X(b), a, b);

	DO("add.rn", X(product) + X(c), product, c);
	DO("sub.rn", X(modest) - X(near_one), modest, near_one);
	DO("min", fmin(X(tiny), X(tiny2)), tiny, tiny2);
	DO("max", fmax(X(modest), X(near_one)), modest, near_one);
	DO("fma.rn", X(fused(bits, tiny, near_one, tiny2)), tiny, near_one, tiny2);
	DO("mul.rn", X(tiny2) * X(near_one), tiny2, near_one);
	DO("add.rn", X(tiny) + X(tiny2), tiny, tiny2);
	state->is_composite = true;
	convert(state, bits, whole, modest);
	if (bits == 32)
		DO("set.lt.f32", X(tiny) < X(tiny2), tiny, tiny2);

	const uint64_t positive = DO("abs", fabs(X(a)), a);

	DO("sqrt.rn", sqrt(X(positive)), positive);
	DO("div.rn", X(c) / X(b), c, b);
	DO("div.rn", X(tiny) / X(near_one), tiny, near_one);
}

static void multiply_add(struct thread_state *state, const struct reference *ref)
{
	enum { MOST_FACTORS = 32 };
	const struct work *work = &state->block->work;
	const uint32_t bits = ref->operand->bits;
	const uint32_t counts[2] = {ref->a_registers, ref->b_registers};
	uint64_t factors[2][MOST_FACTORS] = {{0}};

	for (uint32_t side = 0; side < 2; side++)
		for (uint32_t i = 0; i < counts[side]; i++)
			factors[side][i] = thread_random(state, bits, work->masks[side]);

	const uint64_t start = thread_random(state, bits, work->masks[2]);

	for (uint32_t i = 0; i < counts[0] * counts[1]; i++) {
		const uint64_t a = factors[0][i / counts[1]];
		const uint64_t b = factors[1][i % counts[1]];
		uint64_t sum = start;

		for (uint32_t layer = 0; layer < work->depth * ref->repeats; layer++)
			sum = fused(bits, a, b, sum);
		state->block->operations += 2 * (uint64_t)work->depth * ref->repeats;
		thread_step(state, &(struct thread_op){NAME("fma.rn", ""), bits, sum,
						       OPERANDS(a, b, start)});
	}
}

/* The PTX manual's bound on an error: 2^-bits times the result, or times `least` if larger. */
struct error_bound {
	double bits;
	double least;
};

static void approximate(struct thread_state *state, const char *instruction, double exact,
			struct error_bound bound, uint64_t operand)
{
	const double scale = fmax(fabs(exact), bound.least);

	state->block->operations++;
	thread_step(state,
		    &(struct thread_op){instruction, 32, rounded(32, exact), OPERANDS(operand),
					.exact = exact, .tolerance = 0x1p-19 * scale,
					.bound = exp2(-bound.bits) * scale});
}

static void sfu_mix(struct thread_state *state, const struct reference *ref)
{
	const uint32_t bits = ref->operand->bits;
	const uint64_t positive =
		thread_random(state, bits, (struct operand_mask){0x1fffffff, 0x20000000});
	const uint64_t power =
		thread_random(state, bits, (struct operand_mask){0x81ffffff, 0x40000000});
	const uint64_t angle =
		thread_random(state, bits, (struct operand_mask){0x83ffffff, 0x3c000000});
	const uint64_t any = thread_random(state, bits, state->block->work.masks[0]);
	const struct error_bound one_ulp = {23};
	const struct error_bound two_ulps = {22};
	const struct error_bound of_logarithm = {22, 1};
	const struct error_bound of_sine = {20.5, 1};

	approximate(state, "rcp.approx.ftz.f32", 1 / X(any), one_ulp, any);
	approximate(state, "rsqrt.approx.ftz.f32", 1 / sqrt(X(positive)), two_ulps, positive);
	approximate(state, "sqrt.approx.ftz.f32", sqrt(X(positive)), one_ulp, positive);
	approximate(state, "lg2.approx.ftz.f32", log2(X(positive)), of_logarithm, positive);
	approximate(state, "ex2.approx.ftz.f32", exp2(X(power)), two_ulps, power);
	approximate(state, "ex2.approx.ftz.f32", exp2(X(angle)), two_ulps, angle);
	approximate(state, "sin.approx.ftz.f32", sin(X(angle)), of_sine, angle);
	approximate(state, "cos.approx.ftz.f32", cos(X(angle)), of_sine, angle);
}

/* a * b + c in both halves. The operand masks keep that exact in a double. */
static uint64_t fused_pair(const struct number_format *format, uint64_t a, uint64_t b, uint64_t c)
{
	uint64_t pair = 0;

	for (uint32_t shift = 0; shift < 32; shift += 16)
		pair |= number_bits(format, number_value(format, a >> shift) *
							    number_value(format, b >> shift) +
						    number_value(format, c >> shift))
			<< shift;
	return pair;
}

static void fp16_mix(struct thread_state *state, const struct reference *ref)
{
	const struct number_format *half = ref->operand;
	const uint64_t ones = 0x3c003c00;
	const uint64_t signs = 0x80008000;
	const struct operand_mask *masks = state->block->work.masks;
	const uint64_t a = thread_random(state, 32, masks[0]);
	const uint64_t b = thread_random(state, 32, masks[1]);
	const uint64_t c = thread_random(state, 32, masks[2]);
	const uint64_t tiny =
		thread_random(state, 32, (struct operand_mask){0x83ff83ff, 0x00010001});
	const uint64_t near_one =
		thread_random(state, 32, (struct operand_mask){0x87ff87ff, 0x38003800});
	const uint64_t single =
		thread_random(state, 32, (struct operand_mask){0x87ffffff, 0x38000000});

	DO_STEP(state, 32, "fma.rn.f16x2", fused_pair(half, a, b, c), a, b, c);

	const uint64_t product =
		DO_STEP(state, 32, "mul.rn.f16x2", fused_pair(half, a, b, signs), a, b);

	DO_STEP(state, 32, "add.rn.f16x2", fused_pair(half, product, ones, c), product, c);
	DO_STEP(state, 32, "sub.rn.f16x2", fused_pair(half, a, ones, near_one ^ signs), a,
		near_one);
	DO_STEP(state, 32, "fma.rn.f16x2", fused_pair(half, tiny, near_one, tiny), tiny, near_one,
		tiny);
	DO_STEP(state, 32, "mul.rn.f16x2", fused_pair(half, tiny, near_one, signs), tiny, near_one);
	state->is_composite = true;
	DO_STEP(state, 32, "cvt.f32.f16", rounded(32, number_value(ref->operand, a >> 16)),
		a >> 16);
	DO_STEP(state, 32, "cvt.rn.f16.f32",
		(a & 0xffff0000) | number_bits(ref->operand, as_f32(single)), single);
}

static uint64_t bf16_pair(uint64_t upper, uint64_t lower)
{
	return number_bits(&number_bf16, as_f32(upper)) << 16 |
	       number_bits(&number_bf16, as_f32(lower));
}

static void bf16_mix(struct thread_state *state, const struct reference *ref)
{
	const struct operand_mask *masks = state->block->work.masks;
	const uint64_t a = thread_random(state, 32, masks[0]);
	const uint64_t b = thread_random(state, 32, masks[1]);
	const uint64_t c = thread_random(state, 32, masks[2]);
	const uint64_t single =
		thread_random(state, 32, (struct operand_mask){0x9fffffff, 0x40000000});
	const uint64_t tiny = thread_random(state, 32, (struct operand_mask){0x80ffffff});

	DO_STEP(state, 32, "fma.rn.bf16x2", fused_pair(ref->operand, a, b, c), a, b, c);
	state->is_composite = true;
	DO_STEP(state, 32, "cvt.rn.bf16x2.f32", bf16_pair(single, tiny), single, tiny);
	DO_STEP(state, 32, "cvt.rn.bf16x2.f32", bf16_pair(tiny, single), tiny, single);
}

struct fp8_format {
	struct number_format format;
	double largest;
	const char *there;
	const char *back;
};

/* E4M3 has numbers where number_bits() expects infinity, so a large value is rounded at half its
 * size. */
static uint64_t saturated(const struct fp8_format *fp8, double value)
{
	const double limited = fmax(fmin(value, fp8->largest), -fp8->largest);

	if (fabs(limited) < 2)
		return number_bits(&fp8->format, limited);
	return number_bits(&fp8->format, limited / 2) +
	       (UINT64_C(1) << fraction_bits(&fp8->format));
}

static void fp8_mix(struct thread_state *state, const struct reference *ref)
{
	static const struct fp8_format formats[] = {
		{{8, 4}, 448, "cvt.rn.satfinite.e4m3x2.f32", "cvt.rn.f16x2.e4m3x2"},
		{{8, 5}, 57344, "cvt.rn.satfinite.e5m2x2.f32", "cvt.rn.f16x2.e5m2x2"},
	};
	const uint64_t small =
		thread_random(state, 32, (struct operand_mask){0x87ffffff, 0x38000000});
	const uint64_t large =
		thread_random(state, 32, (struct operand_mask){0x87ffffff, 0x40000000});

	(void)ref;
	state->is_composite = true;
	for (const struct fp8_format *fp8 = formats; fp8 < formats + ARRAY_LENGTH(formats); fp8++) {
		const uint64_t low = saturated(fp8, as_f32(small));
		const uint64_t high = saturated(fp8, as_f32(large));
		const uint64_t halves = number_bits(&number_fp16, number_value(&fp8->format, high))
						<< 16 |
					number_bits(&number_fp16, number_value(&fp8->format, low));

		DO_STEP(state, 32, fp8->there, low << 24 | high << 16 | high << 8 | low, large,
			small);
		DO_STEP(state, 32, fp8->back, halves, high << 8 | low);
	}
}

const struct reference reference_fp32_mix = {SM_UNIT_FP32, float_mix, &number_fp32};
const struct reference reference_fp64_mix = {SM_UNIT_FP64, float_mix, &number_fp64};
const struct reference reference_fp16_mix = {SM_UNIT_FP16, fp16_mix, &number_fp16};
const struct reference reference_bf16_mix = {SM_UNIT_FP16, bf16_mix, &number_bf16};
const struct reference reference_fp8_mix = {SM_UNIT_FP16, fp8_mix};
const struct reference reference_sfu_mix = {SM_UNIT_SFU, sfu_mix, &number_fp32,
					    .is_approximate = true};
const struct reference reference_fp32_fma = {.unit = SM_UNIT_FP32,
					     .iteration = multiply_add,
					     .operand = &number_fp32,
					     .sum = &number_fp32,
					     .most_depth = 64,
					     .a_registers = 8,
					     .b_registers = 8,
					     .repeats = 6};
const struct reference reference_fp64_fma = {.unit = SM_UNIT_FP64,
					     .iteration = multiply_add,
					     .operand = &number_fp64,
					     .sum = &number_fp64,
					     .most_depth = 32,
					     .a_registers = 1,
					     .b_registers = 16,
					     .repeats = 16};
