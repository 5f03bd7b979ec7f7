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
	/* If it uses many parts at once: their own tests, to find the bad one. With commas between.
	 */
	const char *parts;

	bool is_between_gpus;			    /* no worker runs such a test */
	bool needs_no_memory;			    /* beyond a few pages */
	bool overwrites_memory;			    /* even so, if there is enough */
	bool is_in_every_batch;			    /* of stress, and not only in its turn */
	const struct arithmetic_kind *const *kinds; /* its arithmetic, up to a NULL; or NULL */

	/* The hooks are optional. This returns NULL, or a reason that the caller frees. */
	char *(*skip_reason)(struct session *session, const struct test *test);
	/* These keep state between passes. A pair that tests share runs once. */
	bool (*open)(struct session *session);	/* before the memory is taken */
	void (*close)(struct session *session); /* also after a failure to open */
};
#define DEFINE_TEST(id, test_name, test_group, text, ...) \
	const struct test id = { \
		.name = (test_name), .group = (test_group), .summary = (text), __VA_ARGS__}

typedef LIST_OF(const struct test *) test_list;

/* Whether this is the name of the test or of its group. */
bool test_matches(const struct test *test, const char *name);

/* Adds the tests of a NULL-terminated table that match the name. False if none does. */
bool tests_select(test_list *selected, const struct test *const *table, const char *name);

#endif
