/* What a test or benchmark is, to the code that chooses, prepares and runs it. */
#ifndef WORKLOAD_ENGINE_TEST_H
#define WORKLOAD_ENGINE_TEST_H

#include "base/text.h"

struct pass;
struct session;

struct test {
	const char *name;
	const char *group;
	const char *summary; /* what it finds or measures */
	void (*run)(struct pass *pass);
	const struct module *module; /* what it needs beyond the core, or NULL */
	uint32_t sweeps; /* about how often it goes over the memory, for the time left */
	uint32_t waits;	 /* how often it waits for --retention-wait */
	uint32_t flags;	 /* of its own row; see enum result_flag */
	/*
	 * With commas between, the rows that a benchmark has in place of its own, or those that a
	 * memory test adds and no benchmark is named after. "size-*" is a series. May be NULL.
	 */
	const char *rows;

	bool is_between_gpus;			    /* and so no worker's to run */
	bool needs_no_memory;			    /* but a few pages */
	const struct arithmetic_kind *const *kinds; /* its arithmetic, up to a NULL; or NULL */

	/* These may be NULL. The first gives NULL, or why it cannot run here for the caller to
	 * free. */
	char *(*skip_reason)(struct session *session, const struct test *test);
	/* For what lasts from pass to pass. Tests may share a pair, which then runs once. */
	bool (*open)(struct session *session);	/* before the memory is taken */
	void (*close)(struct session *session); /* also after a failure to open */
};
typedef LIST_OF(const struct test *) test_list;

/* By its own name, or its group's. */
bool test_answers_to(const struct test *test, const char *name);

/* Adds the tests of a NULL-terminated table that answer to the name. False if none does. */
bool tests_select(test_list *selected, const struct test *const *table, const char *name);

#endif
