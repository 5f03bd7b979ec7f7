#ifndef RECORD_PROBES_H
#define RECORD_PROBES_H

#include "record/schema.h"

struct probes {
	uint64_t count;
};

extern const struct schema probes_schema;

#endif
