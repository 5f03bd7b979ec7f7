#include "workload/engine/test.h"

bool test_matches(const struct test *test, const char *name)
{
	return text_equal(test->name, name) || text_equal(test->group, name);
}

static bool is_selected(const test_list *selected, const struct test *test)
{
	LIST_EACH(const struct test *const, other, *selected)
		if (*other == test)
			return true;
	return false;
}

bool tests_select(test_list *selected, const struct test *const *table, const char *name)
{
	bool known = false;

	for (; *table; table++) {
		if (!test_matches(*table, name))
			continue;
		known = true;
		if (!is_selected(selected, *table))
			*LIST_ADD(*selected) = *table;
	}
	return known;
}
