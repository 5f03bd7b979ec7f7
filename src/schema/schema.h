/*
 * Structs described as tables, from which they are initialised, freed, and turned into JSON and
 * back. Records, jobs and the messages between processes all go through here.
 */
#ifndef SCHEMA_SCHEMA_H
#define SCHEMA_SCHEMA_H

#include <jansson.h>
#include <math.h>
#include <stddef.h>

#include "base/error.h"
#include "base/number.h"

/* A boolean that may be unknown. */
enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

/*                        C type        starts as  in JSON */
enum field_type {
	FIELD_TEXT,    /* char *        NULL       string or null */
	FIELD_COUNT,   /* uint64_t      0          number */
	FIELD_READING, /* uint64_t      UNKNOWN    number or null */
	FIELD_HEX,     /* uint64_t      0          "0x1f" */
	FIELD_OFFSET,  /* uint64_t      UNKNOWN    "0x1f" or null */
	FIELD_WORD,    /* uint64_t      0          "0x000000000000001f" */
	FIELD_REAL,    /* double        NAN        number or null */
	FIELD_BOOL,    /* bool          false      boolean */
	FIELD_ANSWER,  /* enum answer   unknown    boolean or null */
	FIELD_ENUM,    /* an enum       0          its name; null for a NULL name */
	FIELD_FLAGS,   /* uint32_t      0          the names of the bits that are set */
	FIELD_OBJECT,  /* a struct                 object */
	FIELD_POINTER, /* to a struct   NULL       object or null */
};

/* A reading as a real number, which is NAN if it is unknown. */
static inline double real_of(uint64_t reading)
{
	return reading == UNKNOWN ? NAN : (double)reading;
}

struct field {
	const char *name;
	size_t offset;
	enum field_type type;
	bool is_list; /* a LIST_OF the type */
	const struct schema *schema;
	const char *const *names;
	size_t name_count;
};

struct schema {
	const struct field *fields;
	size_t count;
	size_t size;
};

/* Rows of a table. The member's name is the key. */
/* clang-format off */
#define FIELD_AT(owner, member) #member, offsetof(struct owner, member)
#define FIELD(owner, member, type) {FIELD_AT(owner, member), FIELD_##type}
#define FIELD_OF(owner, member, type, schema) {FIELD_AT(owner, member), FIELD_##type, false, &(schema)}
#define FIELD_TEXTS(owner, member) {FIELD_AT(owner, member), FIELD_TEXT, true}
#define FIELD_LIST(owner, member, schema) {FIELD_AT(owner, member), FIELD_OBJECT, true, &(schema)}
#define FIELD_NAMED(owner, member, names) \
	{FIELD_AT(owner, member), FIELD_ENUM, false, NULL, names, ARRAY_LENGTH(names)}
#define FIELD_BITS(owner, member, names) \
	{FIELD_AT(owner, member), FIELD_FLAGS, false, NULL, names, ARRAY_LENGTH(names)}
/* clang-format on */

/* Defines owner_schema from the table owner_fields. */
#define SCHEMA(owner) \
	const struct schema owner##_schema = {owner##_fields, ARRAY_LENGTH(owner##_fields), \
					      sizeof(struct owner)}

/* Both return the object. */
void *schema_init(const struct schema *schema, void *object) __attribute__((returns_nonnull));
void *schema_new(const struct schema *schema) __attribute__((returns_nonnull));

/* Frees what the object owns, and leaves it as new. */
void schema_clear(const struct schema *schema, void *object);

/* Makes an initialised object a deep copy of another, with only what JSON can hold. */
void schema_copy(const struct schema *schema, void *to, const void *from);

/* Only the members that a NULL-terminated list names. */
void schema_copy_some(const struct schema *schema, void *to, const void *from,
		      const char *const *names);

json_t *schema_write(const struct schema *schema, const void *object);

/* Only the members that a NULL-terminated list names. */
json_t *schema_write_some(const struct schema *schema, const void *object,
			  const char *const *names);

/*
 * Replaces the members that the JSON names and leaves the others, so a part of an object updates
 * the whole. Keys and enum names that a later release may add are ignored.
 */
bool schema_read(const struct schema *schema, void *object, const json_t *json,
		 struct error *error);

/* Calls visit for every text that the object holds, however deep, with the member's name. */
void schema_each_text(const struct schema *schema, void *object,
		      void (*visit)(const char *name, char **text, void *context), void *context);

#endif
