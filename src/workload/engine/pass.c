#include "workload/engine/pass.h"

#include "base/clock.h"

static uint64_t hash_name(const char *name)
{
	uint64_t hash = 0;

	while (*name)
		hash = scramble(hash + (unsigned char)*name++);
	return hash;
}

struct pass_params default_params(const struct session *session, const struct test *test,
				  uint64_t number)
{
	return (struct pass_params){.test = test, .number = number, .bytes = session->arena.bytes};
}

void pass_start(struct pass *pass, struct session *session, const struct pass_params *params)
{
	const uint64_t which =
		scramble(hash_name(params->test->name) + params->number) + params->round;

	*pass = (struct pass){
		.session = session,
		.loader = &session->loader,
		.params = *params,
		.random_state = scramble(session->job->seed ^ scramble(which)),
		.measuring = true,
		.count_as = params->is_benchmark ? params->test->name : NULL,
		.working_set_bytes = params->bytes,
		.investigation = UNKNOWN,
	};
	/* A diagnosis that freed some memory may have got a little less back. */
	pass->params.bytes = smaller(params->bytes, session->arena.bytes - params->offset);
}

bool pass_is_live(struct pass *pass)
{
	const struct session *session = pass->session;

	pass->over |= session->error.code != CODE_NONE || session->stop_asked ||
		      (session->stop_for_fault && !pass->is_experiment) ||
		      (pass->last_step > 0 && pass->steps >= pass->last_step) ||
		      (pass->unchecked_bytes == 0 && pass->params.deadline > 0 &&
		       clock_now() > pass->params.deadline);
	return !pass->over;
}

void pass_lose_proof(struct pass *pass, const char *why)
{
	pass->over = true;
	pass->lost_proof = true;
	if (!pass->is_experiment)
		notes_add(&pass->session->record->problems, CODE_NO_PROOF, "%s, in test %s", why,
			  pass->params.test->name);
}

uint64_t pass_random(struct pass *pass)
{
	return random_next(&pass->random_state);
}

struct pattern pass_random_pattern(struct pass *pass)
{
	return pattern_random(pass_random(pass));
}

struct pattern pass_linear_pattern(struct pass *pass)
{
	const uint64_t first = pass_random(pass);

	return pattern_linear(first, pass_random(pass) | 1);
}

struct region pass_part(const struct pass *pass, uint64_t start, uint64_t bytes)
{
	return (struct region){.offset = pass->params.offset + start, .bytes = bytes};
}

struct region pass_memory(const struct pass *pass)
{
	return pass_part(pass, 0, pass->params.bytes);
}

uint64_t pass_half(const struct pass *pass)
{
	/* Whole cache lines keep both parts on the kernels' fast path. */
	return round_down(pass->params.bytes / 2, 128);
}

bool pass_run_uncounted(struct pass *pass, const struct sweep *sweep)
{
	struct outcome outcome;

	if (!sweep_run(pass->loader, &pass->session->arena, sweep, &outcome))
		pass->over = true;
	else if (!outcome.proven)
		pass_lose_proof(pass, "a test kernel did not run, or its counters were corrupted");
	return !pass->over;
}
