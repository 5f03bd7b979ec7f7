/* The benchmarks' kernels against their C references. */
#include <math.h>

#include "kernel/bench_triad.h"
#include "kernel/catalog.h"
#include "support/device.h"

#define MEMORY (256 * KIB)
#define START (8 * KIB)
#define FLIP (UINT64_C(1) << 37)

static void fill(struct device_under_test *device, uint64_t offset, uint64_t bytes,
		 struct pattern pattern)
{
	run_sweep(device, &(struct sweep){&kernel_fill, offset, offset, bytes, .next = pattern});
}

static void spoil(struct device_under_test *device, uint64_t offset)
{
	const uint64_t word = *get_words(device, offset, 1) ^ FLIP;

	put_words(device, offset, &word, 1);
}

static struct outcome run(struct device_under_test *device, struct launch launch)
{
	struct outcome outcome;

	assert_call(device, launch_run(&device->loader, &launch, &outcome));
	ck_assert_msg(outcome.proven, "%s gave no proof", launch.kernel->entry);
	return outcome;
}

static void assert_found(const struct bad_word *found, uint64_t offset, struct pattern pattern)
{
	ck_assert_uint_eq(found->offset, offset);
	ck_assert_uint_eq(found->expected, pattern_word(&pattern, offset / WORD_BYTES));
	ck_assert_uint_eq(found->actual, found->expected ^ FLIP);
}

static double as_double(uint64_t word)
{
	double value;

	memcpy(&value, &word, sizeof(value));
	return value;
}

static const uint64_t array_sizes[] = {LINE_BYTES, 16 * KIB, 40 * KIB + LINE_BYTES};

START_TEST(triad_adds_and_passes_on_no_fault)
{
	struct device_under_test *device = open_device(MEMORY);
	const uint64_t bytes = array_sizes[_i];
	const struct triad triad = triad_plan(START, bytes, (uint64_t)_i);
	const uint64_t faults[] = {triad.first.offset + 8, triad.second.offset + bytes - 8};
	struct outcome outcome;

	fill(device, 0, MEMORY, pattern_constant(0));
	fill(device, triad.first.offset, bytes, triad.first.holds);
	fill(device, triad.second.offset, bytes, triad.second.holds);

	const uint64_t words = bytes / WORD_BYTES;
	const uint64_t *given = get_words(device, START, 2 * words);

	spoil(device, faults[0]);
	spoil(device, faults[1]);
	device->gpu.launch_bytes = 24 * KIB;
	assert_call(device, triad_run(&device->loader, &device->arena, &triad, &outcome));
	ck_assert(outcome.proven);
	ck_assert_uint_eq(outcome.bad_words, 2);
	assert_found(&outcome.found[0], faults[0], triad.first.holds);
	assert_found(&outcome.found[1], faults[1], triad.second.holds);

	const uint64_t *sums = get_words(device, triad.sum.offset, words + 1);
	uint64_t wrong = 0;

	for (uint64_t i = 0; i < words; i++)
		wrong += as_double(sums[i]) !=
				 fma(3, as_double(given[words + i]), as_double(given[i])) ||
			 sums[i] !=
				 pattern_word(&triad.sum.holds, triad.sum.offset / WORD_BYTES + i);
	ck_assert_uint_eq(wrong, 0);
	ck_assert_uint_eq(sums[words], 0);
}
END_TEST

