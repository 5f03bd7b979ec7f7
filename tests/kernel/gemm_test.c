/* The kernels of a matrix product against the C reference, and that against a plain product. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "reference/pattern.h"
#include "support/device.h"
#include "workload/gemm/product.h"

static double value_of(uint16_t bf16)
{
	const uint32_t bits = (uint32_t)bf16 << 16;
	float value;

	memcpy(&value, &bits, sizeof(value));
	return (double)value;
}

/* A tensor core keeps at least 23 bits below the highest, so no partial sum may need more. */
static void assert_plain_sum(const struct gemm_data *data, uint32_t row, uint32_t column,
			     uint32_t depth)
{
	const double expected = value_of(gemm_output(data, row, column));
	double unit = ldexp(1, ilogb(expected));
	double sum = 0;

	/* An output is an odd multiple of the unit. */
	while (fmod(expected, unit) != 0)
		unit /= 2;
	for (uint32_t k = 0; k < depth; k++) {
		const double product = value_of(gemm_operand(data, GEMM_A, row, k, depth)) *
				       value_of(gemm_operand(data, GEMM_B, column, k, depth));

		sum += product;
		if (product == 0 || fmod(product, unit) != 0 || fabs(sum) >= 0x1p23 * unit)
			ck_abort_msg("element %u of %u adds %g, and gives %g", k, depth,
				     product / unit, sum / unit);
	}
	ck_assert_double_eq(sum, expected);
}

START_TEST(the_closed_form_is_the_exact_sum)
{
	for (uint32_t depth = 32; depth <= 8192; depth *= 2)
		for (uint32_t seed = 0; seed < 40; seed++) {
			const struct gemm_data data = gemm_data_of(seed + depth);

			assert_plain_sum(&data, seed * 199, 8191 - seed * 101, depth);
		}
}
END_TEST

/* Each has several tiles for a block or a band, and more stages than fit in shared memory. */
static const struct matrix_product products[] = {
	{&gemm_mma_small, 4096, 128, 32, .repeats = 1},
	{&gemm_mma_small, 64, 128, 256, .repeats = 2},
	{&gemm_mma, 256, 512, 256, .repeats = 1},
	{&gemm_wgmma, 256, 256, 512, .repeats = 1},
	{&gemm_wgmma, 512, 512, 128, .repeats = 1},
};

/* NULL if this GPU lacks the kernel. */
static struct device_under_test *open_for(const struct matrix_product *product)
{
	char *reason = NULL;

	ck_assert_int_eq(setenv("GPUSIM", "capability=9:0 shared=228K sms=6", 1), 0);

	struct device_under_test *device =
		open_device(round_down(product_offset(product, PART_END), 4 * KIB) + 4 * KIB);

	if (loader_offer(&device->loader, product->kernel->kernel.module, &reason))
		return device;
	ck_assert_msg(keep(reason) && device->gpu.architecture != 90, "%s%s", text_or(reason, ""),
		      device->error.reason);
	return NULL;
}

static struct outcome run(struct device_under_test *device, const struct matrix_product *product,
			  bool (*step)(struct loader *, const struct arena *,
				       const struct matrix_product *, struct outcome *))
{
	struct outcome outcome;

	assert_call(device, step(&device->loader, &device->arena, product, &outcome));
	ck_assert_msg(outcome.proven, "%s gave no proof", product->kernel->kernel.entry);
	return outcome;
}

static uint16_t *get_elements(struct device_under_test *device,
			      const struct matrix_product *product, enum product_part part)
{
	const uint64_t start = product_offset(product, part);

	return (uint16_t *)get_words(device, start,
				     (product_offset(product, part + 1) - start) / WORD_BYTES);
}

static void assert_operand(const struct matrix_product *product, enum gemm_side side, uint64_t rows,
			   const uint16_t *elements)
{
	const uint32_t depth = (uint32_t)product->depth;

	for (uint32_t i = 0; i < rows * depth; i++)
		if (elements[i] != gemm_operand(&product->data, side, i / depth, i % depth, depth))
			ck_abort_msg("element %u of operand %d is %#x", i, side, elements[i]);
}

