#include "workload/engine/runner.h"

#include "workload/compute/compute.h"
#include "workload/diagnose/diagnose.h"
#include "workload/engine/account.h"
#include "workload/engine/plant.h"
#include "workload/engine/steps.h"

/* A cross-check is slow, but a rare fault may escape the first. */
enum { MOST_CROSS_CHECKS = 4 };

/* Each checking kernel of the core must find a planted fault before it is trusted. */
static void self_test_run(struct pass *pass)
{
	const uint64_t half = pass_half(pass);
	struct region low = pass_part(pass, 0, half);
	struct region high = pass_part(pass, half, half);

	pass_fill(pass, &low, pass_random_pattern(pass));
	pass_plant(pass, &low);
	pass_rewrite(pass, &low, pass_random_pattern(pass));
	pass_plant(pass, &low);
	pass_copy(pass, &low, &high, 0);
	pass_plant(pass, &high);
	pass_verify(pass, &high);
}

static const struct test self_test = {.name = "self-test", .run = self_test_run};

/*
 * Kernels that cannot prove their work may have stopped, or their counters may lie in bad memory.
 * The copy engine and the CPU can tell which, with no help from them.
 */
static void cross_check_run(struct pass *pass)
{
	struct region region = pass_part(pass, 0, smaller(pass->params.bytes, 256 * MIB));
	const struct pattern pattern = pass_random_pattern(pass);
	const struct pattern inverse = pattern_inverse(pattern);
	const uint32_t value = (uint32_t)pass_random(pass);
	struct host_buffer host;

	if (session_pin(pass->session, &host, region.bytes)) {
		pass_upload(pass, &region, &host, pattern);
		host_fill(&host, &region, &inverse);
		pass_download(pass, &region, &host);
		/*
		 * Download both values of each bit: a round trip hides a bit that flips both ways.
		 */
		for (int inverted = 0; inverted < 2 && !pass->saw_fault; inverted++) {
			pass_driver_fill(pass, &region, inverted ? ~value : value);
			pass_download(pass, &region, &host);
		}
	}
	session_unpin(pass->session, &host);
}

static const struct test cross_check = {.name = "cross-check", .run = cross_check_run};

bool runner_self_test(struct session *session)
{
	/* The self-test uses the end of memory, where offsets need all their bits. */
	struct pass_params params = default_params(session, &self_test, 0);

	params.bytes = smaller(params.bytes, 64 * KIB);
	params.offset = round_down(session->arena.bytes - params.bytes, 128);
	params.is_silent = true;
	/* If it fails, the record already says so, and the tests may still show why. */
	(void)runner_run(session, &params);
	return session_continues(session);
}

static void run_cross_check(struct session *session, uint64_t number)
{
	struct pass_params params = default_params(session, &cross_check, number);
	const bool is_settled = session->cross_checks > 0 && session->record->faults.bad_words > 0;

	if (is_settled || session->cross_checks == MOST_CROSS_CHECKS || !session_continues(session))
		return;
	params.round = session->cross_checks++;
	params.is_silent = true;
	(void)runner_run(session, &params);
}

/* The arithmetic tests may reallocate the memory only after the diagnosis. */
static void follow_up(const struct pass *pass, const struct pass_params *params)
{
	const bool is_due = (pass->saw_fault || pass->lost_proof) && !params->test->needs_no_memory;

	if (is_due)
		rule_out_arithmetic(pass->session, params->number, false);
	diagnose_test(pass, params);
	if (is_due)
		rule_out_arithmetic(pass->session, params->number, true);
	diagnose_parts(pass);
}

bool runner_run(struct session *session, const struct pass_params *params)
{
	struct pass pass;

	if (!text_equal(session->progress.activity, params->test->name)) {
		text_set(&session->progress.activity, params->test->name);
		session_report(session);
	}
	pass_start(&pass, session, params);
	params->test->run(&pass);
	/* An error outside any step, or in the last, has not ended the pass yet. */
	pass.over |= session->error.code != CODE_NONE;
	if (!pass.over && pass.unchecked_bytes > 0)
		pass_lose_proof(&pass, "some of the data that was written was never read back");
	if (!pass.over)
		account_test(&pass);
	follow_up(&pass, params);
	/* The cross-check would overwrite the data that the retention test is waiting on. */
	if (pass.lost_proof && params->test != &cross_check && !session->memory_rests)
		run_cross_check(session, params->number);
	return !pass.over;
}
