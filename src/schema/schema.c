#include "schema/schema.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

const char unknown_name[] = "unknown";

const struct field *field_named(const struct schema *schema, const char *name)
{
	for (size_t i = 0; i < schema->count; i++)
		if (text_equal(schema->fields[i].name, name))
			return &schema->fields[i];
	abort();
}

size_t field_item_size(const struct field *field)
{
	switch (field->type) {
	case FIELD_OBJECT:
		return field->schema->size;
	case FIELD_TEXT:
	case FIELD_POINTER:
		return sizeof(void *);
	case FIELD_BOOL:
		return sizeof(bool);
	case FIELD_ANSWER:
	case FIELD_ENUM:
	case FIELD_FLAGS:
		return sizeof(enum answer);
	default:
		return sizeof(uint64_t);
	}
}

static void mark_unknown(const struct schema *schema, char *object);

/* The item is all zeros, which is how most types start. */
static inline void mark_item_unknown(const struct field *field, void *item)
{
	if (field->type == FIELD_REAL)
		*(double *)item = NAN;
	else if (field->type == FIELD_READING || field->type == FIELD_OFFSET)
		*(uint64_t *)item = UNKNOWN;
	else if (field->type == FIELD_OBJECT)
		mark_unknown(field->schema, item);
}

static void mark_unknown(const struct schema *schema, char *object)
{
	for (size_t i = 0; i < schema->count; i++)
		if (!schema->fields[i].is_list)
			mark_item_unknown(&schema->fields[i], object + schema->fields[i].offset);
}

void *field_add_item(const struct field *field, struct any_list *list)
{
	const size_t size = field_item_size(field);

	list->items = list_grow(list->items, list->count, size);

	void *item = list->items + list->count++ * size;

	mark_item_unknown(field, item);
	return item;
}

void *schema_init(const struct schema *schema, void *object)
{
	mark_unknown(schema, memset(object, 0, schema->size));
	return object;
}

void *schema_new(const struct schema *schema)
{
	return schema_init(schema, allocate(1, schema->size));
}

static void list_release(const struct field *field, const struct any_list *list);
static void item_release(const struct field *field, void *item);

/* These three free what a value owns, and leave the value as it is. */
static void object_release(const struct schema *schema, char *object)
{
	for (size_t i = 0; i < schema->count; i++) {
		const struct field *field = &schema->fields[i];
		void *member = object + field->offset;

		if (field->is_list)
			list_release(field, member);
		else if (field->schema || field->type == FIELD_TEXT)
			item_release(field, member);
	}
}

static void item_release(const struct field *field, void *item)
{
	if (field->type == FIELD_OBJECT)
		object_release(field->schema, item);
	if (field->type == FIELD_POINTER && *(any_pointer *)item)
		object_release(field->schema, *(any_pointer *)item);
	if (field->type == FIELD_POINTER || field->type == FIELD_TEXT)
		free(*(any_pointer *)item);
}

static void list_release(const struct field *field, const struct any_list *list)
{
	const size_t size = field_item_size(field);

	for (uint64_t i = 0; i < list->count; i++)
		item_release(field, list->items + i * size);
	free(list->items);
}

void field_clear(const struct field *field, void *member)
{
	if (field->is_list) {
		list_release(field, member);
		*(struct any_list *)member = (struct any_list){0};
	} else if (field->type == FIELD_OBJECT) {
		schema_clear(field->schema, member);
	} else {
		item_release(field, member);
		mark_item_unknown(field, memset(member, 0, field_item_size(field)));
	}
}

void schema_clear(const struct schema *schema, void *object)
{
	for (size_t i = 0; i < schema->count; i++)
		field_clear(&schema->fields[i], (char *)object + schema->fields[i].offset);
}

void schema_free(const struct schema *schema, void *object)
{
	if (object)
		object_release(schema, object);
	free(object);
}

void schema_free_list(const struct schema *schema, void *list)
{
	field_clear(&(struct field){.type = FIELD_OBJECT, .is_list = true, .schema = schema}, list);
}

/* The target has just been initialised. */
static void item_copy(const struct field *field, void *to, const void *from)
{
	if (field->type == FIELD_OBJECT)
		schema_copy(field->schema, to, from);
	else if (field->type == FIELD_POINTER && *(const any_pointer *)from)
		schema_copy(field->schema, *(any_pointer *)to = schema_new(field->schema),
			    *(const any_pointer *)from);
	else if (field->type == FIELD_TEXT && *(char *const *)from)
		*(char **)to = text_valid(*(char *const *)from);
	else if (field->type != FIELD_REAL || isfinite(*(const double *)from))
		memcpy(to, from, field_item_size(field));
}

static void list_copy(const struct field *field, struct any_list *to, const struct any_list *from)
{
	const size_t size = field_item_size(field);

	for (uint64_t i = 0; i < from->count; i++)
		item_copy(field, field_add_item(field, to), from->items + i * size);
}

static void field_copy(const struct field *field, void *to, const void *from)
{
	void *member = (char *)to + field->offset;
	const void *original = (const char *)from + field->offset;

	field_clear(field, member);
	if (field->is_list)
		list_copy(field, member, original);
	else
		item_copy(field, member, original);
}

void schema_copy(const struct schema *schema, void *to, const void *from)
{
	for (size_t i = 0; i < schema->count; i++)
		field_copy(&schema->fields[i], to, from);
}

void schema_copy_some(const struct schema *schema, void *to, const void *from,
		      const char *const *names)
{
	for (; *names; names++)
		field_copy(field_named(schema, *names), to, from);
}

void schema_each_text(const struct schema *schema, void *object,
		      void (*visit)(const char *name, char **text, void *context), void *context)
{
	for (const struct field *field = schema->fields; field < schema->fields + schema->count;
	     field++) {
		void *member = (char *)object + field->offset;
		const struct any_list list =
			field->is_list ? *(struct any_list *)member : (struct any_list){member, 1};

		for (uint64_t i = 0; i < list.count; i++) {
			void *item = list.items + i * field_item_size(field);

			if (field->type == FIELD_TEXT && *(char **)item)
				visit(field->name, item, context);
			else if (field->type == FIELD_OBJECT)
				schema_each_text(field->schema, item, visit, context);
			else if (field->type == FIELD_POINTER && *(any_pointer *)item)
				schema_each_text(field->schema, *(any_pointer *)item, visit,
						 context);
		}
	}
}