static void assert_outputs(const struct matrix_product *product, const uint16_t *elements)
{
	const uint32_t rows = (uint32_t)product->rows, columns = (uint32_t)product->columns;

	for (uint32_t i = 0; i < product->repeats * rows * columns; i++)
		if (elements[i] != gemm_output(&product->data, i / columns % rows, i % columns))
			ck_abort_msg("%s made %#x in row %u, column %u",
				     product->kernel->kernel.entry, elements[i], i / columns,
				     i % columns);
}

static void assert_right(struct device_under_test *device, const struct matrix_product *product)
{
	(void)run(device, product, product_make_operands);
	assert_operand(product, GEMM_A, product->rows, get_elements(device, product, PART_A));
	assert_operand(product, GEMM_B, product->columns, get_elements(device, product, PART_B));
	(void)run(device, product, product_multiply);
	assert_outputs(product, get_elements(device, product, PART_OUTPUTS));
	ck_assert_uint_eq(run(device, product, product_check).bad_words, 0);
}

START_TEST(operands_and_outputs_are_those_of_the_reference)
{
	struct matrix_product product = products[_i];

	product.offset = 384;
	product.data = gemm_data_of((uint64_t)_i);
	product.first_tile = UINT32_MAX - (uint32_t)_i;

	struct device_under_test *device = open_for(&product);

	if (!device)
		return;
	assert_right(device, &product);
	/* Then large enough for each block to make several tiles, in several bands. */
	if (!device->facts.simulated) {
		product.rows = product.columns = 4096;
		product.depth *= 4;
		assert_call(device, arena_retake(&device->arena, 256 * MIB));
		assert_right(device, &product);
	}
}
END_TEST

START_TEST(the_check_finds_each_wrong_word_and_its_maker)
{
	const struct matrix_product product = {&gemm_mma_small,	       128, 128, 32, .repeats = 2,
					       .data = gemm_data_of(1)};
	const uint64_t row_words = product.columns / WORD_ELEMENTS;
	const uint64_t start = product_offset(&product, PART_OUTPUTS);
	const uint32_t makers[8] = {3, 14, 15, 92, 65, 35, 89, 79};
	struct device_under_test *device = open_for(&product);
	uint64_t words[ARRAY_LENGTH(makers) / 2];

	if (!device)
		return;
	assert_right(device, &product);
	memcpy(words, makers, sizeof(makers));
	put_words(device, product_offset(&product, PART_MAKERS), words, ARRAY_LENGTH(words));
	for (uint64_t bit = 0; bit < WORD_BITS; bit++) {
		const uint64_t offset = start + bit * 127 * WORD_BYTES;
		const uint64_t word = *get_words(device, offset, 1) ^ UINT64_C(1) << bit;

		put_words(device, offset, &word, 1);
	}

	const struct outcome outcome = run(device, &product, product_check);

	ck_assert_uint_eq(outcome.bad_words, WORD_BITS);
	ck_assert_uint_eq(outcome.found_count, WORD_BITS);
	EACH_BAD_WORD(found, outcome) {
		const uint64_t index = (found->offset - start) / WORD_BYTES;

		ck_assert_uint_eq(found->expected ^ found->actual, UINT64_C(1) << index / 127);
		ck_assert_uint_eq(found->sm,
				  makers[index / row_words / 64 * 2 + index % row_words / 16]);
	}
}
END_TEST

START_TEST(a_product_grows_to_its_limits)
{
	struct product_limits limits = {16 * GIB, 132, 0x1p40, 0x1p43};
	const struct matrix_product full = product_largest(&gemm_wgmma, &limits);

	ck_assert(full.rows == 8192 && full.columns == 8192 && full.depth == 8192);
	ck_assert_uint_eq(full.repeats, 16);
	for (limits.bytes = MIB; limits.bytes < 4 * GIB; limits.bytes += limits.bytes / 3) {
		const struct matrix_product product = product_largest(&gemm_wgmma, &limits);

		ck_assert_uint_le(product_bytes(&product), limits.bytes);
		ck_assert_uint_gt(product_bytes(&product), limits.bytes / 4);
	}
}
END_TEST

TEST_MAIN(ONCE(the_closed_form_is_the_exact_sum),
	  EACH(operands_and_outputs_are_those_of_the_reference, products),
	  ONCE(the_check_finds_each_wrong_word_and_its_maker), ONCE(a_product_grows_to_its_limits))
