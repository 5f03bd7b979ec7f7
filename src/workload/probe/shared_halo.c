/* The inputs and the reference of ptx/probes/shared-halo.ptx. */
#include <inttypes.h>

#include "workload/probe/probe.h"

enum { TILE_WIDTH = 16, TILE_HEIGHT = 8, ROWS_UP = 2 };

extern const char ptx_shared_halo[];

/* Far from zero, so that no product is a denormal and no pixel looks like the edge. */
static float choose_value(struct plan *plan)
{
	return (float)(2 + plan_real(plan));
}

static void plan_image(struct plan *plan, uint32_t width, uint32_t height, float weight)
{
	static const char *const entries[] = {"halo_shared", "halo_global"};
	const uint64_t count = (uint64_t)width * height;
	const uint64_t shift = (uint64_t)width * ROWS_UP;
	const struct dim3 grid = {divide_up(width, TILE_WIDTH), divide_up(height, TILE_HEIGHT), 1};
	struct plan_buffer *image = plan_buffer(plan, USE_INPUT, count * sizeof(float),
						"image (%" PRIu32 "x%" PRIu32 ")", width, height);
	float *pixels = image->initial;

	for (uint64_t i = 0; i < count; i++)
		pixels[i] = choose_value(plan);
	for (size_t version = 0; version < ARRAY_LENGTH(entries); version++) {
		struct plan_buffer *result =
			plan_buffer(plan, USE_OUTPUT, image->bytes, "%s (%" PRIu32 "x%" PRIu32 ")",
				    entries[version], width, height);
		struct plan_launch *launch = plan_launch(plan, entries[version], grid,
							 (struct dim3){TILE_WIDTH, TILE_HEIGHT, 1});
		float *expected = result->expected;

		for (uint64_t i = shift; i < count; i++)
			expected[i] = pixels[i - shift] * weight;
		launch_pass_buffer(launch, image, 0);
		launch_pass_buffer(launch, result, 0);
		launch_pass_value(launch, width);
		launch_pass_value(launch, height);
	}
}

static void make_plan(struct plan *plan)
{
	float *weight = plan_constant(plan, "weights", sizeof(float));
	/* These sizes leave the last column and the last row of blocks partly empty. */
	const uint32_t ragged_width = TILE_WIDTH + 1 + plan_pick(plan, TILE_WIDTH - 1);
	const uint32_t ragged_height = 2 * TILE_HEIGHT + 1 + plan_pick(plan, TILE_HEIGHT - 1);

	*weight = choose_value(plan);
	plan_image(plan, 2 * TILE_WIDTH, 2 * TILE_HEIGHT, *weight);
	plan_image(plan, ragged_width, ragged_height, *weight);
	plan_image(plan, 1, ROWS_UP + 1, *weight);
}

const struct builtin_probe probe_shared_halo = {
	.name = "shared-halo",
	.summary = "a stencil through a shared tile with halo rows, and the same without a tile",
	.ptx = ptx_shared_halo,
	.plan = make_plan,
};
