#include "cli/options/require.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/limits/metrics.h"
#include "base/file.h"
#include "base/units.h"
#include "cli/options/settings.h"
#include "cli/options/words.h"
#include "workload/bench/measure.h"
#include "workload/memtest/memtest.h"

#define BLANKS " \t\r\n"
enum { MOST_LIMITS = 1000 };

static void add_names(text_list *names, const char *list)
{
	text_list items = {0};

	if (list && texts_split(&items, list))
		LIST_EACH(char *const, item, items)
			texts_add_once(names, *item);
	texts_free(&items);
}

/* The name of a series ends in a star. */
static void list_names(text_list *names)
{
	for (const struct metric *metric = metric_table; metric < metric_table + CONDITION_COUNT;
	     metric++)
		add_names(names, metric->name);
	for (const struct test *const *test = bench_table; *test; test++)
		add_names(names, text_or((*test)->rows, (*test)->name));
	for (const struct memtest_row *row = memtest_table; row->test; row++) {
		add_names(names, row->test->name);
		add_names(names, row->test->rows);
	}
}

/* The name as a record spells it, if the typed one is the known one or a member of its series. */
static char *spelling(const char *known, const char *typed)
{
	const size_t stem = strcspn(known, "*");
	uint64_t bytes;

	if (!known[stem])
		return strcasecmp(known, typed) == 0 ? text_copy(known) : NULL;
	if (strncasecmp(known, typed, stem) != 0 || !parse_size(typed + stem, &bytes) || bytes == 0)
		return NULL;

	char *series = text_head(known, stem - 1);
	char *name = text_copy(row_name(series, bytes).text);

	free(series);
	return name;
}

static void refuse_name(const text_list *names, const char *typed, struct error *error)
{
	struct guess guess = {.typed = typed};
	char *list = NULL;

	LIST_EACH(char *const, name, *names) {
		const int stem = (int)strcspn(*name, "*");

		guess_consider(&guess, *name);
		text_append(&list, " %.*s%s", stem, *name, (*name)[stem] ? "SIZE" : "");
	}
	refuse(error, "no result or reading has that name%s%s%s The names are:%s",
	       guess.best ? "; did you mean " : "", text_or(guess.best, ""), guess.best ? "?" : ".",
	       list);
	free(list);
}

static bool take_name(struct limit *limit, const char *text, size_t length, struct error *error)
{
	text_list names = {0};

	while (length > 0 && strchr(BLANKS, text[length - 1]))
		length--;

	char *typed = text_head(text, length);

	list_names(&names);
	LIST_EACH(char *const, known, names)
		limit->name = limit->name ? limit->name : spelling(*known, typed);
	if (!limit->name)
		refuse_name(&names, typed, error);
	texts_free(&names);
	free(typed);
	return limit->name != NULL;
}

/* Gives the text after the relation, or NULL if there is none. The name ends at *length. */
static const char *take_relation(struct limit *limit, const char *text, size_t *length)
{
	static const struct {
		const char *sign;
		enum relation relation;
	} signs[] = {
		{">=", AT_LEAST}, {"=>", AT_LEAST},    {"\u2265", AT_LEAST}, {"<=", AT_MOST},
		{"=<", AT_MOST},  {"\u2264", AT_MOST}, {">", MORE_THAN},     {"<", LESS_THAN},
		{"==", EXACTLY},  {"=", EXACTLY},
	};

	for (*length = 0; text[*length]; ++*length) {
		for (size_t i = 0; i < ARRAY_LENGTH(signs); i++) {
			if (text_starts(text + *length, signs[i].sign)) {
				limit->relation = signs[i].relation;
				return text + *length + strlen(signs[i].sign);
			}
		}
	}
	return NULL;
}

static bool take_reading_bound(struct limit *limit, const struct metric *metric, const char *text,
			       struct error *error)
{
	uint64_t bytes = 0;

