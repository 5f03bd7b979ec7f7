#include "cli/probe_values.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "cli/settings.h"

bool parse_extent(const char *text, struct extent most, struct extent *extent, struct error *error)
{
	uint64_t *const sides[] = {&extent->x, &extent->y, &extent->z};
	char *list = text_copy(text);
	text_list parts = {0};

	for (char *cross = strpbrk(list, "xX"); cross; cross = strpbrk(cross, "xX"))
		*cross = ',';
	*extent = (struct extent){1, 1, 1};

	bool ok = texts_split(&parts, list) && parts.count <= ARRAY_LENGTH(sides);

	for (uint64_t i = 0; ok && i < parts.count; i++)
		ok = parse_count(parts.items[i], sides[i]) && *sides[i] > 0;
	texts_free(&parts);
	free(list);
	return (ok && extent->x <= most.x && extent->y <= most.y && extent->z <= most.z) ||
	       refuse(error, "give X, X,Y or X,Y,Z, from 1 up to %" PRIu64 ",%" PRIu64 ",%" PRIu64,
		      most.x, most.y, most.z);
}

static bool take_unsigned(const char *text, struct kernel_argument *argument, struct error *error)
{
	const uint64_t most = UINT64_MAX >> (WORD_BITS - 8 * argument->bytes);

	return (parse_count(text, &argument->bits) && argument->bits <= most) ||
	       refuse(error, "give a whole number from 0 to %" PRIu64, most);
}

static bool take_signed(const char *text, struct kernel_argument *argument, struct error *error)
{
	const uint64_t half = UINT64_C(1) << (8 * argument->bytes - 1);
	const bool is_negative = text[0] == '-';
	uint64_t size;

	if (!parse_count(text + (is_negative || text[0] == '+'), &size) ||
	    size >= half + is_negative)
		return refuse(error, "give a whole number from -%" PRIu64 " to %" PRIu64, half,
			      half - 1);
	argument->bits = is_negative ? -size : size;
	return true;
}

static bool take_float(const char *text, struct kernel_argument *argument, struct error *error)
{
	const bool is_narrow = argument->bytes == sizeof(float);
	char *end;

	errno = 0;

	const float narrow = is_narrow ? strtof(text, &end) : 0;
	const double wide = is_narrow ? (double)narrow : strtod(text, &end);

	memcpy(&argument->bits, is_narrow ? (const void *)&narrow : &wide, argument->bytes);
	/* C programmers write 1.5f. */
	return (end != text && (!*end || strcasecmp(end, "f") == 0) &&
		!(errno == ERANGE && isinf(wide))) ||
	       refuse(error, "give a number that the type can hold, such as 1.5 or -2e-3");
}

static bool take_bytes(const char *text, struct kernel_argument *argument, struct error *error)
{
	const size_t length = strspn(text, "0123456789abcdefABCDEF");

	argument->bytes = length / 2;
	argument->digits = text_copy(text);
	return (length > 0 && length % 2 == 0 && !text[length]) ||
	       refuse(error, "give two hex digits for each byte, in the order of memory");
}

static bool take_size(const char *text, struct kernel_argument *argument, struct error *error)
{
	return (parse_size(text, &argument->bytes) && argument->bytes > 0 &&
		argument->bytes <= MOST_BUFFER_BYTES) ||
	       refuse(error, "give a size in bytes, such as 4000 or 16M, up to %s",
		      size_label(MOST_BUFFER_BYTES).text);
}

static bool take_random(const char *text, struct kernel_argument *argument, struct error *error)
{
	const char *type = text + strcspn(text, ":");
	char *size = text_format("%.*s", (int)(type - text), text);
	const bool ok = take_size(size, argument, error);
	const bool is_narrow = strcasecmp(type, ":f32") == 0;
	const size_t unit = is_narrow ? sizeof(float) : sizeof(double);

	free(size);
	if (!ok || !*type)
		return ok;
	if (!is_narrow && strcasecmp(type, ":f64") != 0)
		return refuse(error, "give random:SIZE, random:SIZE:f32 or random:SIZE:f64");
	argument->kind = is_narrow ? ARGUMENT_RANDOM_F32 : ARGUMENT_RANDOM_F64;
	return argument->bytes % unit == 0 ||
	       refuse(error, "the size counts bytes, so give a multiple of %zu", unit);
}

static bool take_file(const char *text, struct kernel_argument *argument, struct error *error)
{
	argument->file.path = text_copy(text);
	return text[0] || refuse(error, "give file:PATH");
}

static const struct argument_type {
	const char *name;
	enum argument_kind kind;
	uint64_t bytes;
	bool (*take)(const char *text, struct kernel_argument *argument, struct error *error);
} types[] = {
	{"u8", ARGUMENT_INTEGER, 1, take_unsigned},  {"u16", ARGUMENT_INTEGER, 2, take_unsigned},
	{"u32", ARGUMENT_INTEGER, 4, take_unsigned}, {"u64", ARGUMENT_INTEGER, 8, take_unsigned},
	{"i8", ARGUMENT_INTEGER, 1, take_signed},    {"i16", ARGUMENT_INTEGER, 2, take_signed},
	{"i32", ARGUMENT_INTEGER, 4, take_signed},   {"i64", ARGUMENT_INTEGER, 8, take_signed},
	{"s8", ARGUMENT_INTEGER, 1, take_signed},    {"s16", ARGUMENT_INTEGER, 2, take_signed},
	{"s32", ARGUMENT_INTEGER, 4, take_signed},   {"s64", ARGUMENT_INTEGER, 8, take_signed},
	{"f32", ARGUMENT_FLOAT, 4, take_float},	     {"f64", ARGUMENT_FLOAT, 8, take_float},
	{"bytes", ARGUMENT_BYTES, 0, take_bytes},    {"zero", ARGUMENT_ZERO, 0, take_size},
	{"random", ARGUMENT_RANDOM, 0, take_random}, {"file", ARGUMENT_FILE, 0, take_file},
};

bool parse_kernel_argument(const char *text, struct kernel_argument *argument, struct error *error)
{
	const size_t length = strcspn(text, ":");

	for (const struct argument_type *type = types; type < types + ARRAY_LENGTH(types); type++) {
		if (!text[length] || length != strlen(type->name) ||
		    strncasecmp(text, type->name, length) != 0)
			continue;
		argument->kind = type->kind;
		argument->bytes = type->bytes;
		return type->take(text + length + 1, argument, error);
	}
	return refuse(error, "give TYPE:VALUE with a type from i8 to i64, u8 to u64, f32, f64 or "
			     "bytes, or a buffer: zero:SIZE, random:SIZE or file:PATH");
}
