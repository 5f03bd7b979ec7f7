#include "support/suite.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"

struct leftover {
	void (*release)(void *object);
	void *object;
};

/* Check's fixtures take no argument. Each case has its own process, and so its own copy. */
static LIST_OF(struct leftover) leftovers;

void at_case_end(void (*release)(void *object), void *object)
{
	*LIST_ADD(leftovers) = (struct leftover){release, object};
}

void *keep(void *memory)
{
	at_case_end(free, memory);
	return memory;
}

char *kept(const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	return keep(text);
}

static char *path_in(const char *variable, const char *relative)
{
	ck_assert_msg(getenv(variable), "%s is not set: run the tests through make", variable);
	return kept("%s/%s", getenv(variable), relative);
}

char *source_path(const char *relative)
{
	return path_in("TOP_SRCDIR", relative);
}

char *build_path(const char *relative)
{
	return path_in("TOP_BUILDDIR", relative);
}

char *read_text(const char *path)
{
	struct error error = {0};
	struct contents contents;

	ck_assert_msg(file_read(path, GIB, &contents, &error), "%s", error.reason);
	return keep(contents.bytes);
}

void write_text(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	ck_assert_msg(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	(void)place;
	return remove(path);
}

static void begin_case(void)
{
	char folder[] = "case-XXXXXX";

	ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void end_case(void)
{
	while (leftovers.count > 0) {
		const struct leftover last = leftovers.items[--leftovers.count];

		last.release(last.object);
	}
}

/* A case runs in a process of its own, so it reports a skip by a file beside its folder. */
#define SKIP_MARK "skipped"

void skip_case(const char *reason)
{
	ck_assert_int_ge(fprintf(stderr, "SKIP: %s\n", reason), 0);
	write_text("../" SKIP_MARK, reason);
}

/* Each case is a TCase of its own name, so that CK_RUN_CASE can select it. */
static void add_case(Suite *suite, const struct test_case *test_case)
{
	TCase *named = tcase_create(test_case->test->name);

	tcase_add_checked_fixture(named, begin_case, end_case);
	/* The timeout is only for a test that never ends: the benchmarks judge speed. */
	tcase_set_timeout(named, 1800);
	tcase_add_loop_test(named, test_case->test, 0, (int)test_case->repeats);
	suite_add_tcase(suite, named);
}

int run_cases(const char *name, const struct test_case *cases, size_t count)
{
	char folder[4096];
	Suite *suite = suite_create(name);

	text_fit(folder, sizeof(folder), "%s/gpumemstress-test-XXXXXX",
		 text_or(getenv("TMPDIR"), "/tmp"));
	if (!mkdtemp(folder) || chdir(folder) != 0)
		return EXIT_FAILURE;
	for (size_t i = 0; i < count; i++)
		add_case(suite, &cases[i]);

	SRunner *runner = srunner_create(suite);

	srunner_run_all(runner, CK_ENV);
	const bool ran_none = srunner_ntests_run(runner) == 0;
	const bool failed = ran_none || srunner_ntests_failed(runner) > 0;
	const bool skipped = access(SKIP_MARK, F_OK) == 0;

	if (ran_none)
		(void)fprintf(stderr, "%s has no case of the name asked for\n", name);
	srunner_free(runner);
	if (nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 || failed)
		return EXIT_FAILURE;
	return skipped ? 77 : EXIT_SUCCESS;
}
