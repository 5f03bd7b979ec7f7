/* fill, verify, rewrite, copy and their kin against the C reference, at awkward lengths. */
#include "base/alloc.h"
#include "kernel/catalog.h"
#include "support/device.h"

/* Round a vector, a warp, a block and a tile, with a buffer that is aligned for vectors or not. */
static const struct extent {
	uint64_t first;
	uint64_t words;
} extents[] = {{2, 1},	  {2, 2},    {2, 3},	{2, 31},   {2, 65}, {2, 511},  {2, 513}, {2, 2047},
	       {2, 2048}, {2, 2049}, {2, 4096}, {2, 6145}, {3, 1},  {3, 2048}, {3, 4099}};

enum { ARENA_WORDS = 16384, SECOND_HALF = ARENA_WORDS / 2 };
#define BACKGROUND UINT64_C(0xa5a5a5a5deadbeef)

struct fixture {
	struct device_under_test *device;
	uint64_t *model; /* what the memory should hold */
	uint64_t first;
	uint64_t words;
};

static struct pattern nth_pattern(size_t n)
{
	const struct pattern patterns[] = {
		pattern_random(0x1234567890abcdef),
		pattern_inverse(pattern_linear(0xfffffffffffff000, 0x100000001)),
		pattern_flipped(pattern_rotating(0x8000000100000003, 61), 0xff00),
	};

	return patterns[n % ARRAY_LENGTH(patterns)];
}

static void model_pattern(struct fixture *fixture, uint64_t first, struct pattern pattern)
{
	for (uint64_t i = first; i < first + fixture->words; i++)
		fixture->model[i] = pattern_word(&pattern, i);
}

static void upload_model(struct fixture *fixture)
{
	put_words(fixture->device, 0, fixture->model, ARENA_WORDS);
}

static struct device_under_test *small_device(void)
{
	return open_device((uint64_t)ARENA_WORDS * WORD_BYTES);
}

static struct fixture fixture_for(struct device_under_test *device, struct extent extent)
{
	struct fixture fixture = {device, keep(allocate(ARENA_WORDS, WORD_BYTES)), extent.first,
				  extent.words};

	for (uint64_t i = 0; i < ARENA_WORDS; i++)
		fixture.model[i] = BACKGROUND;
	upload_model(&fixture);
	return fixture;
}

/* All of the memory, so that a write outside the sweep shows too. */
static void assert_model(struct fixture *fixture)
{
	const uint64_t *words = get_words(fixture->device, 0, ARENA_WORDS);

	for (uint64_t i = 0; i < ARENA_WORDS; i++)
		if (words[i] != fixture->model[i])
			ck_abort_msg("word %d is %llx, not %llx", (int)i,
				     (unsigned long long)words[i],
				     (unsigned long long)fixture->model[i]);
}

static struct outcome sweep_all(struct fixture *fixture, struct sweep sweep)
{
	sweep.source = fixture->first * WORD_BYTES;
	sweep.target = sweep.target ? sweep.target : sweep.source;
	sweep.bytes = fixture->words * WORD_BYTES;
	return run_sweep(fixture->device, &sweep);
}

/* Flips a bit in the first word and another in the last, on the device and in the model. */
static void spoil_ends(struct fixture *fixture)
{
	fixture->model[fixture->first] ^= UINT64_C(1) << 5;
	fixture->model[fixture->first + fixture->words - 1] ^= UINT64_C(1) << 63;
	upload_model(fixture);
}

static void assert_ends_found(const struct fixture *fixture, const struct outcome *outcome,
			      struct pattern want)
{
	const uint64_t ends[] = {fixture->first, fixture->first + fixture->words - 1};

	ck_assert_uint_eq(outcome->bad_words, fixture->words > 1 ? 2 : 1);
	ck_assert_uint_eq(outcome->found_count, outcome->bad_words);
	ck_assert_uint_eq(outcome_bits(outcome), UINT64_C(1) << 5 | UINT64_C(1) << 63);
	for (uint64_t i = 0; i < outcome->found_count; i++) {
		ck_assert_uint_eq(outcome->found[i].offset, ends[i] * WORD_BYTES);
		ck_assert_uint_eq(outcome->found[i].expected, pattern_word(&want, ends[i]));
		ck_assert_uint_eq(outcome->found[i].actual, fixture->model[ends[i]]);
		ck_assert_uint_gt(outcome->by_sm[outcome->found[i].sm], 0);
	}
}

