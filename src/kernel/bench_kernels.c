#include "kernel/bench_kernels.h"

#include "kernel/catalog.h"

enum { LINE_WORDS = LINE_BYTES / WORD_BYTES, MOST_REPEATS = 65535 };

extern const char ptx_bench[], ptx_hinted[];

const struct kernel kernel_triad = {&module_bench, "triad", 256, 4};
const struct kernel kernel_reread_shared = {&module_bench, "reread_shared", 256, 8};
const struct kernel kernel_chase = {&module_bench, "chase", 32, 1};
const struct kernel kernel_verify_random = {&module_bench, "verify_random", 512, 4};
const struct kernel kernel_verify_strided = {&module_bench, "verify_strided", 512, 4};
const struct kernel kernel_transfer = {&module_bench, "transfer", 128, 2};
const struct kernel kernel_exchange = {&module_bench, "exchange", 256, 16};

const struct module module_bench = {ptx_bench,
				    KERNELS(&kernel_triad, &kernel_reread_shared, &kernel_chase,
					    &kernel_verify_random, &kernel_verify_strided,
					    &kernel_transfer, &kernel_exchange)};

static const struct kernel kernel_release = {&module_hinted, "release", 256, 8};
const struct kernel kernel_copy_hinted = {&module_hinted, "copy_hinted", 256, 4,
					  .release = &kernel_release};

const struct module module_hinted = {ptx_hinted, KERNELS(&kernel_copy_hinted, &kernel_release)};

struct kernel_arguments window_at(const struct arena *arena, uint64_t offset, uint64_t bytes,
				  struct pattern holds)
{
	return (struct kernel_arguments){
		.source = arena_piece(arena, offset, bytes).address,
		.words = bytes / WORD_BYTES,
		.offset = offset,
		.want = pattern_moved(holds, offset / WORD_BYTES, 0),
	};
}

static struct launch launch_once(const struct kernel *kernel, struct kernel_arguments window,
				 uint64_t shape)
{
	const struct grid grid = {.blocks = divide_up(window.words, kernel_tile_words(kernel)),
				  .words = window.words};

	window.shape[0] = shape;
	return (struct launch){kernel, grid, window};
}

struct launch launch_reread(struct kernel_arguments window, uint64_t repeats)
{
	struct launch launch = launch_once(&kernel_verify, window, 0);

	launch.arguments.tile_step = 1;
	launch.arguments.whole_tiles = (uint32_t)(window.words / kernel_tile_words(&kernel_verify));
	launch.grid.repeats = smaller(repeats, MOST_REPEATS);
	launch.grid.words *= launch.grid.repeats;
	return launch;
}

struct launch launch_random(struct kernel_arguments window, uint64_t key)
{
	return launch_once(&kernel_verify_random, window, key);
}

struct launch launch_strided(struct kernel_arguments window, uint64_t stride_bytes)
{
	return launch_once(&kernel_verify_strided, window,
			   count_bits(stride_bytes / SECTOR_BYTES - 1));
}

struct launch launch_chase(struct kernel_arguments window, uint64_t hops)
{
	window.shape[0] = hops;
	window.shape[1] = window.words - LINE_WORDS;
	return (struct launch){&kernel_chase, {.blocks = 1, .words = hops}, window};
}

/*
 * Line n leads to line n * step + first / LINE_WORDS. Modulo a power of two, such a generator has
 * the full period when the step leaves 1 over 4 and the increment is odd.
 */
struct pattern chase_pattern(uint64_t offset, uint64_t seed)
{
	const uint64_t first = random_next(&seed) | LINE_WORDS;
	const uint64_t step = random_next(&seed) << 3 | 5;

	return pattern_moved(pattern_linear(first, step), 0, offset / WORD_BYTES);
}

uint64_t chase_index(const struct kernel_arguments *window, uint64_t hops)
{
	uint64_t index = 0;

	for (uint64_t hop = 0; hop < hops; hop++)
		index = pattern_word(&window->want, index) & (window->words - LINE_WORDS);
	return index;
}

struct launch launch_shared(struct pattern pattern, uint64_t blocks, uint64_t repeats)
{
	const struct grid grid = {blocks, SHARED_TILE_BYTES,
				  blocks * repeats * (SHARED_TILE_BYTES / WORD_BYTES)};

	return (struct launch){&kernel_reread_shared, grid, {.want = pattern, .shape = {repeats}}};
}

struct launch launch_shared_planted(struct pattern pattern, uint64_t offset, uint64_t flip)
{
	struct launch launch = launch_shared(pattern, 1, 1);

	launch.arguments.shape[1] = offset / WORD_BYTES;
	launch.arguments.flip = flip;
	return launch;
}
