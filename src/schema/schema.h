/*
 * A schema is a table of a struct's members, from which the struct is initialised, copied, freed,
 * and turned into JSON and back. Records, jobs and the messages between processes all have one.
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

static inline enum answer answer_of(bool yes)
{
	return yes ? ANSWER_YES : ANSWER_NO;
}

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
	FIELD_ENUM,    /* an enum       0          its name, or null */
	FIELD_FLAGS,   /* uint32_t      0          the names of the bits that are set */
	FIELD_OBJECT,  /* a struct                 object */
	FIELD_POINTER, /* to a struct   NULL       object or null */
};

/* A reading as a real number, which is NAN if it is unknown. */
static inline double real_of(uint64_t reading)
{
	return reading == UNKNOWN ? NAN : (double)reading;
}

/*
 * The name of the enum value that stands for the values of later releases. JSON has it as null. An
 * enum whose first name is NULL, or that has an "unknown" of its own, uses that value instead.
 */
extern const char unknown_name[];

struct field {
	const char *name;
	size_t name_length;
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

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and members */
#define C_TYPE_TEXT char *
#define C_TYPE_COUNT uint64_t
#define C_TYPE_READING uint64_t
#define C_TYPE_HEX uint64_t
#define C_TYPE_OFFSET uint64_t
#define C_TYPE_WORD uint64_t
#define C_TYPE_REAL double
#define C_TYPE_BOOL bool
#define C_TYPE_ANSWER enum answer
#define C_TYPE_OBJECT(tag) struct tag
#define C_TYPE_POINTER(tag) struct tag *

/*
 * A member's name and offset, which compile only if `part` of the owner has the type. C lets a
 * uint32_t pass for any enum, but no enum for another, so a second test tells the two apart.
 */
#define HAS_TYPE(owner, part, ...) _Generic(&((struct owner *)0)->part, __VA_ARGS__ *: 1, default: 0)
#define TYPED(owner, member, part, ...) #member, sizeof(#member) - 1, sizeof(struct { \
	_Static_assert(HAS_TYPE(owner, part, __VA_ARGS__) && HAS_TYPE(owner, part, enum field_type) == \
		       _Generic((__VA_ARGS__ *)0, enum field_type *: 1, default: 0), \
		       #owner "." #member " has another type than its row says"); \
	char one; }) * offsetof(struct owner, member)

/* The rows of a table. A tag names a struct with its tag_schema, or an enum with its tag_names. */
#define FIELD(owner, member, type) {TYPED(owner, member, member, C_TYPE_##type), FIELD_##type}
#define FIELD_VALUES(owner, member, type) \
	{TYPED(owner, member, member.items[0], C_TYPE_##type), FIELD_##type, .is_list = true}
#define FIELD_OF(owner, member, type, tag) \
	{TYPED(owner, member, member, C_TYPE_##type(tag)), FIELD_##type, .schema = &tag##_schema}
#define FIELD_LIST(owner, member, tag) {TYPED(owner, member, member.items[0], struct tag), \
	FIELD_OBJECT, .is_list = true, .schema = &tag##_schema}
#define FIELD_NAMED(owner, member, tag) {TYPED(owner, member, member, enum tag), \
	FIELD_ENUM, .names = tag##_names, .name_count = ARRAY_LENGTH(tag##_names)}
#define FIELD_BITS(owner, member, tag) {TYPED(owner, member, member, uint32_t), \
	FIELD_FLAGS, .names = tag##_names, .name_count = ARRAY_LENGTH(tag##_names)}

/* A member's name as a string. A misspelt one does not compile. */
#define FIELD_NAME(owner, member) _Generic(offsetof(struct owner, member), default: #member)

/* Defines owner_schema from its rows. */
#define SCHEMA(owner, ...) const struct schema owner##_schema = {(const struct field[]){__VA_ARGS__}, \
	sizeof((struct field[]){__VA_ARGS__}) / sizeof(struct field), sizeof(struct owner)}
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* These two return the object, with each member as `enum field_type` says that it starts. */
void *schema_init(const struct schema *schema, void *object) __attribute__((returns_nonnull));
void *schema_new(const struct schema *schema) __attribute__((returns_nonnull));

/* Frees what the object owns, and initialises it again. */
void schema_clear(const struct schema *schema, void *object);

/* Frees an object from schema_new(), with all that it owns. Accepts NULL. */
void schema_free(const struct schema *schema, void *object);

/* Frees a LIST_OF structs that have this schema, and leaves the list empty. */
void schema_free_list(const struct schema *schema, void *list);

/* Makes an initialised object a deep copy of another, with only what JSON can hold. */
void schema_copy(const struct schema *schema, void *to, const void *from);

json_t *schema_write(const struct schema *schema, const void *object);

/* These two take only the members in a NULL-terminated list of FIELD_NAMEs. */
void schema_copy_some(const struct schema *schema, void *to, const void *from,
		      const char *const *names);
json_t *schema_write_some(const struct schema *schema, const void *object,
			  const char *const *names);

/*
 * Replaces the members that the JSON names and leaves the others, so a part of an object updates
 * the whole. Unknown keys and flags are ignored, and an unknown enum name is read as unknown.
 */
bool schema_read(const struct schema *schema, void *object, const json_t *json,
		 struct error *error);

/*
 * Reads text into a new object as schema_read() would after parsing it, but much faster. It
 * declines all that is wrong and some that is not, such as null for a list, and does not say why.
 * The object is then half read, and must be cleared.
 */
bool schema_scan(const struct schema *schema, void *object, const char *text, int most_levels);

/* Calls visit for every text that the object holds, however deep, with the member's name. */
void schema_each_text(const struct schema *schema, void *object,
		      void (*visit)(const char *name, char **text, void *context), void *context);

/* The rest is for src/schema alone: any LIST_OF and any pointer, seen without their types. */
struct __attribute__((may_alias)) any_list {
	char *items;
	uint64_t count;
};
typedef void *__attribute__((may_alias)) any_pointer;

/* Aborts if the table has no such row, which is a mistake in the program. */
const struct field *field_named(const struct schema *schema, const char *name);
size_t field_item_size(const struct field *field);
void *field_add_item(const struct field *field, struct any_list *list);
void field_clear(const struct field *field, void *member);

/* Code that reads a list expects every text and object to be there. */
static inline bool field_lists_nulls(const struct field *field)
{
	return field->type == FIELD_REAL;
}

#endif