	limit->unit = text_copy(metric->unit);
	if (!text_equal(metric->unit, UNIT_BYTES))
		return parse_decimal(text, text_or(metric->unit, ""), &limit->bound) ||
		       refuse(error, "%s takes a plain number%s%s", metric->name,
			      metric->unit ? ", in " : "", text_or(metric->unit, ""));

	const bool is_size = parse_size(text, &bytes);

	limit->bound = (double)bytes;
	/* As bytes, memory>=80 would pass every card. */
	return (is_size && (bytes == 0 || bytes >= SMALLEST_MEMORY)) ||
	       refuse(error, "%s takes a size with its unit, such as 79G", metric->name);
}

static bool take_result_bound(struct limit *limit, const char *text, struct error *error)
{
	if (parse_decimal(text, "", &limit->bound))
		return true;
	if (parse_percent(text, &limit->bound)) {
		limit->unit = text_copy(UNIT_PERCENT);
		return limit->bound <= 100 || refuse(error, "a share of the peak is at most 100%%");
	}
	for (enum unit unit = 0; unit < UNIT_UNKNOWN; unit++) {
		if (parse_decimal(text, unit_table[unit].label, &limit->bound)) {
			limit->unit = text_copy(unit_table[unit].label);
			return true;
		}
	}
	return refuse(error,
		      "give a number in the result's own unit, such as 45 or 2.5, or a share "
		      "of its peak, such as 70%%");
}

static char *without_blanks(const char *text)
{
	char *copy = text_copy(text);
	char *end = copy;

	for (; *text; text++)
		if (!strchr(BLANKS, *text))
			*end++ = *text;
	*end = '\0';
	return copy;
}

static bool parse_limit(struct limit *limit, const char *text, struct error *error)
{
	size_t length;
	const char *bound = take_relation(limit, text, &length);

	if (!bound)
		return refuse(error, "give a name, >= or <=, and a number, such as 'h2d>=45'; a "
				     "shell needs the quotes");
	if (!take_name(limit, text, length, error))
		return false;

	const struct metric *metric = metric_named(limit->name);
	char *number = without_blanks(bound);

	limit->text = text_format("%s%s%s", limit->name, relation_names[limit->relation], number);
	free(number);
	return metric ? take_reading_bound(limit, metric, bound, error)
		      : take_result_bound(limit, bound, error);
}

static bool add_limit(limit_list *limits, const char *text, struct error *error)
{
	struct limit limit;
	const bool ok =
		parse_limit(schema_init(&limit_schema, &limit), text + strspn(text, BLANKS), error);

	if (ok && !limit_find(limits, limit.text))
		*LIST_ADD(*limits) = limit;
	else
		schema_clear(&limit_schema, &limit);
	return ok && (limits->count <= MOST_LIMITS ||
		      refuse(error, "a run can have %d limits at most", MOST_LIMITS));
}

static bool add_lines(limit_list *limits, char *rest, struct error *error)
{
	struct error cause = {0};
	uint64_t number = 0;
	bool any = false;

	while (rest) {
		char *line = rest;
		const size_t length = strcspn(line, "\r\n");

		rest = line[length] ? line + length + 1 + text_starts(line + length, "\r\n") : NULL;
		number++;
		line[smaller(length, strcspn(line, "#\r\n"))] = '\0';
		if (!line[strspn(line, BLANKS)])
			continue;
		if (!add_limit(limits, line, &cause))
			return refuse(error, "line %" PRIu64 ", '%.60s': %s", number, line,
				      cause.reason);
		any = true;
	}
	/* An empty file is more likely a mistake than a wish to pass everything. */
	return any || refuse(error, "the file holds no limit");
}

bool limits_parse(limit_list *limits, const char *value, struct error *error)
{
	struct contents file;

	if (value[0] != '@')
		return add_limit(limits, value, error);
	if (!file_read(value + 1, MIB, &file, error))
		return false;

	const bool ok = contents_decode(&file, error) && add_lines(limits, file.bytes, error);

	free(file.bytes);
	return ok;
}
