#include "reference/arithmetic.h"

#include "base/number.h"
#include "reference/pattern.h"

/* Tensor cores keep at least so many bits of a sum, counted from its largest term. */
static uint32_t exact_bits(const struct reference *ref)
{
	return ref->operand == &number_fp8 ? 13 : fraction_bits(ref->sum);
}

static uint32_t log2_up(uint32_t value)
{
	uint32_t log = 0;

	while (UINT64_C(1) << log < value)
		log++;
	return log;
}

/* A random sign, the lowest `spread` bits of the exponent, and the first bits of the fraction. */
static struct operand_mask mask_of(const struct number_format *format, int32_t field,
				   uint32_t spread, uint32_t precision)
{
	const uint32_t width = fraction_bits(format);
	const uint32_t kept = (uint32_t)smaller(precision, width - format->unused_bits);
	struct operand_mask mask = {
		.keep = UINT64_C(1) << (format->bits - 1) | low_bits(spread + kept)
								    << (width - kept),
		.set = ((uint64_t)field & ~low_bits(spread)) << width,
	};

	for (uint32_t bits = format->bits; bits < 32; bits *= 2) {
		mask.keep |= mask.keep << bits;
		mask.set |= mask.set << bits;
	}
	return mask;
}

/* The highest exponent field of a random range, which has no subnormal number and no infinity. */
static int32_t random_field(const struct number_format *format, uint32_t spread, uint64_t *random)
{
	const uint64_t ranges = UINT64_C(1) << (format->exponent_bits - spread);

	return (int32_t)((2 + random_next(random) % (ranges - 2)) << spread) - 1;
}

struct sizes {
	uint32_t spread;
	uint32_t precisions[3];
	int32_t headroom; /* the exponent of the third operand, less the highest of a product's */
};

static void choose_masks(struct work *work, const struct reference *ref, const struct sizes *sizes,
			 uint64_t *random)
{
	const struct number_format *third = ref->sum ? ref->sum : ref->operand;
	const int32_t margin = ref->sum ? 40 : 2 << sizes->spread;
	int32_t fields[3];

	do {
		fields[0] = random_field(ref->operand, sizes->spread, random);
		fields[1] = random_field(ref->operand, sizes->spread, random);
		fields[2] = fields[0] + fields[1] - 2 * exponent_bias(ref->operand) +
			    sizes->headroom + exponent_bias(third);
	} while (fields[2] < margin || fields[2] > 2 * exponent_bias(third) - margin);
	for (uint32_t i = 0; i < 2; i++)
		work->masks[i] =
			mask_of(ref->operand, fields[i], sizes->spread, sizes->precisions[i]);
	work->masks[2] =
		mask_of(third, fields[2], ref->sum ? 0 : sizes->spread, sizes->precisions[2]);
	/* A sum starts between 1.5 and 1.625, with room on both sides under its exponent. */
	if (ref->sum) {
		work->masks[2].keep &= ~(UINT64_C(7) << (fraction_bits(third) - 3));
		work->masks[2].set |= UINT64_C(1) << (fraction_bits(third) - 1);
	}
}

/* In units of a product's last bit, the products add up to under half the exact range. */
static struct sizes exact_sizes(const struct reference *ref, uint32_t depth, uint64_t *random)
{
	const uint32_t range = exact_bits(ref);
	const uint32_t most = fraction_bits(ref->operand) - ref->operand->unused_bits;
	const uint32_t both = (uint32_t)smaller(range - 3 - log2_up(matrix_terms(ref) * depth),
						2 * (uint64_t)most);
	const uint32_t wide = (uint32_t)smaller(both, most);
	const uint32_t a = both - wide + (uint32_t)(random_next(random) % (2 * wide - both + 1));

	return (struct sizes){0, {a, both - a, range - 2}, (int32_t)(range - 2 - both)};
}

static struct sizes full_sizes(const struct reference *ref, uint32_t depth)
{
	struct sizes sizes = {2, {WORD_BITS, WORD_BITS, WORD_BITS}};

	/* One product is under 4, and a matrix's terms of random sign seldom add up to 24. */
	if (ref->sum)
		sizes.headroom = (int32_t)(ref->iteration ? 4 + log2_up(depth * ref->repeats)
							  : 6 + log2_up(depth));
	else
		sizes.spread = ref->operand == &number_fp16 ? 1 : 3;
	return sizes;
}

struct work reference_work(const struct reference *ref, uint64_t *random, uint32_t iterations,
			   uint32_t depth, bool known)
{
	const uint64_t start = random_next(random);
	struct work work = {.seed = (uint32_t)start,
			    .first_iteration = (uint32_t)(start >> 32),
			    .iterations = iterations,
			    .depth = depth,
			    .masks = {{UINT64_MAX}, {UINT64_MAX}, {UINT64_MAX}}};

	if (ref->operand && ref->operand->exponent_bits > 0) {
		const struct sizes sizes = known && !ref->iteration
						   ? exact_sizes(ref, depth, random)
						   : full_sizes(ref, depth);

		choose_masks(&work, ref, &sizes, random);
	}
	return work;
}

void reference_compute(const struct reference *ref, struct block_state *block)
{
	const struct work *work = &block->work;

	for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++)
		block->hashes[thread] = work->seed;
	if (ref->moves) {
		moves_compute(ref->moves, ref->unit, block);
		return;
	}
	if (ref->generated) {
		ref->generated(block, ref->program);
		return;
	}
	if (!ref->iteration) {
		matrix_compute(ref, block);
		return;
	}
	for (uint32_t i = 0; i < work->iterations; i++)
		for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++)
			ref->iteration(&(struct thread_state){block, thread,
							      work->first_iteration + i,
							      .unit = ref->unit},
				       ref);
}
