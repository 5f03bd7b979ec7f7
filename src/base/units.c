#include "base/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/number.h"
#include "base/text.h"

/* Every JSON reader keeps a number exact up to this size. */
#define LARGEST_SIZE (UINT64_C(1) << 53)

/* A number as digits / scale, which keeps 1.1GB exact where a double would not. */
struct decimal {
	uint64_t digits;
	uint64_t scale;
};

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t\r\n");
}

static bool at_end(const char *text)
{
	return *skip_blanks(text) == '\0';
}

/* Moves *text past a word in any case, if it is there. */
static bool take_word(const char **text, const char *word)
{
	if (strncasecmp(*text, word, strlen(word)) != 0)
		return false;
	*text += strlen(word);
	return true;
}

/* Moves *text past digits with at most one point, and the blanks around them. */
static bool take_decimal(const char **text, struct decimal *number)
{
	const char *at = skip_blanks(*text);
	bool after_point = false;
	bool any_digit = false;

	*number = (struct decimal){0, 1};
	for (; isdigit((unsigned char)*at) || (*at == '.' && !after_point); at++) {
		if (*at == '.') {
			after_point = true;
			continue;
		}
		if (number->digits > LARGEST_SIZE || number->scale > LARGEST_SIZE)
			return false;
		number->digits = number->digits * 10 + (uint64_t)(*at - '0');
		number->scale *= after_point ? 10 : 1;
		any_digit = true;
	}
	*text = skip_blanks(at);
	return any_digit;
}

static double decimal_value(struct decimal number)
{
	return (double)number.digits / (double)number.scale;
}

bool parse_count(const char *text, uint64_t *count)
{
	text = skip_blanks(text);
	const bool hexadecimal = take_word(&text, "0x");
	const size_t length = strspn(text, hexadecimal ? "0123456789abcdefABCDEF" : "0123456789");

	if (length == 0 || !at_end(text + length))
		return false;
	errno = 0;
	*count = strtoull(text, NULL, hexadecimal ? 16 : 10);
	return errno == 0;
}

static uint64_t take_size_unit(const char **text)
{
	static const char prefixes[] = "kmgt";
	const char *prefix = **text ? strchr(prefixes, tolower((unsigned char)**text)) : NULL;
	uint64_t unit = 1;

	*text += prefix != NULL;
	const bool binary = prefix && take_word(text, "i");
	const bool decimal = take_word(text, "b") && !binary;

	for (const char *step = prefixes; prefix && step <= prefix; step++)
		unit *= decimal ? 1000 : 1024;
	return unit;
}

bool parse_size(const char *text, uint64_t *bytes)
{
	__extension__ typedef unsigned __int128 wide;
	struct decimal number;

	if (parse_count(text, bytes))
		return *bytes <= LARGEST_SIZE;
	if (!take_decimal(&text, &number))
		return false;

	const wide scaled = (wide)number.digits * take_size_unit(&text);
	const wide exact = (scaled + number.scale - 1) / number.scale;

	*bytes = (uint64_t)exact;
	return at_end(text) && exact <= LARGEST_SIZE;
}

/* The seconds in the unit at *text, or 0 if there is none. */
static double take_time_unit(const char **text)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = {{"ms", 0.001},    {"second", 1}, {"sec", 1},	  {"s", 1},
		     {"minute", 60},   {"min", 60},   {"m", 60},	  {"hour", 3600},
		     {"hr", 3600},     {"h", 3600},   {"day", 86400},	  {"d", 86400},
		     {"week", 604800}, {"w", 604800}, {"year", 31536000}, {"y", 31536000}};

	for (size_t i = 0; i < ARRAY_LENGTH(units); i++) {
		if (take_word(text, units[i].name)) {
			*text += units[i].name[1] && units[i].seconds >= 1 && **text == 's';
			return units[i].seconds;
		}
	}
	return 0;
}

