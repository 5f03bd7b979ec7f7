/* Reads JSON into a struct that has a schema. */
#include "base/units.h"
#include "schema/schema.h"

static bool wrong_type(const struct field *field, const char *wanted, struct error *error)
{
	return fail(error, CODE_BAD_FILE, "\"%s\" should be %s", field->name, wanted);
}

/* Tools that re-save JSON may write a count as 8.5e10. */
static bool read_count(const json_t *json, uint64_t *count)
{
	const double value = json_number_value(json);

	if (!json_is_number(json) || value < 0 || value >= 0x1p64 || value != trunc(value))
		return false;
	*count = json_is_integer(json) ? (uint64_t)json_integer_value(json) : (uint64_t)value;
	return true;
}

static bool find_name(const struct field *field, const char *name, unsigned int *value)
{
	for (unsigned int i = 0; i < field->name_count; i++) {
		if (text_equal(field->names[i], name)) {
			*value = i;
			return true;
		}
	}
	return false;
}

/* The value starts as the first, which is right for null if that one's name is NULL. */
static bool read_enum(const struct field *field, unsigned int *value, const json_t *json)
{
	if (json_is_null(json))
		return !field->names[0] || find_name(field, unknown_name, value);
	return json_is_string(json) && (find_name(field, json_string_value(json), value) ||
					find_name(field, unknown_name, value) || !field->names[0]);
}

static bool read_flags(const struct field *field, uint32_t *flags, const json_t *json)
{
	unsigned int bit;

	for (size_t i = 0; i < json_array_size(json); i++)
		if (find_name(field, json_string_value(json_array_get(json, i)), &bit))
			*flags |= UINT32_C(1) << bit;
	return json_is_array(json);
}

static bool read_object(const struct field *field, void *item, const json_t *json,
			struct error *error)
{
	if (!json_is_object(json))
		return wrong_type(field, "an object", error);
	if (field->type == FIELD_POINTER)
		item = *(any_pointer *)item = schema_new(field->schema);
	return schema_read(field->schema, item, json, error);
}

/* The item has just been initialised, and null leaves it so. */
static bool read_item(const struct field *field, void *item, const json_t *json,
		      struct error *error)
{
	const char *text = json_string_value(json);

	if (json_is_null(json) && field->type != FIELD_ENUM)
		return true;
	switch (field->type) {
	case FIELD_TEXT:
		text_set(item, text);
		return text || wrong_type(field, "a string", error);
	case FIELD_ENUM:
		return read_enum(field, item, json) || wrong_type(field, "a string", error);
	case FIELD_FLAGS:
		return read_flags(field, item, json) || wrong_type(field, "a list", error);
	case FIELD_COUNT:
	case FIELD_READING:
		return read_count(json, item) || wrong_type(field, "a whole number", error);
	case FIELD_HEX:
	case FIELD_OFFSET:
	case FIELD_WORD:
		return (text && parse_count(text, item)) ||
		       wrong_type(field, "a string such as \"0x1f\"", error);
	case FIELD_REAL:
		*(double *)item = json_number_value(json);
		return json_is_number(json) || wrong_type(field, "a number", error);
	case FIELD_BOOL:
		*(bool *)item = json_is_true(json);
		return json_is_boolean(json) || wrong_type(field, "true or false", error);
	case FIELD_ANSWER:
		*(enum answer *)item = json_is_true(json) ? ANSWER_YES : ANSWER_NO;
		return json_is_boolean(json) || wrong_type(field, "true or false", error);
	case FIELD_OBJECT:
	case FIELD_POINTER:
		break;
	}
	return read_object(field, item, json, error);
}

static bool read_list(const struct field *field, struct any_list *list, const json_t *json,
		      struct error *error)
{
	const size_t size = field_item_size(field);

	if (!json_is_array(json) && !json_is_null(json))
		return wrong_type(field, "a list", error);
	for (size_t i = 0; i < json_array_size(json); i++) {
		/* Code that reads a list expects every text and object to be there. */
		if (json_is_null(json_array_get(json, i)) && field->type != FIELD_REAL)
			return wrong_type(field, "a list without nulls", error);
		list->items = list_grow(list->items, list->count, size);
		void *item = list->items + list->count++ * size;

		field_item_init(field, item);
		if (!read_item(field, item, json_array_get(json, i), error))
			return false;
	}
	return true;
}

bool schema_read(const struct schema *schema, void *object, const json_t *json, struct error *error)
{
	for (size_t i = 0; i < schema->count; i++) {
		const struct field *field = &schema->fields[i];
		const json_t *value = json_object_get(json, field->name);
		void *member = (char *)object + field->offset;

		if (!value)
			continue;
		field_clear(field, member);
		if (field->is_list ? !read_list(field, member, value, error)
				   : !read_item(field, member, value, error))
			return false;
	}
	return true;
}
