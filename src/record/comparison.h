#ifndef RECORD_COMPARISON_H
#define RECORD_COMPARISON_H

#include "record/schema.h"

struct comparison {
	uint64_t count;
};

extern const struct schema comparison_schema;

#endif
