/* A pass takes fresh programs from the producers until enough have run, or too many have not. */
#include "workload/generated/generated.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "driver/ptx_compiler.h"
#include "workload/compute/compute.h"
#include "workload/engine/steps.h"
#include "workload/generated/state.h"

/* Of a pass and of a program. Small cards get the fewest, as they get less time in other tests. */
enum { FEWEST_PROGRAMS = 3, MOST_PASS_PROGRAMS = 48, FEWEST_SEGMENTS = 6 };

/* Between the other tests of stress, a pass also takes what is ready of these. */
#define PROGRAMS_PER_SECOND 4.0

/*
 * A program is doubtful if its wrong answer may be the card's. A miscompile that looks like that is
 * rare, so many other programs must be right, and few may be doubtful.
 */
enum { RIGHT_FOR_EACH_DOUBTFUL = 16, MOST_DOUBTFUL = 4 };

/* A pass gives up once it has discarded so many more programs than were right. */
enum { SHORTEST_DEFICIT = 5, LONGEST_DEFICIT = 9 };

/* How long the first pass may wait for the compiler, however short the run. */
#define SHORTEST_WAIT_SECONDS 3.0

/* Loading a program takes some of the GPU's memory, in pages of 2 MiB. */
#define ROOM_FOR_CODE_BYTES (16 * MIB)

/* A program's machine code has about 30 KiB. Linux allows any user a pipe of 1 MiB. */
#define PASS_CODE_BYTES (2 * MIB)
#define LONGEST_PIPE_BYTES MIB

struct tally {
	uint64_t wanted;
	uint64_t deficit; /* at which to give up */
	uint64_t right;
	uint64_t discarded;
	uint64_t doubtful;
};

static uint64_t by_size(const struct session *session, uint64_t fewest, uint64_t most)
{
	return fewest + (uint64_t)((double)(most - fewest) * size_share(session));
}

static bool runs_between_others(const struct job *job)
{
	return job->workload == WORKLOAD_STRESS && job->tests.count == 0;
}

static char *skip_reason(struct session *session, const struct test *test)
{
	struct ptx_compiler compiler;
	const bool is_there = ptx_compiler_open(&compiler);

	(void)session;
	(void)test;
	ptx_compiler_close(&compiler);
	return is_there ? NULL
			: text_copy("it needs a " PTX_COMPILER_LIBRARY
				    " that has the PTX Compiler API");
}

/* Half of the host's cores are shared among the GPUs. */
static bool start_producers(struct session *session, struct generated_state *state)
{
	const struct job *job = session->job;
	const uint64_t cores = count_processors(1) / 2 / larger(job->gpu_count, 1);
	bool ok = true;

	state->producer_count = smaller(larger(cores, 1), by_size(session, 1, MOST_PRODUCERS));

	const uint64_t ahead = runs_between_others(job) ? LONGEST_PIPE_BYTES
							: PASS_CODE_BYTES / state->producer_count;

	for (uint64_t i = 0; i < state->producer_count && ok; i++) {
		state->producers[i] = (struct producer){
			{.seed = program_seed(job->seed, i),
			 .stride = state->producer_count,
			 .segment_count = by_size(session, FEWEST_SEGMENTS, MOST_SEGMENTS),
			 .architecture = session->gpu.architecture,
			 .level = job_jit_level(job)},
			.pipe_bytes = smaller(by_size(session, 0, ahead), LONGEST_PIPE_BYTES)};
		ok = producer_start(&state->producers[i], session);
	}
	return ok;
}

/* The scalar kernels are for the diagnosis. */
static bool open_generated(struct session *session)
{
	struct generated_state *state = session->generated = allocate(1, sizeof(*state));
	const uint64_t room = round_down(by_size(session, 0, ROOM_FOR_CODE_BYTES), 2 * MIB);

	schema_init(&arithmetic_schema, &state->unexplained);
	state->stats = session->record->generated = schema_new(&generated_schema);
	return start_producers(session, state) && compute_open(session) &&
	       loader_load(&session->loader, held_registers.kernel.module) &&
	       (room == 0 || GPU_CALL(&session->gpu, memory_alloc, &state->room_for_code, room));
}

static void close_generated(struct session *session)
{
	struct generated_state *state = session->generated;

	for (uint64_t i = 0; i < state->producer_count; i++)
		producer_stop(&state->producers[i]);
	schema_clear(&arithmetic_schema, &state->unexplained);
	free(state);
	session->generated = NULL;
	compute_close(session);
}

/* By clock_now(), or NAN. */
static double compile_deadline(const struct pass *pass)
{
	const struct session *session = pass->session;
	const double duration = session->job->duration;

	if (pass->params.deadline > 0)
		return pass->params.deadline;
	return isnan(duration)
		       ? NAN
		       : session->generated->started + fmax(duration, SHORTEST_WAIT_SECONDS);
}

bool take_product(struct pass *pass, struct producer *producer, double grace,
		  struct product *product)
{
	const double now = clock_now();
	const double deadline = compile_deadline(pass);
	const bool has_come = producer_take(
		producer, pass->session, deadline < now + grace ? now + grace : deadline, product);

