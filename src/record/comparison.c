#include "record/comparison.h"

static const struct field comparison_fields[] = {
	FIELD(comparison, count, COUNT),
};
SCHEMA(comparison);
