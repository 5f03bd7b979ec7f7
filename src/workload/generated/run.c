/*
 * Runs one program on every multiprocessor: for one iteration against the CPU, with a planted
 * error, and for many against each other. Its seed decides all operands, ranges and grids.
 */
#include "base/clock.h"
#include "reference/pattern.h"
#include "workload/compute/compute.h"
#include "workload/engine/steps.h"
#include "workload/generated/state.h"

/* A few milliseconds. Unlike a time, a count of cycles gives the same launches at any clock. */
#define LAUNCH_CYCLES 4e6
/* By the host's clock, for a GPU whose cycles are far slower than they should be. */
#define LONGEST_LAUNCH_SECONDS 0.1

enum { FEWEST_LAUNCHES = 2, MOST_LAUNCHES = 6, KNOWN_EVERY = 3, MOST_TRIES = 8, MOST_GROWTH = 64 };

struct program_run {
	struct pass *pass;
	struct region *memory;
	uint64_t random;
	double iterations; /* that fill a launch with one block on each multiprocessor */
	bool reached[SM_SLOTS];
	uint64_t reached_count;
	bool was_checked_by_cpu;
};

void sweep_beside(struct pass *pass, struct region *memory)
{
	if (pass_random(pass) % 2)
		pass_rewrite(pass, memory, pass_random_pattern(pass));
	else
		pass_verify(pass, memory);
}

static bool is_partial(const struct program_run *run)
{
	return run->reached_count <
	       smaller(run->pass->session->record->device.multiprocessors, SM_SLOTS);
}

static struct compute_launch next_launch(struct program_run *run, bool is_known, bool needs_reach)
{
	const struct session *session = run->pass->session;
	const struct answer_buffers *buffers = &session->compute->buffers;
	const uint64_t most = buffers->most_blocks / buffers->fewest_blocks;
	const uint64_t usual = 2 + (uint64_t)((double)(most - 2) * size_share(session));
	const uint64_t drawn = 1 + random_next(&run->random) % usual;
	/* Blocks cannot be placed, but more of them are likelier to reach every multiprocessor. */
	const uint64_t each = needs_reach ? most : drawn;
	struct compute_launch launch = {.work = long_program_work(&run->random),
					.known = is_known,
					.blocks = each * buffers->fewest_blocks,
					.beside = session->compute->beside};

	if (is_known)
		launch.plant = random_next(&run->random) | 1;
	while (!is_known && 2.0 * launch.work.iterations * (double)each <= run->iterations)
		launch.work.iterations *= 2;
	return launch;
}

static void note_launch(struct program_run *run, const struct compute_launch *launch,
			const struct launch_results *results, double seconds)
{
	struct session *session = run->pass->session;
	const double blocks_each =
		(double)launch->blocks / (double)session->compute->buffers.fewest_blocks;
	uint64_t cycles = 1;

	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		run->reached_count += results->sms[sm].blocks > 0 && !run->reached[sm];
		run->reached[sm] |= results->sms[sm].blocks > 0;
		cycles = larger(cycles, results->sms[sm].cycles);
	}

	const double growth = fmin(LAUNCH_CYCLES * size_share(session) / (double)cycles,
				   LONGEST_LAUNCH_SECONDS / seconds);

	/* Blocks that ran one after another make this too high, by at most their number. */
	if (!launch->known || run->iterations == 0)
		run->iterations = launch->work.iterations * blocks_each * fmin(growth, MOST_GROWTH);
	run->was_checked_by_cpu |= results->by_cpu;
	if (launch->known)
		calibration_of(session->compute, launch->calculation)->operations =
			results->operations;
}

/* The program starts first, while the multiprocessors are free. */
static enum discard_reason run_launch(struct program_run *run, struct compute_launch launch,
				      bool has_traffic)
{
	struct pass *pass = run->pass;
	struct session *session = pass->session;
	struct generated_state *state = session->generated;
	const double started = clock_now();
	struct launch_results results;

	if (!build_start(session, &state->build, &launch))
		return DISCARD_NONE;
	if (has_traffic) {
		state->sweeps++;
		sweep_beside(pass, run->memory);
	}
	if (!build_finish(session, &state->build, &launch, &results))
		return DISCARD_NONE;
	if (results.proven)
		note_launch(run, &launch, &results, clock_now() - started);
	if (!results.proven || results.wrong_threads > 0)
		return examine_failure(pass, launch, &results);
	if (launch.plant && !results.caught)
		pass_lose_proof(pass, "a generated program did not show a planted error");
	account_launch(pass, &launch, &results, NULL);
	return DISCARD_NONE;
}

static enum discard_reason run_launches(struct program_run *run)
{
	struct pass *pass = run->pass;
	const uint64_t count = FEWEST_LAUNCHES + (uint64_t)((MOST_LAUNCHES - FEWEST_LAUNCHES) *
							    size_share(pass->session));
	enum discard_reason reason = DISCARD_NONE;

	for (uint64_t n = 0;
	     (n < count || is_partial(run)) && !reason && !pass->saw_fault && pass_is_live(pass);
	     n++) {
		const bool is_known = n < count && n % KNOWN_EVERY == 0;
		const bool has_traffic = !is_known && n < count && random_next(&run->random) % 2;

		if (n == count + MOST_TRIES)
			pass_lose_proof(pass, "not every multiprocessor was reached");
		else
			reason = run_launch(run, next_launch(run, is_known, n >= count),
					    has_traffic);
	}
	return reason;
}

enum discard_reason run_long_program(struct pass *pass, const char *cubin, struct region *memory)
{
	struct session *session = pass->session;
	struct generated_state *state = session->generated;
	struct program_run run = {pass, memory, scramble(state->program.seed + 1)};
	enum discard_reason reason = DISCARD_NONE;

	if (build_load(session, &state->build, cubin))
		reason = build_spills(session, &state->build) ? DISCARD_SPILL : run_launches(&run);
	if (!reason && (pass->saw_fault || pass_is_live(pass))) {
		state->stats->run++;
		state->stats->checked_by_cpu += run.was_checked_by_cpu;
	}
	build_unload(session, &state->build);
	announce_no_program(session);
	return reason;
}
