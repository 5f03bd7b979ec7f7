/* One test program for each topic. Check runs every case in a process and a folder of its own. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#undef fail /* a deprecated macro of Check's, and a function of ours */
#include <string.h>

#include "base/list.h"

struct test_case {
	const TTest *test;
	size_t repeats; /* Check counts them in _i */
};

/* clang-format off */
#define ONCE(test) {test, 1}
#define EACH(test, table) {test, ARRAY_LENGTH(table)}

#define TEST_MAIN(...) \
	int main(void) \
	{ \
		const struct test_case cases[] = {__VA_ARGS__}; \
		return run_cases(__FILE__, cases, ARRAY_LENGTH(cases)); \
	}
/* clang-format on */

int run_cases(const char *name, const struct test_case *cases, size_t count);

/* The case should return after this. Its program is reported as skipped, unless a case fails. */
void skip_case(const char *reason);

#define assert_contains(text, part) \
	ck_assert_msg((text) && strstr(text, part), "no \"%s\" in: %.3000s", part, text)
#define assert_lacks(text, part) \
	ck_assert_msg((text) && !strstr(text, part), "\"%s\" in: %.3000s", part, text)

/* Returns its argument, and frees it when the case ends. */
void *keep(void *memory);
void at_case_end(void (*release)(void *object), void *object);

/* A formatted string that lasts as long as the case. */
char *kept(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Paths in the two trees. The current folder is the case's own, and is removed after it. */
char *source_path(const char *relative);
char *build_path(const char *relative);

char *read_text(const char *path);
void write_text(const char *path, const char *text);

#endif
