/* An acceptance limit, and whether a GPU met it. */
#ifndef RECORD_LIMIT_H
#define RECORD_LIMIT_H

#include "schema/schema.h"

enum relation {
	AT_LEAST,
	AT_MOST,
	MORE_THAN,
	LESS_THAN,
	EXACTLY,
	RELATION_UNKNOWN,
	RELATION_COUNT
};
enum limit_outcome { LIMIT_UNMEASURED, LIMIT_MET, LIMIT_BROKEN, LIMIT_UNKNOWN };

#define UNIT_PERCENT "%" /* of a result's peak */
#define UNIT_BYTES "B"

struct limit {
	char *text; /* the whole limit: "verify>=85%" */
	char *name; /* of a result or a reading */
	enum relation relation;
	double bound;
	char *unit; /* of the bound and the measure; NULL for a count, or until a result gives it */
	double measured;
	enum limit_outcome outcome;
};
typedef LIST_OF(struct limit) limit_list;

extern const char *const relation_names[RELATION_COUNT];
extern const char *const limit_outcome_names[LIMIT_UNKNOWN + 1];
extern const struct schema limit_schema;

const struct limit *limit_find(const limit_list *limits, const char *text);

#endif