	pass->session->generated->waited += clock_now() - now;
	return has_come;
}

static struct producer *next_producer(struct generated_state *state)
{
	return &state->producers[state->programs_taken % state->producer_count];
}

/* False if no program came. */
static bool take_program(struct pass *pass, struct region *memory, struct tally *tally)
{
	struct generated_state *state = pass->session->generated;
	struct product product;

	if (!take_product(pass, next_producer(state), 0, &product))
		return false;
	state->programs_taken++;
	if (product.cubin) {
		long_program_build(&state->program, &product.recipe);
		product.failure = run_long_program(pass, product.cubin, memory);
		free(product.cubin);
	}
	if (product.failure)
		generated_discard(state->stats, product.failure, product.seed);
	tally->right += !product.failure;
	tally->discarded += product.failure != DISCARD_NONE;
	tally->doubtful += discard_may_be_cards(product.failure);
	return true;
}

static bool is_outweighed(const struct tally *tally)
{
	return tally->doubtful <= MOST_DOUBTFUL &&
	       tally->right >= RIGHT_FOR_EACH_DOUBTFUL * tally->doubtful;
}

static bool needs_more(const struct tally *tally)
{
	return (tally->right < larger(tally->wanted, tally->discarded) || !is_outweighed(tally)) &&
	       tally->discarded < tally->right + tally->deficit && tally->doubtful <= MOST_DOUBTFUL;
}

static void check_proof(struct pass *pass, const struct tally *tally)
{
	if (!is_outweighed(tally))
		pass_lose_proof(
			pass, "too many programs gave a wrong answer that was not shown to be the "
			      "compiler's or the card's");
	else if (tally->discarded > tally->right)
		pass_lose_proof(pass, "most programs were discarded");
	else if (tally->right < FEWEST_PROGRAMS && pass->params.deadline == 0)
		pass_lose_proof(pass, "too few programs were compiled in time");
}

/* The memory is unchecked until the pass ends, so the pass cannot watch its own deadline. */
static bool is_late(const struct pass *pass)
{
	return pass->params.deadline > 0 && clock_now() > pass->params.deadline;
}

/* False if the run's time was up first. */
static bool run_programs(struct pass *pass, struct region *memory, uint64_t due)
{
	struct generated_state *state = pass->session->generated;
	struct tally tally = {by_size(pass->session, FEWEST_PROGRAMS, MOST_PASS_PROGRAMS),
			      by_size(pass->session, SHORTEST_DEFICIT, LONGEST_DEFICIT)};

	while ((needs_more(&tally) || (tally.right < due && tally.discarded <= tally.right &&
				       producer_is_ready(next_producer(state)))) &&
	       !is_late(pass) && !pass->saw_fault && pass_is_live(pass) &&
	       take_program(pass, memory, &tally))
		continue;

	const bool is_cut_short = needs_more(&tally) && is_late(pass);

	/* A part of a pass has too few programs to be judged alone, so those of the run count. */
	if (is_cut_short)
		tally = (struct tally){.right = state->stats->run,
				       .discarded = state->stats->discarded};
	if (!pass->saw_fault && pass_is_live(pass))
		check_proof(pass, &tally);
	return !is_cut_short;
}

static bool run_pass(struct pass *pass, struct region *memory)
{
	struct session *session = pass->session;
	struct generated_state *state = session->generated;
	const double now = clock_now();
	const double load_before = session->record->load_seconds;
	const double idle = state->started > 0 && runs_between_others(session->job)
				    ? now - state->last_pass
				    : 0;

	if (state->started == 0) {
		state->started = now;
		if (state->room_for_code &&
		    !GPU_CALL(&session->gpu, memory_free, state->room_for_code))
			return false;
	}
	state->last_pass = now;
	state->sweeps = 0;
	state->waited = 0;

	const bool is_whole = run_programs(
		pass, memory, (uint64_t)(idle * PROGRAMS_PER_SECOND * size_share(session)));

	session->record->load_seconds = load_before + clock_now() - now - state->waited;
	return is_whole;
}

/* An experiment after a wrong word of the memory repeats the traffic alone. */
static void run(struct pass *pass)
{
	const struct generated_state *state = pass->session->generated;
	struct region memory = pass_part(
		pass, 0,
		smaller(pass->params.bytes, round_down(pass->session->gpu.launch_bytes / 4, KIB)));
	bool is_whole = true;

	/* Rates beside a random program say nothing of the memory. */
	pass->measuring = false;
	pass->working_set_bytes = memory.bytes;
	pass_fill(pass, &memory, pass_random_pattern(pass));
	if (pass->is_experiment)
		for (uint64_t i = 0; i < state->sweeps; i++)
			sweep_beside(pass, &memory);
	else
		is_whole = run_pass(pass, &memory);
	pass_verify(pass, &memory);
	pass->over |= !is_whole;
}

DEFINE_TEST(test_generated, "generated", "programs",
	    "wrong arithmetic that needs rare values, or certain instructions around it",
	    .run = run, .sweeps = 16, .is_in_every_batch = true, .skip_reason = skip_reason,
	    .open = open_generated, .close = close_generated);
