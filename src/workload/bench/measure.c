#include "workload/bench/measure.h"

#include <inttypes.h>

#include "kernel/word.h"
#include "workload/engine/plant.h"

uint64_t window_size(uint64_t bytes)
{
	uint64_t size = SMALLEST_MEMORY;

	while (size <= bytes / 2)
		size *= 2;
	return size;
}

struct region bench_window(struct pass *pass, uint64_t limit)
{
	const struct chunk piece =
		arena_piece(&pass->session->arena, pass->params.offset, pass->params.bytes);

	/* Only an experiment's window can start inside an allocation. */
	if (piece.bytes < SMALLEST_MEMORY)
		pass_lose_proof(pass, "too little of the memory is contiguous");
	pass->working_set_bytes = window_size(smaller(piece.bytes, limit));
	return pass_part(pass, 0, pass->working_set_bytes);
}

uint64_t beyond_l2(const struct pass *pass)
{
	return 32 * pass->session->record->device.l2_bytes;
}

/* A card's speed grows with its memory, so L2 reads this much in about a millisecond on any. */
uint64_t enough_to_time(const struct pass *pass)
{
	const struct session *session = pass->session;

	return smaller(session->record->memory.total_bytes / 16, session->gpu.launch_bytes);
}

void bench_prepare(struct pass *pass, struct region *region, struct pattern pattern)
{
	const bool was_measuring = pass->measuring;

	pass->measuring = false;
	pass_fill(pass, region, pattern);
	pass->measuring = was_measuring;
}

void bench_check(struct pass *pass, struct region *region)
{
	const bool was_measuring = pass->measuring;

	pass->measuring = false;
	pass_verify(pass, region);
	pass->measuring = was_measuring;
}

void bench_flush(struct pass *pass, uint64_t start, uint64_t bytes)
{
	if (pass_is_live(pass))
		pass->over = !range_touch(pass->loader, &pass->session->arena,
					  pass->params.offset + start, bytes);
}

cuda_address region_address(const struct pass *pass, const struct region *region)
{
	return arena_piece(&pass->session->arena, region->offset, region->bytes).address;
}

struct kernel_arguments window_of(const struct pass *pass, const struct region *region)
{
	return window_at(&pass->session->arena, region->offset, region->bytes, region->holds);
}

static bool run_launch(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	return launch_run(pass->loader, step->context, outcome);
}

void bench_read(struct pass *pass, struct region *region, struct launch launch)
{
	const bool is_chase = launch.kernel == &kernel_chase;
	/* The sweep's middle sizes: L2 may help, but cannot hold them. */
	const bool outgrows_l2 = region->bytes > pass->session->record->device.l2_bytes;

	pass_step(pass, &(struct step){
				.name = launch.kernel->entry,
				.counted = is_chase ? "dependent loads" : "read",
				.unit = is_chase ? UNIT_NANOSECONDS : UNIT_GBPS,
				.reach = outgrows_l2 && !is_chase ? REACH_DRAM : REACH_UNKNOWN,
				.checks = region,
				.bytes_checked = launch.grid.words * WORD_BYTES,
				.accesses = launch.grid.words,
				.run = run_launch,
				.context = &launch,
			});
}

void bench_prove(struct pass *pass, struct region *region, const struct region *within,
		 struct launch launch)
{
	pass->measuring = false;
	pass_plant(pass, within);
	bench_read(pass, region, launch);
	pass->measuring = true;
}

struct row_name row_name(const char *series, uint64_t bytes)
{
	static const char *const units[] = {"", "K", "M", "G"};
	struct row_name name;
	size_t unit = 0;

	for (; unit + 1 < ARRAY_LENGTH(units) && bytes % KIB == 0; unit++)
		bytes /= KIB;
	text_fit(name.text, sizeof(name.text), "%s-%" PRIu64 "%s", series, bytes, units[unit]);
	return name;
}