bool parse_time(const char *text, double *seconds)
{
	double last_unit = INFINITY;

	if (parse_decimal(text, "", seconds))
		return true;
	*seconds = 0;
	do {
		struct decimal number;

		if (!take_decimal(&text, &number))
			return false;
		const double unit = take_time_unit(&text);

		if (unit == 0 || unit >= last_unit)
			return false;
		*seconds += decimal_value(number) * unit;
		last_unit = unit;
	} while (!at_end(text));
	return true;
}

bool parse_decimal(const char *text, const char *unit, double *value)
{
	struct decimal number;

	if (!take_decimal(&text, &number))
		return false;
	*value = decimal_value(number);
	return at_end(text) || (take_word(&text, unit) && at_end(text));
}

bool parse_percent(const char *text, double *percent)
{
	return strchr(text, '%') && parse_decimal(text, "%", percent);
}

#define LABEL(label, ...) text_fit((label).text, sizeof((label).text), __VA_ARGS__)

struct label size_label(uint64_t bytes)
{
	static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
	double value = bytes == UNKNOWN ? NAN : (double)bytes;
	size_t unit = 0;

	while (value >= 1024) {
		value /= 1024;
		unit++;
	}
	return real_label(value, unit > 0, units[unit]);
}

double timestamp_seconds(const char *text)
{
	struct tm time = {0};
	const char *rest = strptime(text_or(text, ""), "%Y-%m-%dT%H:%M:%SZ", &time);

	return rest && !*rest ? (double)timegm(&time) : NAN;
}

struct label date_label(const char *timestamp)
{
	struct label label = {"n/a"};

	if (!isnan(timestamp_seconds(timestamp)))
		LABEL(label, "%.*s", (int)strcspn(timestamp, "T"), timestamp);
	return label;
}

struct label time_label(double seconds)
{
	struct label label;

	if (!(seconds >= 59.95 && seconds < 1e12))
		return real_label(seconds, seconds < 0.995 ? 2 : 1, " s");

	const uint64_t whole = (uint64_t)(seconds + 0.5);

	if (whole < 3600)
		LABEL(label, "%" PRIu64 " min %02" PRIu64 " s", whole / 60, whole % 60);
	else
		LABEL(label, "%" PRIu64 " h %02" PRIu64 " min", whole / 3600, whole / 60 % 60);
	return label;
}

struct label real_label(double value, int decimals, const char *unit)
{
	struct label label = {"n/a"};

	if (isfinite(value))
		LABEL(label, "%.*f%s", decimals, value, unit);
	return label;
}

struct label count_label(uint64_t count)
{
	struct label label = {"n/a"};

	if (count != UNKNOWN)
		LABEL(label, "%" PRIu64, count);
	return label;
}

struct label large_count_label(double count)
{
	static const char *const names[] = {"",		 " thousand",	 " million",	" billion",
					    " trillion", " quadrillion", " quintillion"};
	size_t name = 0;

	for (; count >= 1000 && name + 1 < ARRAY_LENGTH(names); name++)
		count /= 1000;
	return real_label(count, name > 0, names[name]);
}

struct label change_label(double percent)
{
	struct label label = {"n/a"};
	/* Adding zero turns the -0 of a rounded value into 0. */
	const double rounded = round(percent * 100) / 100 + 0.0;

	if (isfinite(rounded))
		LABEL(label, "%+.2f%%", rounded);
	return label;
}

struct label bits_label(uint64_t mask)
{
	const uint64_t count = count_bits(mask);
	const char *separator = " ";
	struct label label;

	if (count == 0 || count > 4) {
		LABEL(label, "%" PRIu64 " bits", count);
		return label;
	}
	LABEL(label, "bit%s", plural(count));
	for (; mask; mask &= mask - 1) {
		const struct label start = label;

		LABEL(label, "%s%s%d", start.text, separator, __builtin_ctzll(mask));
		separator = ", ";
	}
	return label;
}

void append_gpu_index(char **list, const char *lead, uint64_t index)
{
	text_append(list, "%s%s", *list ? ", " : lead, count_label(index).text);
}
