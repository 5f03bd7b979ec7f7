/* The colon-separated values of a setting, each stored in a member of some structure. */
#ifndef SIM_FIELD_H
#define SIM_FIELD_H

#include "support.h"

enum field_type {
	FIELD_NONE,
	FIELD_NUMBER, /* uint64_t: decimal or hex, with an optional K, M, G or T */
	FIELD_WORD,   /* uint64_t: an address, rounded down to its 64-bit word */
	FIELD_CHOICE, /* uint64_t: an index into `choices` */
	FIELD_LEVELS, /* uint64_t: the set of bits that "2" or "2-4" names */
	FIELD_REAL,   /* double */
	FIELD_TEXT,   /* char[most], with %XX escapes */
	FIELD_CALL,   /* the `name` and `n` of a struct fault: N or NAME[@N] */
};

struct field {
	enum field_type type;
	size_t offset;
	double least, most;
	const char *const *choices;
};

/* Leaves `object` alone and returns false unless all of `text` is a value in range. */
bool field_parse(const struct field *field, const char *text, void *object);

/* Whether the first `length` bytes of `name` name `function`, with or without its _v2. */
bool names_function(const char *name, size_t length, const char *function);
bool names_any_function(const char *name, size_t length);

#endif
