/* Turns one JSON string, number, boolean or null into a member of a struct. */
#include "schema/scalar.h"

#include "base/units.h"

static bool is_number(const struct json_scalar *value)
{
	return value->type == JSON_INTEGER || value->type == JSON_REAL;
}

static bool is_boolean(const struct json_scalar *value)
{
	return value->type == JSON_TRUE || value->type == JSON_FALSE;
}

/* Tools that re-save JSON may write a count as 8.5e10. */
static bool store_count(uint64_t *count, const struct json_scalar *value)
{
	if (!is_number(value) || value->number < 0 || value->number >= 0x1p64)
		return false;
	*count = value->type == JSON_INTEGER ? (uint64_t)value->integer : (uint64_t)value->number;
	return (double)*count == value->number;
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

/* The item starts as the first value, which is right for null if that one's name is NULL. */
static bool store_enum(const struct field *field, unsigned int *item,
		       const struct json_scalar *value)
{
	if (value->type == JSON_NULL)
		return !field->names[0] || find_name(field, unknown_name, item);
	return value->text && (find_name(field, value->text, item) ||
			       find_name(field, unknown_name, item) || !field->names[0]);
}

const char *scalar_store(const struct field *field, void *item, const struct json_scalar *value)
{
	if (value->type == JSON_NULL && field->type != FIELD_ENUM)
		return NULL;
	switch (field->type) {
	case FIELD_TEXT:
		text_set(item, value->text);
		return value->text ? NULL : "a string";
	case FIELD_ENUM:
		return store_enum(field, item, value) ? NULL : "a string";
	case FIELD_COUNT:
	case FIELD_READING:
		return store_count(item, value) ? NULL : "a whole number";
	case FIELD_HEX:
	case FIELD_OFFSET:
	case FIELD_WORD:
		return value->text && parse_count(value->text, item) ? NULL
								     : "a string such as \"0x1f\"";
	case FIELD_REAL:
		*(double *)item = value->number;
		return is_number(value) ? NULL : "a number";
	case FIELD_BOOL:
		*(bool *)item = value->type == JSON_TRUE;
		return is_boolean(value) ? NULL : "true or false";
	case FIELD_ANSWER:
		*(enum answer *)item = answer_of(value->type == JSON_TRUE);
		return is_boolean(value) ? NULL : "true or false";
	case FIELD_FLAGS:
		return "a list";
	case FIELD_OBJECT:
	case FIELD_POINTER:
		break;
	}
	return "an object";
}

void flag_store(const struct field *field, uint32_t *flags, const char *name)
{
	unsigned int bit;

	if (find_name(field, name, &bit))
		*flags |= UINT32_C(1) << bit;
}
