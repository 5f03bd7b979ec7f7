#include "record/limit.h"

const char *const relation_names[] = {">=", "<=", ">", "<", "=", unknown_name};
const char *const limit_outcome_names[] = {"unmeasured", "met", "broken", unknown_name};

SCHEMA(limit,
	FIELD(limit, text, TEXT),
	FIELD(limit, name, TEXT),
	FIELD_NAMED(limit, relation, relation),
	FIELD(limit, bound, REAL),
	FIELD(limit, unit, TEXT),
	FIELD(limit, measured, REAL),
	FIELD_NAMED(limit, outcome, limit_outcome));

const struct limit *limit_find(const limit_list *limits, const char *text)
{
	LIST_EACH(const struct limit, limit, *limits)
		if (text_equal(limit->text, text))
			return limit;
	return NULL;
}
