/* Private to the schema code: any LIST_OF, seen without its item type. */
#ifndef SCHEMA_LIST_H
#define SCHEMA_LIST_H

#include "schema/schema.h"

struct __attribute__((may_alias)) any_list {
	char *items;
	uint64_t count;
};

/* A pointer to any struct. */
typedef void *__attribute__((may_alias)) any_pointer;

/* Aborts if the table has no such row, which is a mistake in the program. */
const struct field *field_named(const struct schema *schema, const char *name);

size_t field_item_size(const struct field *field);
void field_item_init(const struct field *field, void *item);

/* Frees what the member owns, and leaves it as new. */
void field_clear(const struct field *field, void *member);

#endif
