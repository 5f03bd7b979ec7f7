/* STREAM's triad: two arrays read and one written. */
#include "kernel/bench_triad.h"
#include "workload/bench/measure.h"
#include "workload/engine/plant.h"

#define PROOF_BYTES (32 * KIB)

struct arrays {
	struct triad triad;
	struct region first;
	struct region second;
	struct region sum;
};

static bool run_triad(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	return triad_run(pass->loader, &pass->session->arena, step->context, outcome);
}

static void prepare_arrays(struct pass *pass, struct arrays *arrays, uint64_t bytes)
{
	*arrays = (struct arrays){triad_plan(pass->params.offset, bytes, pass_random(pass)),
				  pass_part(pass, 0, bytes), pass_part(pass, bytes, bytes),
				  pass_part(pass, 2 * bytes, bytes)};
	bench_prepare(pass, &arrays->first, arrays->triad.first.holds);
	bench_prepare(pass, &arrays->second, arrays->triad.second.holds);
	/* A step credits only one region as verified, though the kernel checks this one too. */
	bench_check(pass, &arrays->second);
}

static void add_up(struct pass *pass, struct arrays *arrays)
{
	pass_step(pass, &(struct step){
				.name = "triad",
				.counted = "read + written",
				.checks = &arrays->first,
				.compared = &arrays->second,
				.writes = &arrays->sum,
				.leaves = arrays->triad.sum.holds,
				.bytes_checked = 2 * arrays->triad.bytes,
				.bytes_pending = arrays->triad.bytes,
				.run = run_triad,
				.context = &arrays->triad,
			});
	bench_check(pass, &arrays->sum);
}

static void triad_benchmark_run(struct pass *pass)
{
	/* Whole pages where that loses little, so that all three arrays are aligned alike. */
	const uint64_t third = pass->params.bytes / 3;
	const uint64_t bytes = round_down(third, third >= GIB ? 2 * MIB : LINE_BYTES);
	struct arrays arrays;

	pass->measuring = false;
	prepare_arrays(pass, &arrays, smaller(bytes, PROOF_BYTES));
	pass_plant(pass, &arrays.first);
	add_up(pass, &arrays);
	pass_plant(pass, &arrays.second);
	add_up(pass, &arrays);

	pass->measuring = true;
	prepare_arrays(pass, &arrays, bytes);
	add_up(pass, &arrays);
}

DEFINE_TEST(bench_triad, "triad", "dram", "STREAM's a = b + 3 c, on exact doubles",
	    .run = triad_benchmark_run, .module = &module_bench, .flags = RESULT_STREAMING);
