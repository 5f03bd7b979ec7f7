/* Private to the schema code: any LIST_OF, seen without its item type. */
#ifndef RECORD_SCHEMA_LIST_H
#define RECORD_SCHEMA_LIST_H

#include "record/schema.h"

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
