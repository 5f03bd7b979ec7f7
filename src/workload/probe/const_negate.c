/* The inputs and the reference of ptx/probes/const-negate.ptx. */
#include "workload/probe/probe.h"

/* The PTX has room for this many coefficients. Each launch takes three. */
enum { THREADS = 32, COEFFICIENTS = 24, LAUNCHES = COEFFICIENTS / 3 };

struct terms {
	double t1;
	double t2;
	double t3;
	double sum;
};

/* One launch writes each thread's terms twice: through shared memory and from registers. */
struct results {
	struct terms of[THREADS][2];
};

extern const char ptx_const_negate[];

static struct terms terms_of(const double *c)
{
	struct terms terms = {.t1 = c[1], .t3 = -c[2]};

	terms.t2 = 1 - terms.t3;
	terms.sum = terms.t1 * 3 + terms.t2 * 2 + terms.t3;
	return terms;
}

static void make_plan(struct plan *plan)
{
	static const double reported[] = {0.17, 0.10, 1.1};
	double *c = plan_constant(plan, "coefficients", COEFFICIENTS * sizeof(double));
	struct plan_buffer *buffer =
		plan_buffer(plan, USE_OUTPUT, LAUNCHES * sizeof(struct results), "results");
	struct results *results = buffer->expected;

	for (size_t i = 0; i < COEFFICIENTS; i++)
		c[i] = i < ARRAY_LENGTH(reported) ? reported[i] : 4 * plan_real(plan);
	for (size_t i = 0; i < LAUNCHES; i++) {
		struct plan_launch *launch = plan_launch(
			plan, "const_negate", (struct dim3){1, 1, 1}, (struct dim3){THREADS, 1, 1});
		const size_t m = 3 * i;

		for (size_t thread = 0; thread < THREADS; thread++)
			results[i].of[thread][0] = results[i].of[thread][1] = terms_of(c + m);
		launch_pass_buffer(launch, buffer, i * sizeof(struct results));
		launch_pass_value(launch, m);
	}
}

const struct builtin_probe probe_const_negate = {
	.name = "const-negate",
	.summary = "a double from constant memory, negated and passed through shared memory",
	.ptx = ptx_const_negate,
	.plan = make_plan,
};
