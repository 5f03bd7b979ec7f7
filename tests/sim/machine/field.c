#include "field.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "driver/cuda_replay_api.h"
#include "driver/nvml_api.h"
#include "driver/ptx_compiler_api.h"
#include "settings.h"

/* Returns what follows the number, or NULL if there is none. */
static const char *scan_number(const char *text, uint64_t *value)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return NULL;
	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	return errno ? NULL : end;
}

static bool parse_size(const char *text, uint64_t *value)
{
	static const char units[] = "KMGT";
	const char *rest = scan_number(text, value);

	if (!rest || !*rest)
		return rest != NULL;
	const char *unit = strchr(units, toupper((unsigned char)*rest));
	if (!unit || (rest[1] && strcmp(rest + 1, "iB") != 0))
		return false;
	return !__builtin_mul_overflow(*value, KIB << 10 * (unit - units), value);
}

static bool parse_choice(const char *const *choices, const char *text, uint64_t *value)
{
	for (*value = 0; choices[*value]; ++*value)
		if (strcmp(choices[*value], text) == 0)
			return true;
	return false;
}

static bool parse_levels(const char *text, uint64_t *value)
{
	uint64_t first = 0;
	const char *rest = scan_number(text, &first);
	uint64_t last = first;

	if (rest && *rest == '-')
		rest = scan_number(rest + 1, &last);
	if (!rest || *rest || first > last || last > 4)
		return false;
	*value = low_bits(last + 1) & ~low_bits(first);
	return true;
}

static bool parse_integer(const struct field *field, const char *text, uint64_t *member)
{
	uint64_t value;
	bool good;

	if (field->type == FIELD_CHOICE)
		good = parse_choice(field->choices, text, &value);
	else if (field->type == FIELD_LEVELS)
		good = parse_levels(text, &value);
	else
		good = parse_size(text, &value) && (double)value >= field->least &&
		       (double)value <= field->most;
	if (good)
		*member = field->type == FIELD_WORD ? value & ~UINT64_C(7) : value;
	return good;
}

static bool parse_real(const struct field *field, const char *text, double *member)
{
	char *end;
	const double value = strtod(text, &end);
	const bool good = end != text && !*end && value >= field->least && value <= field->most;

	if (good)
		*member = value;
	return good;
}

static bool parse_text(const char *text, char *member, size_t size)
{
	if (!*text || strlen(text) >= size)
		return false;
	for (; *text; text++) {
		if (*text == '%' && isxdigit((unsigned char)text[1]) &&
		    isxdigit((unsigned char)text[2])) {
			*member++ = (char)strtoul((const char[]){text[1], text[2], 0}, NULL, 16);
			text += 2;
		} else {
			*member++ = *text;
		}
	}
	*member = '\0';
	return true;
}

static bool parse_call(const char *text, struct fault *fault)
{
	const size_t length = strcspn(text, "@");

	if (isdigit((unsigned char)*text))
		return parse_size(text, &fault->n) && fault->n > 0;
	if (text[length] && !(parse_size(text + length + 1, &fault->n) && fault->n > 0))
		return false;
	return names_any_function(text, length) &&
	       print_to(fault->driver.name, sizeof(fault->driver.name), "%.*s", (int)length, text);
}

bool field_parse(const struct field *field, const char *text, void *object)
{
	void *member = (char *)object + field->offset;

	switch (field->type) {
	case FIELD_NONE:
		return false;
	case FIELD_REAL:
		return parse_real(field, text, member);
	case FIELD_TEXT:
		return parse_text(text, member, (size_t)field->most);
	case FIELD_CALL:
		return parse_call(text, object);
	default:
		return parse_integer(field, text, member);
	}
}

bool names_function(const char *name, size_t length, const char *function)
{
	return strncmp(name, function, length) == 0 &&
	       (function[length] == '\0' || function[length] == '_');
}

bool names_any_function(const char *name, size_t length)
{
#define NAME(ours, theirs, parameters) #theirs,
	static const char *const functions[] = {CUDA_FUNCTIONS(NAME) CUDA_REPLAY_FUNCTIONS(
		NAME) CUDA_NEWER_FUNCTIONS(NAME) NVML_FUNCTIONS(NAME) PTX_COMPILER_FUNCTIONS(NAME)};
#undef NAME

	for (size_t i = 0; i < COUNT(functions); i++)
		if (names_function(name, length, functions[i]))
			return true;
	return false;
}
