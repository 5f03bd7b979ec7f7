#include "kernel/bench_triad.h"

enum { FRACTION_BITS = 52, LOWEST_EXPONENT = 512, EXPONENTS = 1024 };

/* The fractions of an array's doubles, which rise in equal steps and never reach the exponent. */
struct ramp {
	uint64_t start;
	uint64_t step;
};

/* The start and the step are both 1 modulo 4. */
static struct ramp random_ramp(uint64_t words, uint64_t *seed)
{
	const uint64_t range = UINT64_C(1) << (FRACTION_BITS - 1);
	const uint64_t start = round_down(random_next(seed) % range, 4) + 1;

	return (struct ramp){start, round_down(random_next(seed) % (range / words), 4) + 1};
}

static struct triad_array array_of(uint64_t offset, uint64_t sign_and_exponent, struct ramp ramp)
{
	const struct pattern doubles =
		pattern_linear(sign_and_exponent << FRACTION_BITS | ramp.start, ramp.step);

	return (struct triad_array){offset, pattern_moved(doubles, 0, offset / WORD_BYTES)};
}

/*
 * With one sign and exponent, (1 + f) + 3 (1 + g) is 4 (1 + (f + 3 g) / 4): the exponent rises by
 * two, and the fraction is a ramp again. Nothing is rounded, since f + 3 g is a multiple of 4.
 */
struct triad triad_plan(uint64_t offset, uint64_t bytes, uint64_t seed)
{
	const uint64_t sign = random_next(&seed) % 2 << (WORD_BITS - 1 - FRACTION_BITS);
	const uint64_t top = sign | (LOWEST_EXPONENT + random_next(&seed) % EXPONENTS);
	const struct ramp f = random_ramp(bytes / WORD_BYTES, &seed);
	const struct ramp g = random_ramp(bytes / WORD_BYTES, &seed);
	const struct ramp sum = {(f.start + 3 * g.start) / 4, (f.step + 3 * g.step) / 4};

	return (struct triad){
		.bytes = bytes,
		.first = array_of(offset, top, f),
		.second = array_of(offset + bytes, top, g),
		.sum = array_of(offset + 2 * bytes, top + 2, sum),
	};
}

/* The launch that starts `done` bytes into the arrays. */
static struct kernel_arguments launch_from(const struct arena *arena, const struct triad *triad,
					   uint64_t done)
{
	const uint64_t offset = triad->first.offset + done;
	const struct chunk first = arena_piece(arena, offset, triad->bytes - done);
	const struct chunk second = arena_piece(arena, triad->second.offset + done, first.bytes);
	const struct chunk sum = arena_piece(arena, triad->sum.offset + done, second.bytes);
	struct kernel_arguments arguments = window_at(arena, offset, sum.bytes, triad->first.holds);

	arguments.target = sum.address;
	arguments.next = pattern_moved(triad->second.holds, offset / WORD_BYTES, 0);
	arguments.shape[0] = second.address;
	arguments.shape[1] = (triad->second.offset - triad->first.offset) / WORD_BYTES;
	return arguments;
}

bool triad_run(struct loader *loader, const struct arena *arena, const struct triad *triad,
	       struct outcome *outcome)
{
	struct batch batch;
	bool ok = batch_begin(&batch, loader, &module_bench);

	for (uint64_t done = 0; ok && done < triad->bytes;) {
		const struct kernel_arguments arguments = launch_from(arena, triad, done);

		ok = (done == 0 || gpu_limit_queue(arena->gpu)) &&
		     launch_over_words(&batch, &kernel_triad, false, arguments);
		done += arguments.words * WORD_BYTES;
	}
	return ok && batch_end(&batch, outcome);
}
