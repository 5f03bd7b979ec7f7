#include "kernel/sweep.h"

#include <stdlib.h>
#include <string.h>

enum { VECTOR_BYTES = 16 };

struct sweep sweep_over(const struct kernel *kernel, uint64_t offset, uint64_t bytes,
			struct pattern pattern)
{
	return (struct sweep){kernel, offset, offset, bytes, .want = pattern, .next = pattern};
}

static uint64_t power_of_two_from(uint64_t value)
{
	uint64_t power = 1;

	while (power < value)
		power *= 2;
	return power;
}

bool launch_over_words(struct batch *batch, const struct kernel *kernel, bool downwards,
		       struct kernel_arguments arguments)
{
	const uint64_t tile_words = kernel_tile_words(kernel);
	const uint64_t tiles = divide_up(arguments.words, tile_words);
	const uint64_t visits = kernel->extra_visits + 1;
	const bool aligned = (arguments.source | arguments.target) % VECTOR_BYTES == 0;
	const struct grid grid = {
		.blocks = kernel->power_of_two_grid ? power_of_two_from(tiles) : tiles * visits,
		.words = arguments.words * visits,
	};

	arguments.first_tile = downwards ? (uint32_t)(tiles - 1) : 0;
	arguments.tile_step = downwards ? -1 : 1;
	arguments.whole_tiles = aligned ? (uint32_t)(arguments.words / tile_words) : 0;
	return batch_launch(batch, kernel, &grid, arguments);
}

/* The launch that starts `done` bytes into the sweep. */
static struct kernel_arguments launch_from(const struct arena *arena, const struct sweep *sweep,
					   uint64_t done)
{
	const uint64_t most = arena->gpu->launch_bytes >> sweep->kernel->halvings;
	const struct chunk from =
		arena_piece(arena, sweep->source + done, smaller(sweep->bytes - done, most));
	const struct chunk to = arena_piece(arena, sweep->target + done, from.bytes);
	struct kernel_arguments arguments = {
		.source = from.address,
		.target = to.address,
		.words = to.bytes / WORD_BYTES,
		.offset = sweep->source + done,
		.flip = sweep->flip,
		.want = pattern_moved(sweep->want, (sweep->source + done) / WORD_BYTES, 0),
		.next = pattern_moved(sweep->next, (sweep->target + done) / WORD_BYTES, 0),
	};

	memcpy(arguments.shape, sweep->shape, sizeof(arguments.shape));
	return arguments;
}

bool sweep_queue(struct batch *batch, const struct arena *arena, const struct sweep *sweep)
{
	LIST_OF(struct kernel_arguments) launches = {0};
	bool ok = true;

	for (uint64_t done = 0; done < sweep->bytes;) {
		struct kernel_arguments *launch = LIST_ADD(launches);

		*launch = launch_from(arena, sweep, done);
		done += launch->words * WORD_BYTES;
	}
	for (uint64_t i = 0; ok && i < launches.count; i++)
		ok = (i == 0 || gpu_limit_queue(arena->gpu)) &&
		     launch_over_words(
			     batch, sweep->kernel, sweep->downwards,
			     launches.items[sweep->downwards ? launches.count - 1 - i : i]);
	free(launches.items);
	return ok;
}

static bool run_batch(struct loader *loader, const struct arena *arena, const struct sweep *sweep,
		      struct outcome *outcome)
{
	struct batch batch;

	return batch_begin(&batch, loader, sweep->kernel->module) &&
	       sweep_queue(&batch, arena, sweep) && batch_end(&batch, outcome);
}

bool sweep_run(struct loader *loader, const struct arena *arena, const struct sweep *sweep,
	       struct outcome *outcome)
{
	const struct sweep release = {sweep->kernel->release, sweep->source, sweep->source,
				      sweep->bytes};
	struct outcome released = {.proven = true};

	if (!run_batch(loader, arena, sweep, outcome) ||
	    (release.kernel && !run_batch(loader, arena, &release, &released)))
		return false;
	outcome->proven &= released.proven;
	return true;
}
