/* Words that are read from each multiprocessor's L1, just after they came into it. */
#include "workload/memtest/memtest.h"

#include "kernel/catalog.h"
#include "workload/bench/measure.h"
#include "workload/engine/plant.h"

/* Eight times the largest L1, so that every cache line is used. */
#define BYTES_FOR_EACH_SM (2 * MIB)

/* A small window is read several times over, to give every multiprocessor a block. */
enum { FEWEST_BLOCKS_FOR_EACH_SM = 4, TRIES = 8 };

struct reread {
	uint64_t fewest_blocks;
	uint64_t sms_visited;
};

static bool run_reread(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	struct reread *reread = step->context;
	struct launch launch = {&kernel_reread_l1, .arguments = window_of(pass, step->checks)};
	const uint64_t tiles = divide_up(launch.arguments.words, kernel_reread_l1.threads);
	const uint64_t visits = divide_up(reread->fewest_blocks, tiles);

	launch.grid = (struct grid){tiles * visits, .words = launch.arguments.words * visits};
	launch.arguments.shape[0] = tiles;
	if (!launch_run(pass->loader, &launch, outcome))
		return false;
	reread->sms_visited = outcome->sms_visited;
	return true;
}

/* Returns how many multiprocessors took part. */
static uint64_t reread_step(struct pass *pass, struct region *window, uint64_t fewest_blocks)
{
	struct reread reread = {fewest_blocks};

	pass_step(pass, &(struct step){
				.name = pass->count_as,
				.counted = "read",
				.checks = window,
				.bytes_checked = window->bytes,
				.run = run_reread,
				.context = &reread,
			});
	return reread.sms_visited;
}

static void reread_everywhere(struct pass *pass, struct region *window, uint64_t sms)
{
	for (uint64_t try = 1; try <= TRIES; try++)
		if (reread_step(pass, window, try * sms * FEWEST_BLOCKS_FOR_EACH_SM) >= sms ||
		    !pass_is_live(pass))
			return;
	pass_lose_proof(pass, "not every multiprocessor was reached");
}

static void l1_run(struct pass *pass)
{
	const uint64_t sms = smaller(pass->session->record->device.multiprocessors, SM_SLOTS);
	const struct chunk piece =
		arena_piece(&pass->session->arena, pass->params.offset,
			    smaller(pass->params.bytes, sms * BYTES_FOR_EACH_SM));
	struct region window = pass_part(pass, 0, piece.bytes);

	pass->count_as = "l1-reread";
	pass->working_set_bytes = window.bytes;
	bench_prepare(pass, &window, pass_random_pattern(pass));
	pass_plant(pass, &window);
	(void)reread_step(pass, &window, 1);
	reread_everywhere(pass, &window, sms);
	bench_prepare(pass, &window, pattern_inverse(window.holds));
	reread_everywhere(pass, &window, sms);
}

const struct test memtest_l1 = {
	.name = "l1",
	.group = "cache",
	.summary = "bad cells in any multiprocessor's L1 cache",
	.run = l1_run,
	.module = &module_memtest,
	.sweeps = 1,
	.rows = "l1-reread",
};
