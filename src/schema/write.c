/* Writes a struct that has a schema as JSON. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "schema/schema.h"

static json_t *write_text(const char *text)
{
	if (!text)
		return json_null();

	char *valid = text_valid(text);
	json_t *json = json_string(valid);

	free(valid);
	return json;
}

static json_t *write_count(uint64_t count)
{
	if (count == UNKNOWN)
		return json_null();
	return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

static json_t *write_real(double value)
{
	if (!isfinite(value))
		return json_null();
	/* Whole readings, such as clocks, look like the integers they are. */
	if (fabs(value) < 1e15 && value == trunc(value))
		return json_integer((json_int_t)value);
	return json_real(value);
}

static void append(json_t *array, json_t *item)
{
	allocated(json_array_append_new(array, item) == 0 ? array : NULL);
}

static json_t *write_flags(const struct field *field, uint32_t flags)
{
	json_t *array = allocated(json_array());

	for (size_t bit = 0; bit < field->name_count; bit++)
		if (flags >> bit & 1)
			append(array, json_string(field->names[bit]));
	return array;
}

static json_t *write_item(const struct field *field, const void *item)
{
	switch (field->type) {
	case FIELD_TEXT:
		return write_text(*(char *const *)item);
	case FIELD_COUNT:
	case FIELD_READING:
		return write_count(*(const uint64_t *)item);
	case FIELD_HEX:
	case FIELD_OFFSET:
		if (field->type == FIELD_OFFSET && *(const uint64_t *)item == UNKNOWN)
			break;
		return json_sprintf("0x%" PRIx64, *(const uint64_t *)item);
	case FIELD_WORD:
		return json_sprintf("0x%016" PRIx64, *(const uint64_t *)item);
	case FIELD_REAL:
		return write_real(*(const double *)item);
	case FIELD_BOOL:
		return json_boolean(*(const bool *)item);
	case FIELD_ANSWER:
		if (*(const enum answer *)item == ANSWER_UNKNOWN)
			break;
		return json_boolean(*(const enum answer *)item == ANSWER_YES);
	case FIELD_ENUM:
		if (field->names[*(const unsigned int *)item] == unknown_name)
			break;
		return write_text(field->names[*(const unsigned int *)item]);
	case FIELD_FLAGS:
		return write_flags(field, *(const uint32_t *)item);
	case FIELD_OBJECT:
		return schema_write(field->schema, item);
	case FIELD_POINTER:
		if (!*(const any_pointer *)item)
			break;
		return schema_write(field->schema, *(const any_pointer *)item);
	}
	return json_null();
}

static json_t *write_list(const struct field *field, const struct any_list *list)
{
	json_t *array = allocated(json_array());

	for (uint64_t i = 0; i < list->count; i++)
		append(array, write_item(field, list->items + i * field_item_size(field)));
	return array;
}

static void write_field(json_t *json, const struct field *field, const void *object)
{
	const void *member = (const char *)object + field->offset;
	json_t *value = field->is_list ? write_list(field, member) : write_item(field, member);

	allocated(json_object_set_new(json, field->name, value) == 0 ? json : NULL);
}

json_t *schema_write_some(const struct schema *schema, const void *object, const char *const *names)
{
	json_t *json = allocated(json_object());

	for (; *names; names++)
		write_field(json, field_named(schema, *names), object);
	return json;
}

json_t *schema_write(const struct schema *schema, const void *object)
{
	json_t *json = allocated(json_object());

	for (size_t i = 0; i < schema->count; i++)
		write_field(json, &schema->fields[i], object);
	return json;
}
