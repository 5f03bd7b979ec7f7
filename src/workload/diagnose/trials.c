/* Experiments that run whole tests again, to see whether, where and how the fault comes back. */
#include <math.h>

#include "analysis/cause.h"
#include "base/clock.h"
#include "kernel/catalog.h"
#include "kernel/word.h"
#include "workload/diagnose/diagnose.h"
#include "workload/diagnose/evict.h"
#include "workload/memtest/memtest.h"

enum { FEWEST_REPLAYS = 3, MOST_REPLAYS = 12, CONTROL_ROUNDS = 6, CACHE_WINDOWS = 96 };
#define REPLAY_SECONDS 2.0

struct trials {
	struct session *session;
	struct inquiry *inquiry;
	struct turn turn; /* the one that failed */
	double seconds;	  /* how long it ran */
	struct evictor evictor;
	struct pass pass; /* the latest trial */
};

static bool can_go_on(const struct trials *trials)
{
	return trials->session->error.code == CODE_NONE && !trials->session->stop_asked;
}

/* True if it met a fault. */
static bool run_trial(struct trials *trials, struct turn turn, struct loader *loader)
{
	turn.deadline = clock_now() + 2 * trials->seconds + 0.5;
	pass_start(&trials->pass, trials->session, &turn);
	trials->pass.is_trial = true;
	trials->pass.loader = loader;
	turn.test->run(&trials->pass);
	return trials->pass.saw_fault;
}

static bool reads_wrong(struct trials *trials, const struct finding *found, bool from_dram)
{
	struct session *session = trials->session;
	uint64_t word = found->expected;

	return found->offset < session->arena.bytes &&
	       (!from_dram || evict(&trials->evictor, found->offset, found->offset)) &&
	       word_read(&session->loader, &session->arena, found->offset, &word) &&
	       word != found->expected;
}

static bool hits_same_cell(const struct fault *suspect, const struct outcome *outcome)
{
	for (const struct finding *found = outcome->found;
	     found < outcome->found + outcome->found_count; found++)
		if (found->offset == suspect->offset &&
		    (found->expected ^ found->actual) & (suspect->expected ^ suspect->actual))
			return true;
	return false;
}

static void count_round(struct trials *trials, struct turn turn, struct replays *replays)
{
	const struct fault *suspect = &trials->inquiry->fault;
	const struct sighting *sighting = &trials->pass.sighting;
	const struct outcome *outcome = &sighting->outcome;
	const bool failed = run_trial(trials, turn, &trials->session->loader);

	/* A round that was cut off or could prove nothing is no sign of health. */
	replays->rounds += failed || (can_go_on(trials) && !trials->pass.lost_proof);
	if (!failed)
		return;
	replays->failed++;
	replays->same_cell += hits_same_cell(suspect, outcome);
	replays->same_mover += sighting->region.moved_by == trials->inquiry->moved_by;
	replays->same_sm += suspect->sm != UNKNOWN &&
			    outcome->by_sm[suspect->sm % SM_SLOTS] == outcome->bad_words;
	if (sighting->space == SPACE_DEVICE)
		++*(reads_wrong(trials, outcome->found, true) ? &replays->stored
							      : &replays->fleeting);
}

static void replay(struct trials *trials)
{
	const double until = clock_now() + REPLAY_SECONDS;
	struct replays *replays = &trials->inquiry->replays;
	const int fewest = trials->seconds > 30 ? 1 : FEWEST_REPLAYS;

	for (int round = 0; round < MOST_REPLAYS && can_go_on(trials); round++)
		if (round < fewest ||
		    (clock_now() < until && replays->failed < 2 * (uint64_t)fewest))
			count_round(trials, trials->turn, replays);
}

/* Without the copy engine and the link, and with other data, in the order that shows coupling. */
static void try_kernels_alone(struct trials *trials)
{
	struct turn turn = whole_turn(trials->session, &memtest_march, trials->turn.number);
	const double seconds = trials->seconds;

	turn.avoids_link = true;
	trials->seconds = fmax(seconds, 5);
	for (turn.round = 1; turn.round <= CONTROL_ROUNDS && can_go_on(trials); turn.round++)
		count_round(trials, turn, &trials->inquiry->kernel_only);
	trials->seconds = seconds;
}

/* A bad cell of L2 spoils the same bit of whichever word it holds; one of DRAM has one address. */
static void try_cache_alone(struct trials *trials)
{
	struct session *session = trials->session;
	const struct fault *suspect = &trials->inquiry->fault;
	struct trial *trial = &trials->inquiry->cache_only;
	struct turn turn = whole_turn(session, &memtest_random, trials->turn.number);
	const struct finding *found = trials->pass.sighting.outcome.found;
	uint64_t last_offset = suspect->offset;

	turn.bytes = l2_window_bytes(session, session->arena.bytes);
	for (; trial->rounds < CACHE_WINDOWS && can_go_on(trials); trial->rounds++) {
		turn.round = trial->rounds;
		turn.offset = trial->rounds % (session->arena.bytes / turn.bytes) * turn.bytes;
		if (!stir_l2(session, scramble(trial->rounds)))
			return;
		if (!run_trial(trials, turn, &session->loader) || found->offset == last_offset ||
		    found->offset == suspect->offset ||
		    trials->pass.sighting.outcome.bad_words > 4 ||
		    (found->expected ^ found->actual) != (suspect->expected ^ suspect->actual))
			continue;
		last_offset = found->offset;
		trial->failed += reads_wrong(trials, found, false);
	}
}

