/* An experiment for miscompiles: reruns the failed test on small buffers at two JIT levels. */
#include <stdlib.h>

#include "analysis/cause/traits.h"
#include "base/alloc.h"
#include "kernel/catalog.h"
#include "workload/diagnose/experiments.h"

enum { JIT_MIN_ROUNDS = 2, MOST_JIT_ROUNDS = 32 };

/* A small window and a pause keep the load low, so that marginal hardware has no reason to fail. */
#define LARGEST_WINDOW (4 * MIB)
#define PAUSE_SECONDS 0.005

struct levels {
	struct diag_context *diag;
	struct loader own; /* a new copy, so that a bad cell under the first is no miscompile */
	struct loader other;
	struct pass_params params;
	struct places places;
	bool sms[SM_SLOTS];
	uint64_t first_count;
};

static uint64_t window_bytes(const struct diag_context *diag)
{
	const uint64_t bytes = diag->params.bytes;
	const uint64_t most = smaller(diag->session->arena.bytes / 2, LARGEST_WINDOW);
	const uint64_t window = round_down(smaller(bytes, most), TILES_BYTES) + bytes % TILES_BYTES;

	return smaller(window >= TILES_BYTES ? window : bytes, diag->session->arena.bytes);
}

static bool run_at(struct levels *levels, struct loader *loader)
{
	struct diag_context *diag = levels->diag;
	const uint64_t *count = &diag->rerun.mismatch.outcome.bad_words;

	diag_evict(diag);

	const bool failed = diag_rerun(diag, &levels->params, loader, true);

	levels->first_count = levels->first_count == UNKNOWN ? *count : levels->first_count;
	diag->observed->jit.always_alike &= failed && *count == levels->first_count;
	return failed;
}

static void run_at_other_level(struct levels *levels)
{
	struct diag_context *diag = levels->diag;

	diag->observed->jit.other_failed +=
		run_at(levels, &levels->other) || diag->rerun.lost_proof;
}

static void run_at_own_level(struct levels *levels)
{
	struct diag_context *diag = levels->diag;
	struct jit_trial *jit = &diag->observed->jit;
	const struct outcome *outcome = &diag->rerun.mismatch.outcome;

	if (!run_at(levels, &levels->own))
		return;
	jit->failed++;
	jit->failed_widely += outcome_sms(outcome) > 1;
	EACH_BAD_WORD(found, *outcome)
		places_add(&levels->places, found->offset, 0, 0);
	jit->places = levels->places.count;
	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		jit->sms += outcome->by_sm[sm] > 0 && !levels->sms[sm];
		levels->sms[sm] |= outcome->by_sm[sm] > 0;
	}
}

/* The first round has the suspect's own place and data, and each of the others has new ones. */
static void alternate(struct levels *levels)
{
	struct diag_context *diag = levels->diag;
	struct jit_trial *jit = &diag->observed->jit;
	struct round_budget budget = budget_of(JIT_MIN_ROUNDS, MOST_JIT_ROUNDS);
	struct pass_params *params = &levels->params;

	*params = diag->params;
	params->bytes = window_bytes(diag);
	params->offset =
		round_down(params->bytes == diag->params.bytes ? params->offset
							       : diag_window(diag, params->bytes),
			   128);
	params->offset = smaller(params->offset,
				 round_down(diag->session->arena.bytes - params->bytes, 128));
	while (jit->other_failed == 0 && !shows_compiler(diag->observed) &&
	       budget_allows(diag, &budget, jit->failed) &&
	       session_idle(diag->session, PAUSE_SECONDS)) {
		if (jit->rounds % 2)
			run_at_other_level(levels);
		run_at_own_level(levels);
		if (jit->rounds++ % 2 == 0)
			run_at_other_level(levels);
		params->round = diag_random(diag);
		params->offset = round_down(
			diag_random(diag) % (diag->session->arena.bytes - params->bytes + 1), 128);
	}
}

static bool load(struct diag_context *diag, struct loader *loader, uint64_t level)
{
	struct session *session = diag->session;
	const struct module *extra = diag->params.test->module;
	const bool loaded = loader_open(loader, &session->gpu, level) &&
			    loader_load(loader, &module_core) &&
			    (!extra || loader_load(loader, extra));

	if (!loaded)
		(void)loader_close(loader);
	session_ignore_no_memory(session);
	return loaded;
}

static bool load_both(struct levels *levels, uint64_t own_level, uint64_t other_level)
{
	if (!load(levels->diag, &levels->other, other_level))
		return false;
	if (load(levels->diag, &levels->own, own_level))
		return true;
	(void)loader_close(&levels->other);
	return false;
}

static bool free_some(struct diag_context *diag)
{
	/* The suspects' cells may have other offsets afterwards, or none. */
	diag->suspect_count = diag->seen.count = 0;
	return diag_continues(diag) && session_release_some(diag->session);
}

static void compare_with(struct diag_context *diag, uint64_t own_level, uint64_t other_level)
{
	struct session *session = diag->session;
	struct levels *levels = allocate(1, sizeof(*levels));

	levels->diag = diag;
	levels->first_count = UNKNOWN;
	(void)session_enter(session, PHASE_PREPARING);
	if (load_both(levels, own_level, other_level) ||
	    (free_some(diag) && load_both(levels, own_level, other_level))) {
		diag->observed->jit =
			(struct jit_trial){own_level, other_level, .always_alike = true};
		(void)session_enter(session, PHASE_WORKING);
		alternate(levels);
		(void)session_enter(session, PHASE_PREPARING);
		(void)loader_close(&levels->own);
		(void)loader_close(&levels->other);
	}
	free(levels);
}

bool try_jit(struct diag_context *diag)
{
	struct session *session = diag->session;
	struct jit_trial *jit = &diag->observed->jit;
	const uint64_t all_bytes = session->arena.bytes;
	const uint64_t level = job_jit_level(session->job);

	jit->level = level;
	if (level > 0)
		compare_with(diag, level, 0);
	if (level < DEFAULT_JIT_LEVEL && (level == 0 || jit->other_failed > 0) &&
	    diag_continues(diag))
		compare_with(diag, level, DEFAULT_JIT_LEVEL);
	if (session->arena.bytes < all_bytes && diag_continues(diag))
		(void)arena_retake(&session->arena, all_bytes);
	(void)session_enter(session, PHASE_WORKING);
	return jit->rounds > 0;
}