static void fill_writes_the_pattern_and_nothing_else(struct fixture fixture)
{
	for (size_t n = 0; n < 3; n++) {
		sweep_all(&fixture, (struct sweep){&kernel_fill, .next = nth_pattern(n),
						   .downwards = n == 1});
		model_pattern(&fixture, fixture.first, nth_pattern(n));
		assert_model(&fixture);
	}
}

static void verify_finds_exactly_the_wrong_words(struct fixture fixture)
{
	for (size_t n = 0; n < 3; n++) {
		const struct sweep sweep = {&kernel_verify, .want = nth_pattern(n)};

		model_pattern(&fixture, fixture.first, sweep.want);
		upload_model(&fixture);
		ck_assert_uint_eq(sweep_all(&fixture, sweep).bad_words, 0);
		spoil_ends(&fixture);

		const struct outcome outcome = sweep_all(&fixture, sweep);

		assert_ends_found(&fixture, &outcome, sweep.want);
		assert_model(&fixture);
	}
}

static void rewriters_replace_all_but_the_evidence(struct fixture fixture)
{
	const struct kernel *const kernels[] = {&kernel_rewrite, &kernel_rewrite, &kernel_swap,
						&kernel_shuffle};
	const uint64_t last = fixture.first + fixture.words - 1;

	for (size_t n = 0; n < ARRAY_LENGTH(kernels); n++) {
		const struct sweep sweep = {kernels[n], .want = nth_pattern(n),
					    .next = nth_pattern(n + 1),
					    .shape = {0x9999 * fixture.words}, .downwards = n == 1};

		model_pattern(&fixture, fixture.first, sweep.want);
		spoil_ends(&fixture);

		const struct outcome outcome = sweep_all(&fixture, sweep);
		const uint64_t evidence[] = {fixture.model[fixture.first], fixture.model[last]};

		assert_ends_found(&fixture, &outcome, sweep.want);
		model_pattern(&fixture, fixture.first, sweep.next);
		fixture.model[fixture.first] = evidence[0];
		fixture.model[last] = evidence[1];
		assert_model(&fixture);
	}
}

static void copy_passes_on_the_right_value_for_a_wrong_word(struct fixture fixture)
{
	const struct sweep sweep = {&kernel_copy, .target = (uint64_t)SECOND_HALF * WORD_BYTES,
				    .want = nth_pattern(0), .flip = 0xf00000000000000f};

	model_pattern(&fixture, fixture.first, sweep.want);
	spoil_ends(&fixture);

	const struct outcome outcome = sweep_all(&fixture, sweep);

	assert_ends_found(&fixture, &outcome, sweep.want);
	model_pattern(
		&fixture, SECOND_HALF,
		pattern_flipped(pattern_moved(sweep.want, fixture.first, SECOND_HALF), sweep.flip));
	assert_model(&fixture);
}

static void compare_finds_what_changed_after_a_plain_copy(struct fixture fixture)
{
	struct sweep sweep = {&kernel_plain_copy, .target = (uint64_t)SECOND_HALF * WORD_BYTES};

	model_pattern(&fixture, fixture.first, nth_pattern(0));
	upload_model(&fixture);
	sweep_all(&fixture, sweep);
	model_pattern(&fixture, SECOND_HALF,
		      pattern_moved(nth_pattern(0), fixture.first, SECOND_HALF));
	assert_model(&fixture);

	sweep.kernel = &kernel_compare;
	ck_assert_uint_eq(sweep_all(&fixture, sweep).bad_words, 0);
	spoil_ends(&fixture);

	const struct outcome outcome = sweep_all(&fixture, sweep);

	assert_ends_found(&fixture, &outcome, nth_pattern(0));
}

static void partial_writers_touch_only_their_part(struct fixture fixture)
{
	const struct pattern next = nth_pattern(0);
	const uint64_t position = 2 * (fixture.words % 3) + 2;
	const uint64_t parts = UINT64_C(0xff00) | UINT64_C(0xffff) << 8 * position;

	sweep_all(&fixture, (struct sweep){&kernel_patch, .next = next, .shape = {1, 1}});
	sweep_all(&fixture, (struct sweep){&kernel_patch, .next = next, .shape = {position, 2}});
	sweep_all(&fixture, (struct sweep){&kernel_toggle, .flip = 0x8001400220041008});
	for (uint64_t i = fixture.first; i < fixture.first + fixture.words; i++)
		fixture.model[i] = ((BACKGROUND & ~parts) | (pattern_word(&next, i) & parts)) ^
				   0x8001400220041008;
	assert_model(&fixture);

	for (uint64_t others = 0; others < 2; others++) {
		const struct pattern word = pattern_constant(others);

		sweep_all(&fixture, (struct sweep){&kernel_sieve, .next = word,
						   .shape = {fixture.words % 20, others}});
		for (uint64_t i = fixture.first; i < fixture.first + fixture.words; i++)
			if ((i % 20 != fixture.words % 20) == others)
				fixture.model[i] = others;
		assert_model(&fixture);
	}
}

