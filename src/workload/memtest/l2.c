/* Windows small enough to stay in L2, one after another until they have been all over it. */
#include "workload/memtest/memtest.h"

#include "workload/bench/measure.h"

enum { WINDOWS = 64, MOST_REPEATS = 32 };

/* One launch reads each word from one multiprocessor, and so from one side of a split L2. */
static void reread(struct pass *pass, struct region *window)
{
	const uint64_t repeats = smaller(enough_to_time(pass) / window->bytes / 4, MOST_REPEATS);
	const struct chunk piece =
		arena_piece(&pass->session->arena, window->offset, window->bytes);

	if (repeats > 1 && piece.bytes == window->bytes && pass_is_live(pass))
		bench_read(pass, window, launch_reread(window_of(pass, window), repeats));
}

static void l2_run(struct pass *pass)
{
	const uint64_t bytes = l2_window_bytes(pass->session, pass->params.bytes);

	pass->count_as = "l2-resident";
	pass->working_set_bytes = bytes;
	for (uint64_t i = 0; i < WINDOWS; i++) {
		struct region window =
			pass_part(pass, i % (pass->params.bytes / bytes) * bytes, bytes);

		if (!pass_is_live(pass) || !randomise_l2(pass->session, pass_random(pass)))
			return;
		pass_fill(pass, &window, pass_random_pattern(pass));
		pass_verify(pass, &window);
		reread(pass, &window);
		pass_rewrite(pass, &window, pattern_inverse(window.holds));
		pass_verify(pass, &window);
		reread(pass, &window);
	}
}

const struct test memtest_l2 = {
	.name = "l2",
	.group = "cache",
	.summary = "bad cells in the L2 cache",
	.run = l2_run,
	.sweeps = 1,
	.rows = "l2-resident",
};
