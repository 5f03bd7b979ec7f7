/* Reading shared memory, on all multiprocessors at once. */
#include "workload/bench/measure.h"

/* Every card keeps four blocks resident, and shared memory is about four times as fast as L2. */
enum { BLOCKS_PER_SM = 4, SPEED_OVER_L2 = 4 };

static bool run_shared(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct launch *launch = step->context;
	const uint64_t planted = launch->arguments.flip;

	if (!launch_run(pass->loader, launch, outcome))
		return false;
	if (planted && !outcome_remove(outcome, launch->arguments.shape[1] * WORD_BYTES, planted) &&
	    outcome->bad_words == 0)
		outcome->proven = false;
	return true;
}

static void read_shared(struct pass *pass, struct launch launch)
{
	pass_step(pass, &(struct step){
				.name = launch.kernel->entry,
				.counted = "read",
				.reach = REACH_SHARED,
				.space = SPACE_SHARED,
				.bytes_checked = launch.grid.words * WORD_BYTES,
				.run = run_shared,
				.context = &launch,
			});
}

static void shared_run(struct pass *pass)
{
	const uint64_t blocks = BLOCKS_PER_SM * pass->session->record->device.multiprocessors;
	const uint64_t repeats =
		divide_up(SPEED_OVER_L2 * enough_to_time(pass), blocks * SHARED_TILE_BYTES);
	const struct pattern pattern = pass_linear_pattern(pass);
	const uint64_t offset = round_down(pass_random(pass) % SHARED_TILE_BYTES, WORD_BYTES);
	const uint64_t flip = UINT64_C(1) << pass_random(pass) % WORD_BITS;

	pass->working_set_bytes = blocks * SHARED_TILE_BYTES;
	pass->measuring = false;
	read_shared(pass, launch_shared_planted(pattern, offset, flip));
	pass->measuring = true;
	read_shared(pass, launch_shared(pattern, blocks, repeats));
	read_shared(pass, launch_shared(pattern_inverse(pattern), blocks, repeats));
}

DEFINE_TEST(bench_shared, "shared", "cache", "reading from shared memory", .run = shared_run,
	    .module = &module_bench);
