/* For src/schema alone: what the two readers share. */
#ifndef SCHEMA_SCALAR_H
#define SCHEMA_SCALAR_H

#include "schema/schema.h"

/* A JSON value without its contents, if it has any. */
struct json_scalar {
	json_type type;
	const char *text;   /* of a string; otherwise NULL */
	double number;	    /* of an integer or a real */
	json_int_t integer; /* exact, where the number may not be */
};

/*
 * Stores the value in an item that has just been initialised, and that null leaves so. Gives NULL,
 * or what the value should have been. An object and a list of flags are the caller's to read.
 */
const char *scalar_store(const struct field *field, void *item, const struct json_scalar *value);

/* Sets the flag of that name, if there is one. */
void flag_store(const struct field *field, uint32_t *flags, const char *name);

#endif
