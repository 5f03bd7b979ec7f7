/* Reads JSON into a struct that has a schema. */
#include "schema/scalar.h"

static bool wrong_type(const struct field *field, const char *wanted, struct error *error)
{
	return fail(error, CODE_BAD_FILE, "\"%s\" should be %s", field->name, wanted);
}

/* The item has just been initialised. */
static bool read_item(const struct field *field, void *item, const json_t *json,
		      struct error *error)
{
	if (json_is_object(json) && field->type == FIELD_POINTER)
		item = *(any_pointer *)item = schema_new(field->schema);
	if (json_is_object(json) && field->schema)
		return schema_read(field->schema, item, json, error);
	if (json_is_array(json) && field->type == FIELD_FLAGS) {
		for (size_t i = 0; i < json_array_size(json); i++)
			flag_store(field, item, json_string_value(json_array_get(json, i)));
		return true;
	}

	const struct json_scalar value = {.type = json_typeof(json),
					  .text = json_string_value(json),
					  .number = json_number_value(json),
					  .integer = json_integer_value(json)};
	const char *wanted = scalar_store(field, item, &value);

	return !wanted || wrong_type(field, wanted, error);
}

static bool read_list(const struct field *field, struct any_list *list, const json_t *json,
		      struct error *error)
{
	if (!json_is_array(json) && !json_is_null(json))
		return wrong_type(field, "a list", error);
	for (size_t i = 0; i < json_array_size(json); i++) {
		const json_t *item = json_array_get(json, i);

		if (json_is_null(item) && !field_lists_nulls(field))
			return wrong_type(field, "a list without nulls", error);
		if (!read_item(field, field_add_item(field, list), item, error))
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
