/* Drops the tests that cannot run on this GPU, and prepares the others. */
#include <stdlib.h>

#include "kernel/catalog.h"
#include "workload/engine/runner.h"

/* Notes why not in the record, unless the session has met an error. */
static bool can_run(struct session *session, const struct test *test)
{
	char *reason = test->skip_reason ? test->skip_reason(session, test) : NULL;
	const bool can =
		!reason && (!test->module || loader_offer(&session->loader, test->module, &reason));

	if (reason)
		session_skip(session, test->name, reason);
	free(reason);
	return can;
}

static bool any_matches(const test_list *tests, const char *name)
{
	LIST_EACH(const struct test *const, test, *tests)
		if (test_matches(*test, name))
			return true;
	return false;
}

/* A group that loses some of its tests has still been tested; one that loses all has not. */
static void mark_if_asked_for(struct session *session, const struct test *skipped,
			      const test_list *running)
{
	LIST_EACH(char *const, name, session->job->tests)
		if (test_matches(skipped, *name) && !any_matches(running, *name))
			LIST_EACH(struct skip, skip, session->record->skipped)
				skip->asked_for |= text_equal(skip->name, skipped->name);
}

static void keep_those_that_can_run(struct session *session, test_list *tests)
{
	test_list running = {0};

	LIST_EACH(const struct test *const, test, *tests)
		if (session->error.code == CODE_NONE && !(*test)->is_between_gpus &&
		    can_run(session, *test))
			*LIST_ADD(running) = *test;
	LIST_EACH(const struct test *const, test, *tests)
		mark_if_asked_for(session, *test, &running);
	for (tests->count = 0; tests->count < running.count; tests->count++)
		tests->items[tests->count] = running.items[tests->count];
	free(running.items);
}

/* False if a test that shares its hooks is there already. */
static bool add_to_opened(struct session *session, const struct test *test)
{
	LIST_EACH(const struct test *const, other, session->opened)
		if ((*other)->open == test->open)
			return false;
	*LIST_ADD(session->opened) = test;
	return true;
}

bool runner_add(struct session *session, const struct test *test)
{
	skip_list *skipped = &session->record->skipped;
	const uint64_t count = skipped->count;
	const bool can = can_run(session, test) && session->error.code == CODE_NONE;

	while (skipped->count > count)
		schema_clear(&skip_schema, &skipped->items[--skipped->count]);
	if (!can || !test->open)
		return can;
	(void)add_to_opened(session, test);
	return test->open(session);
}

/* Without a test of memory, only the self-test and a diagnosis need any. */
static uint64_t bytes_needed(const struct session *session, const test_list *tests)
{
	const uint64_t left = session->record->memory.total_bytes - session->own_bytes;
	uint64_t most = left / 2;

	LIST_EACH(const struct test *const, test, *tests) {
		if (!(*test)->needs_no_memory)
			return 0;
		if ((*test)->overwrites_memory)
			most = left;
	}
	return memory_is_explicit(&session->job->memory)
		       ? 0
		       : smaller(64 * KIB, round_down(most, SMALLEST_MEMORY));
}

bool runner_prepare(struct session *session, test_list *tests, uint64_t bytes)
{
	if (!loader_load(&session->loader, &module_core))
		return false;
	keep_those_that_can_run(session, tests);
	/* With nothing to run the job is done, and its skips decide the verdict. */
	session->record->complete = session->error.code == CODE_NONE && tests->count == 0;
	if (session->error.code != CODE_NONE || tests->count == 0)
		return false;
	LIST_EACH(const struct test *const, test, *tests)
		if ((*test)->open && add_to_opened(session, *test) && !(*test)->open(session))
			return false;
	return session_take_memory(session, bytes ? bytes : bytes_needed(session, tests)) &&
	       runner_self_test(session);
}

void runner_finish(struct session *session)
{
	while (session->opened.count > 0) {
		const struct test *test = session->opened.items[--session->opened.count];

		if (test->close)
			test->close(session);
	}
	free(session->opened.items);
	session->opened.items = NULL;
}
