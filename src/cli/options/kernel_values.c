#include "cli/options/kernel_values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/units.h"
#include "cli/options/settings.h"

bool parse_dim3(const char *text, struct dim3 most, struct dim3 *dim, struct error *error)
{
	uint64_t *const sides[] = {&dim->x, &dim->y, &dim->z};
	text_list parts = {0};

	*dim = (struct dim3){1, 1, 1};

	bool ok = texts_split_at(&parts, text, ",xX") && parts.count <= ARRAY_LENGTH(sides);

	for (uint64_t i = 0; ok && i < parts.count; i++)
		ok = parse_count(parts.items[i], sides[i]) && *sides[i] > 0;
	texts_free(&parts);
	return (ok && dim->x <= most.x && dim->y <= most.y && dim->z <= most.z) ||
	       refuse(error, "give X, X,Y or X,Y,Z, from 1 up to %" PRIu64 ",%" PRIu64 ",%" PRIu64,
		      most.x, most.y, most.z);
}

static bool take_number(const char *text, struct kernel_argument *argument, struct error *error)
{
	argument->bytes = element_bytes(argument->type);
	return element_parse(argument->type, text, &argument->bits, error);
}

static bool take_bytes(const char *text, struct kernel_argument *argument, struct error *error)
{
	const size_t length = strspn(text, "0123456789abcdefABCDEF");

	argument->bytes = length / 2;
	argument->digits = text_copy(text);
	return (length > 0 && length % 2 == 0 && !text[length]) ||
	       refuse(error, "give two hex digits for each byte, in the order of memory");
}

/* Gives the text without the :TYPE at its end, if it has one. The caller frees it. */
static char *take_suffix(const char *text, struct kernel_argument *argument)
{
	const char *colon = strrchr(text, ':');

	argument->type = colon ? element_named(colon + 1, strlen(colon + 1)) : ELEMENT_NONE;
	return argument->type == ELEMENT_NONE ? text_copy(text)
					      : text_head(text, (size_t)(colon - text));
}

bool holds_whole_elements(const struct kernel_argument *argument, struct error *error)
{
	const uint64_t size = element_bytes(argument->type);

	return argument->type == ELEMENT_NONE || argument->bytes % size == 0 ||
	       refuse(error,
		      "%" PRIu64 " bytes are not a whole number of %s values, which have %" PRIu64
		      " bytes each",
		      argument->bytes, element_type_names[argument->type], size);
}

static bool take_size(const char *text, struct kernel_argument *argument, struct error *error)
{
	char *size = take_suffix(text, argument);
	const bool ok = parse_size(size, &argument->bytes) && argument->bytes > 0 &&
			argument->bytes <= MOST_BUFFER_BYTES;

	free(size);
	if (!ok)
		return refuse(
			error,
			"give a size in bytes up to %s, and a type if you like: 4000, 16M:f32",
			size_label(MOST_BUFFER_BYTES).text);
	if (argument->kind == ARGUMENT_EDGE && argument->type == ELEMENT_NONE)
		return refuse(error, "edge values need a type, as in edge:4K:i32");
	return holds_whole_elements(argument, error);
}

static bool take_list(const char *text, struct kernel_argument *argument, struct error *error)
{
	const size_t length = strcspn(text, ":");
	text_list values = {0};

	argument->type = element_named(text, length);
	if (argument->type == ELEMENT_NONE || !text[length] ||
	    !texts_split(&values, text + length + 1))
		return refuse(error, "give a type and its values, as in list:f32:1,2.5,-3");

	const uint64_t size = element_bytes(argument->type);
	char *digits = argument->digits = allocate(2 * size * values.count + 1, 1);
	bool ok = true;

	argument->bytes = size * values.count;
	LIST_EACH(char *const, value, values) {
		uint64_t bits = 0;

		ok = ok && element_parse(argument->type, *value, &bits, error);
		for (uint64_t i = 0; i < size; i++, digits += 2)
			text_fit(digits, 3, "%02" PRIx64, bits >> 8 * i & UINT8_MAX);
	}
	texts_free(&values);
	return ok;
}

static bool take_file(const char *text, struct kernel_argument *argument, struct error *error)
{
	argument->file.path = take_suffix(text, argument);
	return argument->file.path[0] || refuse(error, "give file:PATH");
}

static const struct source {
	const char *name;
	enum argument_kind kind;
	bool (*take)(const char *text, struct kernel_argument *argument, struct error *error);
} sources[] = {
	{"bytes", ARGUMENT_BYTES, take_bytes},	{"zero", ARGUMENT_ZERO, take_size},
	{"random", ARGUMENT_RANDOM, take_size}, {"edge", ARGUMENT_EDGE, take_size},
	{"list", ARGUMENT_LIST, take_list},	{"file", ARGUMENT_FILE, take_file},
};

bool parse_kernel_argument(const char *text, struct kernel_argument *argument, struct error *error)
{
	const size_t length = strcspn(text, ":");

	argument->kind = ARGUMENT_NUMBER;
	argument->type = element_named(text, length);
	if (text[length] && argument->type != ELEMENT_NONE)
		return take_number(text + length + 1, argument, error);
	for (const struct source *source = sources; source < sources + ARRAY_LENGTH(sources);
	     source++) {
		if (!text[length] || length != strlen(source->name) ||
		    strncasecmp(text, source->name, length) != 0)
			continue;
		argument->kind = source->kind;
		return source->take(text + length + 1, argument, error);
	}
	return refuse(error,
		      "give TYPE:VALUE with a type from i8 to i64, u8 to u64, f16, bf16, f32, "
		      "f64 or bytes, or a buffer: zero:SIZE, random:SIZE, edge:SIZE:TYPE, "
		      "list:TYPE:VALUES or file:PATH");
}

static bool parse_tolerance_part(const char *text, double *value)
{
	char *end;

	*value = strtod(text, &end);
	return end != text && !*end && isfinite(*value) && *value >= 0;
}

/* Such as 0,001 or 0,05e-3. The second part of 0,1e-8 or 0,0.5 is a number by itself. */
static bool may_have_decimal_comma(const text_list *parts)
{
	static const char digits[] = "0123456789";

	if (parts->count != 2 || parts->items[0][strspn(parts->items[0], digits)])
		return false;

	const char *rest = parts->items[1];
	const size_t length = strspn(rest, digits);

	return !rest[length] ? rest[strspn(rest, "0")] : length > 1 && rest[0] == '0';
}

bool parse_tolerance(const char *text, struct float_tolerance *tolerance, struct error *error)
{
	text_list parts = {0};

	tolerance->absolute = 0;

	const bool ok =
		texts_split(&parts, text) && parts.count <= 2 &&
		parse_tolerance_part(parts.items[0], &tolerance->relative) &&
		(parts.count == 1 || parse_tolerance_part(parts.items[1], &tolerance->absolute));

	const bool is_ambiguous = ok && may_have_decimal_comma(&parts);

	texts_free(&parts);
	if (is_ambiguous)
		return refuse(error, "the comma could be a decimal comma; write a relative error "
				     "as 0.001 or 1e-3, and an absolute one alone as 0.0,0.5");
	return (ok && tolerance->relative < 1) ||
	       refuse(error,
		      "give a relative error below 1, and an absolute one if you like: 1e-5 or "
		      "1e-5,1e-8");
}