/* Both sides are differences of doubles with one exponent, so the test itself rounds nothing. */
START_TEST(the_hinted_copy_checks_and_copies_like_the_plain_one)
{
	struct device_under_test *device = open_device(MEMORY);
	const uint64_t bytes = array_sizes[_i] + WORD_BYTES;
	const struct pattern pattern = pattern_random((uint64_t)_i);
	char *reason = NULL;

	if (!loader_offer(&device->loader, &module_hinted, &reason)) {
		ck_assert_ptr_nonnull(keep(reason));
		return;
	}
	fill(device, 0, MEMORY, pattern_constant(0));
	fill(device, START, bytes, pattern);
	spoil(device, START + 8);

	const struct outcome outcome =
		run_sweep(device, &(struct sweep){&kernel_copy_hinted, START, MEMORY / 2, bytes,
						  .want = pattern});
	const uint64_t words = bytes / WORD_BYTES;
	const uint64_t *copied = get_words(device, MEMORY / 2, words + 1);

	ck_assert_uint_eq(outcome.bad_words, 1);
	assert_found(outcome.found, START + 8, pattern);
	for (uint64_t i = 0; i <= words; i++)
		if (copied[i] != (i < words ? pattern_word(&pattern, START / WORD_BYTES + i) : 0))
			ck_abort_msg("word %d is wrong", (int)i);
}
END_TEST

START_TEST(triad_is_exact_at_the_end_of_huge_arrays)
{
	const uint64_t bytes = 1024 * GIB;
	const uint64_t last = bytes / WORD_BYTES - 1;

	for (uint64_t seed = 0; seed < 200; seed++) {
		const struct triad triad = triad_plan(0, bytes, seed);
		const double first = as_double(pattern_word(&triad.first.holds, last));
		const double second = as_double(pattern_word(&triad.second.holds, 2 * last + 1));
		const double sum = as_double(pattern_word(&triad.sum.holds, 3 * last + 2));

		ck_assert(sum - 4 * second == first - second);
	}
}
END_TEST

static const uint64_t window_sizes[] = {4 * KIB, 64 * KIB};

/* Against zeros, each bit's total is that of the whole window: no word is left out or read twice.
 */
static void assert_reads_each_word(struct device_under_test *device, struct launch launch,
				   uint64_t times)
{
	const uint64_t words = launch.arguments.words;
	const struct pattern pattern = pattern_random(7);
	uint64_t by_bit[WORD_BITS] = {0};

	fill(device, 0, MEMORY, pattern);
	launch.arguments.want = pattern_moved(pattern, START / WORD_BYTES, 0);
	ck_assert_uint_eq(run(device, launch).bad_words, 0);

	spoil(device, START + words * WORD_BYTES - 24);

	struct outcome outcome = run(device, launch);

	ck_assert_uint_eq(outcome.bad_words, times);
	assert_found(&outcome.found[0], START + words * WORD_BYTES - 24, pattern);

	const uint64_t *held = get_words(device, START, words);

	for (uint64_t i = 0; i < words; i++)
		for (size_t bit = 0; bit < WORD_BITS; bit++)
			by_bit[bit] += times * (held[i] >> bit & 1);
	launch.arguments.want = pattern_constant(0);
	outcome = run(device, launch);
	ck_assert_uint_eq(outcome.bad_words, times * words);
	ck_assert_mem_eq(outcome.by_bit, by_bit, sizeof(by_bit));
}

static struct kernel_arguments window(const struct device_under_test *device, uint64_t bytes)
{
	return window_at(&device->arena, START, bytes, pattern_constant(0));
}

START_TEST(scattered_orders_read_each_word_once)
{
	struct device_under_test *device = open_device(MEMORY);
	const struct kernel_arguments words = window(device, window_sizes[_i]);

	assert_reads_each_word(device, launch_random(words, 0x1234567), 1);
	assert_reads_each_word(device, launch_strided(words, 64), 1);
	assert_reads_each_word(device, launch_strided(words, 2 * KIB), 1);
}
END_TEST

START_TEST(reread_reads_each_word_on_each_lap)
{
	struct device_under_test *device = open_device(MEMORY);

	assert_reads_each_word(device, launch_reread(window(device, array_sizes[_i]), 3), 3);
}
END_TEST

