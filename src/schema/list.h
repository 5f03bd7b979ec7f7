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

size_t field_item_size(const struct field *field);
void field_item_init(const struct field *field, void *item);

/* Frees what the member owns, and leaves it as new. */
void field_clear(const struct field *field, void *member);

#endif
