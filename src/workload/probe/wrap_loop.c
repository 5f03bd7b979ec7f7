/* The inputs and the reference of ptx/probes/wrap-loop.ptx. */
#include "workload/probe/probe.h"

/* The count leaves the last block partly empty. */
enum { THREADS = 64, COUNT = 250, NEAR = 64, FAR = 500 };

extern const char ptx_wrap_loop[];

static int32_t wrapped(int32_t x)
{
	int32_t v = 255 - 10 * x;

	while (v > 255)
		v -= 255;
	while (v < 0)
		v += 255;
	return v;
}

/* Every x near 0 comes first, which covers 255 itself and its multiples on either side. */
static int32_t choose_x(struct plan *plan, int32_t index)
{
	if (index < 2 * NEAR)
		return index < NEAR ? index : NEAR - 1 - index;
	return (int32_t)plan_pick(plan, 2 * FAR) - FAR;
}

static void make_plan(struct plan *plan)
{
	struct plan_buffer *xs = plan_buffer(plan, USE_INPUT, COUNT * sizeof(int32_t), "xs");
	struct plan_buffer *pairs =
		plan_buffer(plan, USE_OUTPUT, COUNT * sizeof(double[2]), "pairs");
	struct plan_buffer *values =
		plan_buffer(plan, USE_OUTPUT, COUNT * sizeof(int32_t), "values");
	struct plan_launch *launch =
		plan_launch(plan, "wrap_loop", (struct dim3){divide_up(COUNT, THREADS), 1, 1},
			    (struct dim3){THREADS, 1, 1});
	int32_t *x = xs->initial;
	double(*pair)[2] = pairs->expected;
	int32_t *value = values->expected;

	pairs->in_host_memory = true;
	for (int32_t i = 0; i < COUNT; i++) {
		x[i] = choose_x(plan, i);
		value[i] = wrapped(x[i]);
		pair[i][0] = value[i];
	}
	launch_pass_buffer(launch, xs, 0);
	launch_pass_buffer(launch, pairs, 0);
	launch_pass_buffer(launch, values, 0);
	launch_pass_value(launch, COUNT);
}

const struct builtin_probe probe_wrap_loop = {
	.name = "wrap-loop",
	.summary = "loops that wrap an integer into a range, which is then stored as a double",
	.ptx = ptx_wrap_loop,
	.plan = make_plan,
};