static void alternate_levels(struct trials *trials, struct loader *other)
{
	struct session *session = trials->session;
	struct jit_trial *jit = &trials->inquiry->jit;
	const struct outcome *outcome = &trials->pass.sighting.outcome;
	struct turn turn = trials->turn;
	uint64_t first_count = UNKNOWN;

	/* A self-test has a few words wrong at most, and so could not show how wide the fault is.
	 */
	if (turn.is_silent && !turn.is_benchmark)
		turn.test = &memtest_random;
	/* The windows are spread over the memory, and no word lies in all of them. */
	turn.bytes = smaller(round_down(session->arena.bytes / 2, 128), 4 * MIB);
	jit->always_alike = true;
	/* The pause keeps the load low, so that marginal hardware has no reason to fail. */
	while (jit->rounds < JIT_ROUNDS && jit->failed == jit->rounds &&
	       session_idle(session, 0.02)) {
		turn.offset = round_down((session->arena.bytes - turn.bytes) / (JIT_ROUNDS - 1) *
						 jit->rounds++,
					 128);
		jit->failed += run_trial(trials, turn, &session->loader);
		jit->failed_widely += outcome_sms(outcome) > 1 ||
				      (outcome->bad_words > 1 && outcome_sms(outcome) == 0);
		first_count = first_count == UNKNOWN ? outcome->bad_words : first_count;
		jit->always_alike &= outcome->bad_words == first_count;

		jit->other_failed += run_trial(trials, turn, other) || trials->pass.lost_proof ||
				     !can_go_on(trials);
		jit->always_alike &= outcome->bad_words == first_count;
	}
}

/* A lack of memory is no error here: the test can go on without this experiment. */
static bool load_other_level(struct trials *trials, struct loader *other)
{
	struct session *session = trials->session;
	const struct module *extra = trials->turn.test->module;
	const bool loaded = loader_open(other, &session->gpu, trials->inquiry->jit.other_level) &&
			    loader_load(other, &module_core) &&
			    (!extra || loader_load(other, extra));

	if (!loaded)
		(void)loader_close(other);
	if (session->error.code == CODE_NO_MEMORY)
		session->error = (struct error){0};
	return loaded;
}

static void try_other_jit_level(struct trials *trials)
{
	struct session *session = trials->session;
	struct jit_trial *jit = &trials->inquiry->jit;
	const uint64_t all_bytes = session->arena.bytes;
	struct loader other;

	jit->level =
		session->job->jit_level == UNKNOWN ? DEFAULT_JIT_LEVEL : session->job->jit_level;
	jit->other_level = jit->level == 0 ? DEFAULT_JIT_LEVEL : 0;
	(void)session_enter(session, PHASE_PREPARING);

	/* With all memory under test there may be no room for more code, until some is lent. */
	if (load_other_level(trials, &other) ||
	    (can_go_on(trials) &&
	     arena_retake(&session->arena, round_down(all_bytes / 2, WORD_BYTES)) &&
	     load_other_level(trials, &other))) {
		(void)session_enter(session, PHASE_WORKING);
		if (session->arena.bytes >= 2 * SMALLEST_MEMORY)
			alternate_levels(trials, &other);
		(void)session_enter(session, PHASE_PREPARING);
		(void)loader_close(&other);
	}
	if (session->arena.bytes < all_bytes && can_go_on(trials))
		(void)arena_retake(&session->arena, all_bytes);
	(void)session_enter(session, PHASE_WORKING);
}

static void run_trials(struct trials *trials)
{
	struct inquiry *inquiry = trials->inquiry;
	const struct replays *replays = &inquiry->replays;
	const bool in_device_memory = inquiry->fault.space == SPACE_DEVICE;

	if (in_device_memory)
		try_cache_alone(trials);
	if (cause_is_firm(inquiry_cause(inquiry)) && inquiry->bad_words <= RECORD_SLOTS)
		return;
	replay(trials);
	if (in_device_memory && (inquiry->moved_by != MOVER_KERNEL || replays->failed == 0))
		try_kernels_alone(trials);
	if (replays->failed > 0 && replays->failed == replays->rounds && can_go_on(trials))
		try_other_jit_level(trials);
}

void diagnose_test(const struct pass *pass, const struct turn *turn, double seconds)
{
	struct session *session = pass->session;

	if (pass->inquiry == UNKNOWN)
		return;

	struct trials trials = {session, &session->record->inquiries.items[pass->inquiry], *turn,
				seconds};

	if (can_go_on(&trials) && evictor_open(&trials.evictor, session))
		run_trials(&trials);
	(void)evictor_close(&trials.evictor);
	session->progress.diagnosing = false;
	session_report(session);
}