static void (*const checks[])(struct fixture fixture) = {
	fill_writes_the_pattern_and_nothing_else,
	verify_finds_exactly_the_wrong_words,
	rewriters_replace_all_but_the_evidence,
	copy_passes_on_the_right_value_for_a_wrong_word,
	compare_finds_what_changed_after_a_plain_copy,
	partial_writers_touch_only_their_part,
};

START_TEST(kernels_match_the_reference_at_every_length)
{
	struct device_under_test *device = small_device();

	for (size_t i = 0; i < ARRAY_LENGTH(extents); i++)
		checks[_i](fixture_for(device, extents[i]));
}
END_TEST

static const struct kernel *const checkers[] = {&kernel_verify, &kernel_rewrite, &kernel_copy};

START_TEST(every_place_in_a_tile_is_compared)
{
	const struct kernel *kernel = checkers[_i];
	const uint64_t tile_words = kernel_tile_words(kernel);
	struct fixture fixture = fixture_for(small_device(), (struct extent){0, 2 * tile_words});
	const struct pattern want = nth_pattern(0);
	const uint64_t target = kernel == &kernel_copy ? (uint64_t)SECOND_HALF * WORD_BYTES : 0;

	/* One fault alone each time: a second would bring the whole warp to the cold path. */
	for (uint64_t place = 0; place < 2 * tile_words / kernel->threads; place++) {
		const uint64_t thread = place * 13 % kernel->threads;
		const uint64_t index = 2 * (place / 2 * kernel->threads + thread) + place % 2;
		const uint64_t bit = place * 29 % WORD_BITS;

		model_pattern(&fixture, 0, want);
		fixture.model[index] ^= UINT64_C(1) << bit;
		put_words(fixture.device, 0, fixture.model, fixture.words);

		const struct outcome outcome =
			sweep_all(&fixture, (struct sweep){kernel, .want = want, .next = want,
							   .target = target});

		ck_assert_uint_eq(outcome.bad_words, 1);
		ck_assert_uint_eq(outcome.found[0].offset, index * WORD_BYTES);
		ck_assert_uint_eq(outcome.found[0].expected, pattern_word(&want, index));
		ck_assert_uint_eq(outcome.found[0].actual, fixture.model[index]);
		ck_assert_uint_eq(outcome.by_bit[bit], 1);
	}
}
END_TEST

START_TEST(counts_are_exact_when_every_word_is_wrong)
{
	struct fixture fixture = fixture_for(small_device(), (struct extent){0, 6145});
	const struct pattern want = nth_pattern(0);
	const struct pattern next = nth_pattern(1);
	const struct outcome read =
		sweep_all(&fixture, (struct sweep){&kernel_verify, .want = want});
	const struct outcome outcome =
		sweep_all(&fixture, (struct sweep){&kernel_rewrite, .want = want, .next = next});

	ck_assert_uint_eq(read.bad_words, fixture.words);
	ck_assert_uint_eq(outcome.bad_words, fixture.words);
	ck_assert_uint_eq(outcome.found_count, RECORD_SLOTS);
	for (uint64_t bit = 0; bit < WORD_BITS; bit++) {
		uint64_t flips = 0;

		for (uint64_t i = 0; i < fixture.words; i++)
			flips += (pattern_word(&want, i) ^ BACKGROUND) >> bit & 1;
		ck_assert_uint_eq(read.by_bit[bit], flips);
		ck_assert_uint_eq(outcome.by_bit[bit], flips);
	}
	model_pattern(&fixture, 0, next);
	for (uint64_t i = 0; i < outcome.found_count; i++)
		fixture.model[outcome.found[i].offset / WORD_BYTES] = BACKGROUND;
	assert_model(&fixture);
}
END_TEST

TEST_MAIN(EACH(kernels_match_the_reference_at_every_length, checks),
	  EACH(every_place_in_a_tile_is_compared, checkers),
	  ONCE(counts_are_exact_when_every_word_is_wrong))
