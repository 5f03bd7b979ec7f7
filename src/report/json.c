#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "report/writers.h"

json_t *json_without_pairs(const struct record *record)
{
	struct record shallow = *record;
	struct comparison comparison;

	if (record->comparison) {
		comparison = *record->comparison;
		comparison.pairs.count = 0;
		shallow.comparison = &comparison;
	}
	return schema_write(&record_schema, &shallow);
}

/* Releases the JSON. The caller frees the text. */
static char *dump(json_t *json)
{
	/* All in ASCII, so that no control character of any kind reaches a terminal. */
	char *text = json_dumps(json, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));

	json_decref(json);
	return allocated(text);
}

static void put_pair(struct page *page, const struct pair *pair)
{
	char *text = dump(schema_write(&pair_schema, pair));

	for (char *rest = text; rest;)
		put(page, "\n      %s", strsep(&rest, "\n"));
	free(text);
}

void write_json(struct page *page, const struct record *record)
{
	static const char opening[] = "\n    \"pairs\": [";
	const struct comparison *comparison = record->comparison;
	char *text = dump(json_without_pairs(record));
	const char *rest = text;

	if (comparison && comparison->pairs.count > 0) {
		rest = strstr(text, opening) + strlen(opening);
		put(page, "%.*s", (int)(rest - text), text);
		LIST_EACH(const struct pair, pair, comparison->pairs) {
			put(page, "%s", pair == comparison->pairs.items ? "" : ",");
			put_pair(page, pair);
		}
		put(page, "\n    ");
	}
	put(page, "%s\n", rest);
	free(text);
}