START_TEST(chase_visits_every_line_in_one_cycle)
{
	struct device_under_test *device = open_device(MEMORY);
	const uint64_t bytes = window_sizes[_i];
	const uint64_t lines = bytes / LINE_BYTES;
	const struct pattern pattern = chase_pattern(START, (uint64_t)_i);
	const struct kernel_arguments words = window_at(&device->arena, START, bytes, pattern);
	const uint64_t last = START + chase_index(&words, lines - 1) * WORD_BYTES;

	for (uint64_t hops = 1; hops <= lines; hops++)
		ck_assert((chase_index(&words, hops) == 0) == (hops == lines));
	fill(device, START, bytes, pattern);
	spoil(device, last);
	ck_assert_uint_eq(run(device, launch_chase(words, lines - 1)).bad_words, 0);

	const struct outcome outcome = run(device, launch_chase(words, 2 * lines));

	ck_assert_uint_eq(outcome.bad_words, 2);
	assert_found(&outcome.found[0], last, pattern);
}
END_TEST

START_TEST(chase_through_junk_stays_in_bounds)
{
	struct device_under_test *device = open_device(MEMORY);

	fill(device, 0, MEMORY, pattern_random(1));
	ck_assert_uint_eq(run(device, launch_chase(window(device, 4 * KIB), 100)).bad_words, 100);
}
END_TEST

START_TEST(shared_reread_checks_what_the_block_wrote)
{
	struct device_under_test *device = open_device(MEMORY);
	const struct pattern pattern = pattern_random(3);

	ck_assert_uint_eq(run(device, launch_shared(pattern, 5, 3)).bad_words, 0);
	/* A step that comes to each of a thread's eight words. */
	for (uint64_t offset = 0; offset < SHARED_TILE_BYTES; offset += 2056) {
		const struct outcome outcome =
			run(device, launch_shared_planted(pattern, offset, FLIP));

		ck_assert_uint_eq(outcome.bad_words, 1);
		assert_found(&outcome.found[0], offset, pattern);
	}
}
END_TEST

/* Up from the first half of a host buffer and, for an exchange, down into the second. */
START_TEST(link_kernels_move_exactly_their_words)
{
	enum { WORDS = 9001, HALF = 9216 };
	struct device_under_test *device = open_device(MEMORY);
	const struct kernel *kernel = _i ? &kernel_exchange : &kernel_transfer;
	const cuda_address memory = arena_piece(&device->arena, 0, MEMORY).address;
	const uint64_t half_bytes = HALF * (uint64_t)WORD_BYTES;
	struct host_buffer host;
	struct outcome outcome;
	struct batch batch;
	uint64_t wrong = 0;

	assert_call(device, host_buffer_create(&device->gpu, &host, 2 * half_bytes));
	for (uint64_t i = 0; i < 2 * (uint64_t)HALF; i++)
		host.words[i] = ~i;
	fill(device, 0, MEMORY, pattern_linear(0, 1));

	const struct kernel_arguments arguments = {
		host.address, memory, WORDS,
		.shape = {memory + half_bytes, host.address + half_bytes}};

	assert_call(device, batch_begin(&batch, &device->loader, &module_bench) &&
				    launch_over_words(&batch, kernel, false, arguments) &&
				    batch_end(&batch, &outcome));
	ck_assert(outcome.proven);

	const uint64_t *arrived = get_words(device, 0, HALF);

	for (uint64_t i = 0; i < HALF; i++)
		wrong += arrived[i] != (i < WORDS ? ~i : i) ||
			 host.words[HALF + i] != (_i && i < WORDS ? HALF + i : ~(HALF + i));
	assert_call(device, host_buffer_destroy(&device->gpu, &host));
	ck_assert_uint_eq(wrong, 0);
}
END_TEST

TEST_MAIN(EACH(triad_adds_and_passes_on_no_fault, array_sizes),
	  EACH(the_hinted_copy_checks_and_copies_like_the_plain_one, array_sizes),
	  ONCE(triad_is_exact_at_the_end_of_huge_arrays),
	  EACH(scattered_orders_read_each_word_once, window_sizes),
	  EACH(reread_reads_each_word_on_each_lap, array_sizes),
	  EACH(chase_visits_every_line_in_one_cycle, window_sizes),
	  ONCE(chase_through_junk_stays_in_bounds), ONCE(shared_reread_checks_what_the_block_wrote),
	  {link_kernels_move_exactly_their_words, 2})
