/* Damaged PTX is refused or runs, and either way ends. Under the sanitizers it shows more. */
#include <stdlib.h>

#include "base/alloc.h"
#include "interpreter/harness.h"
#include "reference/pattern.h"

enum { MUTANTS = 3000, MOST_EDITS = 3, LONGEST_EDIT = 48 };

static const char *const insertions[] = {
	"{",  "}",    ";",	    ",",	   "(",	   "[",	     "\"",   "/*",
	"-1", ".v4",  "4294967295", "0",	   "@%p1", ".local", "%rd4", "call triple, (x);",
	"_",  "ret;", ".reg .b64 ", "bar.sync 1;", "\xff", ".func",  "<0>",  "bra $L__BB0_1;",
};

/* The text has room for MOST_EDITS such edits. */
static void mutate(char *text, uint64_t *random)
{
	const size_t length = strlen(text), at = random_next(random) % length;
	const uint64_t choice = random_next(random), size = 1 + (choice >> 8) % LONGEST_EDIT;
	char added[LONGEST_EDIT + 1] = "";
	size_t removed = 0;

	if (choice % 4 == 0)
		removed = smaller(choice & 4 ? 1 : size, length - at - 1);
	else if (choice % 4 == 1)
		strncat(added, text + random_next(random) % length, size);
	else if (choice % 4 == 2)
		strncat(added, insertions[(choice >> 8) % ARRAY_LENGTH(insertions)], LONGEST_EDIT);
	else if (text[at + strcspn(text + at, "0123456789")])
		text[at + strcspn(text + at, "0123456789")] = (char)('0' + size % 10);
	const size_t count = strlen(added);
	memmove(text + at + count, text + at + removed, length - at - removed + 1);
	for (size_t i = 0; i < count; i++)
		text[at + i] = added[i];
}

static enum ptx_stop_kind run_mutant(struct test_launch *test)
{
	prepare_launch(test, 2, 40);
	test->launch.dynamic_shared_bytes = 16;
	test->launch.stack_bytes = 512;
	test->budget.instructions = 5000;
	const struct ptx_result result = run_grid(test);
	ck_assert(result.stop.kind == PTX_RAN ? result.finished_blocks == 2 : *result.stop.text);
	return result.stop.kind;
}

START_TEST(every_mutant_ends_with_an_answer)
{
	const char *sample = read_text(source_path("tests/interpreter/compiled.ptx"));
	const size_t size = strlen(sample) + 1;
	char *text = keep(allocate(size + (size_t)MOST_EDITS * LONGEST_EDIT, 1));
	uint64_t random = 1, refused = 0, endings = 0;

	for (int i = 0; i < MUTANTS; i++) {
		struct test_launch test = {0};
		struct ptx_error error = {0};

		memcpy(text, sample, size);
		for (int edit = 0; edit <= i % MOST_EDITS; edit++)
			mutate(text, &random);
		if (!ptx_module_parse(&test.module, text, (struct ptx_parse_options){0}, &error)) {
			ck_assert(error.line > 0 && *error.text);
			refused++;
		} else if (test.module.kernels.count &&
			   test.module.kernels.items->parameter_bytes < MIB) {
			endings |= UINT64_C(1) << run_mutant(&test);
		}
		release_launch(&test);
	}
	ck_assert(refused > MUTANTS / 20 && refused < MUTANTS / 2);
	ck_assert_uint_ge(count_bits(endings), 6);
}
END_TEST

TEST_MAIN(ONCE(every_mutant_ends_with_an_answer))
