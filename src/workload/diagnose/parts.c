/* After a test that uses many parts at once has failed, runs the tests of each part by itself. */
#include <stdlib.h>

#include "analysis/cause/blame.h"
#include "analysis/cause/cause.h"
#include "workload/diagnose/diagnose.h"
#include "workload/engine/runner.h"
#include "workload/memtest/memtest.h"

/* A fault that is rare may escape the first round. */
enum { ROUNDS = 3 };

static bool is_decided(const struct session *session)
{
	return cause_is_firm(blame_of(session->record, false).cause);
}

/* Memory that is freed and taken again may be other memory, so that is the last resort. */
static bool add_with_less_memory(struct session *session, const struct test *test)
{
	const uint64_t all = session->arena.bytes;

	if (!session_release_some(session))
		return false;

	const uint64_t kept = session->arena.bytes;
	const bool is_ready = runner_add(session, test);

	session_ignore_no_memory(session);
	return session->error.code == CODE_NONE && arena_destroy(&session->arena) &&
	       arena_create(&session->arena, &session->gpu, all, kept) && is_ready;
}

static bool prepare(struct session *session, const struct test *test)
{
	const enum phase before = session_enter(session, PHASE_PREPARING);
	bool is_ready = runner_add(session, test);

	if (session->error.code == CODE_NO_MEMORY) {
		session_ignore_no_memory(session);
		is_ready = add_with_less_memory(session, test);
	}
	(void)session_enter(session, before);
	return is_ready && session->error.code == CODE_NONE;
}

static void run_part(struct session *session, const struct test *test, uint64_t number,
		     uint64_t round)
{
	session->stop_for_fault = false;
	if (!session_continues(session) || is_decided(session) || !prepare(session, test))
		return;

	struct pass_params params = default_params(session, test, number);

	params.round = round;
	params.is_silent = true;
	(void)runner_run(session, &params);
}

void diagnose_parts(const struct pass *pass)
{
	struct session *session = pass->session;
	const bool was_to_stop = session->stop_for_fault;
	text_list names = {0};
	test_list tests = {0};

	if (pass->investigation == UNKNOWN || !pass->params.test->parts)
		return;
	(void)texts_split(&names, pass->params.test->parts);
	LIST_EACH(char *const, name, names)
		(void)memtests_select(&tests, *name);
	for (uint64_t round = 0; round < ROUNDS; round++)
		LIST_EACH(const struct test *const, test, tests)
			run_part(session, *test, pass->params.number, round);
	session->stop_for_fault = was_to_stop;
	texts_free(&names);
	free(tests.items);
}
