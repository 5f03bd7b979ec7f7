/* As much shared memory as a block can have, on every multiprocessor. */
#include "workload/memtest/memtest.h"

#include "kernel/catalog.h"
#include "workload/bench/measure.h"

/* Where a block cannot have all of it, blocks that run side by side share out the rest. */
enum { FEWEST_BLOCKS_PER_SM = 16, MOST_BLOCKS_PER_SM = 128, TRIES = 8 };

struct scrub {
	struct grid grid;
	uint64_t planted_flip;
	uint64_t sms_visited;
};

/* The kernel writes the planted word wrong in both of its rounds. */
static bool take_planted(const struct scrub *scrub, uint64_t index, struct outcome *outcome)
{
	uint64_t found = 0;

	while (found < 2 && outcome_remove(outcome, index * WORD_BYTES, scrub->planted_flip))
		found++;
	return found == 2;
}

static bool launch_scrub(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	struct scrub *scrub = step->context;
	const uint64_t words = scrub->grid.shared_bytes / WORD_BYTES;
	const struct kernel_arguments arguments = {
		.words = words,
		.flip = scrub->planted_flip,
		.want = step->leaves,
		.next = pattern_inverse(step->leaves),
		.shape = {step->leaves.key % words},
	};

	scrub->grid.words = 2 * words * scrub->grid.blocks;
	if (!launch_run(pass->loader,
			&(struct launch){&kernel_scrub_shared, scrub->grid, arguments}, outcome))
		return false;
	scrub->sms_visited = outcome->sms_visited;
	if (scrub->planted_flip && !take_planted(scrub, arguments.shape[0], outcome))
		outcome->proven = false;
	return true;
}

static void scrub_step(struct pass *pass, struct scrub *scrub)
{
	pass_step(pass, &(struct step){
				.name = "shared-resident",
				.counted = "read + written",
				.reach = REACH_SHARED,
				.space = SPACE_SHARED,
				.leaves = pass_linear_pattern(pass),
				.bytes_checked = 4 * scrub->grid.shared_bytes * scrub->grid.blocks,
				.run = launch_scrub,
				.context = scrub,
			});
}

static void shared_memory_run(struct pass *pass)
{
	const uint64_t sms = smaller(pass->session->record->device.multiprocessors, SM_SLOTS);
	struct scrub scrub = {.grid.blocks = 1, .planted_flip = 1};

	if (!gpu_shared_bytes(&pass->session->gpu, &scrub.grid.shared_bytes))
		return;
	pass->working_set_bytes = scrub.grid.shared_bytes * sms;
	pass->measuring = false;
	scrub_step(pass, &scrub);

	const uint64_t per_sm =
		smaller(enough_to_time(pass) / pass->working_set_bytes, MOST_BLOCKS_PER_SM);

	pass->measuring = true;
	scrub = (struct scrub){
		.grid = {sms * larger(per_sm, FEWEST_BLOCKS_PER_SM), scrub.grid.shared_bytes}};
	for (int try = 0; try < TRIES && scrub.sms_visited < sms; try++)
		scrub_step(pass, &scrub);
	if (pass_is_live(pass) && scrub.sms_visited < sms)
		pass_lose_proof(pass, "not every multiprocessor was reached");
}

const struct test memtest_shared_memory = {
	.name = "shared-memory",
	.group = "cache",
	.summary = "bad cells in any multiprocessor's shared memory",
	.run = shared_memory_run,
	.module = &module_memtest,
	.sweeps = 1,
	.rows = "shared-resident",
};
