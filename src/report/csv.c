/*
 * Flattens the record's JSON into one table. A layout names the lists whose items are its rows, and
 * the path from which each column is read. Numbers are bare and unknowns empty.
 */
#include <stdlib.h>
#include <string.h>

#include "report/wording.h"
#include "report/writers.h"

/* A path starts at the record, at an item of the outer list, or at one of the inner list. */
enum depth { RUN, OUTER, INNER, DEPTHS };

struct csv_column {
	const char *title; /* NULL ends a list */
	enum depth depth;
	const char *path;
};

struct row_source {
	const char *kind; /* NULL ends a list */
	const char *outer;
	const char *inner; /* may be NULL */
};

struct layout {
	const struct csv_column *const parts[7]; /* end with NULL */
	const struct row_source sources[9];
};

/* clang-format off */
static const struct csv_column run_columns[] = {
	{"started", RUN, "started"}, {"command", RUN, "command"}, {"simulated", RUN, "simulated"},
	{"injected", RUN, "injected"}, {"run_verdict", RUN, "verdict"}, {"run_code", RUN, "code"},
	{"run_reason", RUN, "reason"}, {NULL},
};

static const struct csv_column gpu_columns[] = {
	{"host", RUN, "host.name"}, {"driver", RUN, "driver.version"}, {"seed", RUN, "seed"},
	{"gpu", OUTER, "index"}, {"uuid", OUTER, "uuid"}, {"model", OUTER, "name"},
	{"verdict", OUTER, "verdict"}, {"code", OUTER, "code"}, {"cause", OUTER, "diagnosis.cause"},
	{"tested_bytes", OUTER, "memory.tested_bytes"}, {NULL},
};

static const struct csv_column result_columns[] = {
	{"name", INNER, "name"}, {"group", INNER, "group"}, {"reach", INNER, "reach"},
	{"working_set_bytes", INNER, "working_set_bytes"}, {"bytes_moved", INNER, "bytes_moved"},
	{"bytes_verified", INNER, "bytes_verified"}, {"bad_words", INNER, "bad_words"},
	{"gbps_median", INNER, "gbps.median"}, {"gbps_min", INNER, "gbps.min"},
	{"gbps_max", INNER, "gbps.max"}, {"peak_gbps", INNER, "peak_gbps"},
	{"latency_ns", INNER, "latency_ns.median"}, {"counted", INNER, "counted"},
	{"finding", INNER, "finding"}, {"safe_level", INNER, "safe_level"}, {NULL},
};

/* A result in any unit, the reason for a skip, the limits and the links. */
static const struct csv_column later_columns[] = {
	{"unit", INNER, "unit"}, {"median", INNER, "*.median"}, {"min", INNER, "*.min"},
	{"max", INNER, "*.max"}, {"reason", INNER, "reason"}, {"asked_for", INNER, "asked_for"},
	{"limit", INNER, "text"}, {"measured", INNER, "measured"}, {"limit_outcome", INNER, "outcome"},
	{"from", INNER, "from"}, {"to", INNER, "to"}, {"direct", INNER, "direct"}, {NULL},
};

static const struct csv_column miscompile_columns[] = {
	{"family", INNER, "family"}, {"known", INNER, "known"}, {"hits", INNER, "hits"},
	{"instructions", INNER, "instructions"}, {"compiler", INNER, "compiler"},
	{"state", INNER, "state"}, {"unconfirmed", INNER, "unconfirmed"}, {NULL},
};

static const struct csv_column lifetime_columns[] = {
	{"lifetime_ecc_corrected", OUTER, "health.after.lifetime_ecc_corrected"},
	{"lifetime_ecc_uncorrected", OUTER, "health.after.lifetime_ecc_uncorrected"}, {NULL},
};

static const struct csv_column subject_columns[] = {
	{"host", OUTER, "host"}, {"model", OUTER, "model"}, {"gpu", OUTER, "index"},
	{"uuid", OUTER, "uuid"}, {"code", OUTER, "code"}, {"reason", OUTER, "reason"},
	{"source", OUTER, "source"}, {"name", INNER, "name"}, {"unit", INNER, "unit"}, {NULL},
};

static const struct csv_column change_columns[] = {
	{"side", OUTER, "side"}, {"old_uuid", OUTER, "old_uuid"}, {"new_uuid", OUTER, "new_uuid"},
	{"old", INNER, "old.value"}, {"new", INNER, "new.value"},
	{"old_samples", INNER, "old.samples"}, {"new_samples", INNER, "new.samples"},
	{"percent", INNER, "percent"}, {"low_percent", INNER, "low_percent"},
	{"high_percent", INNER, "high_percent"}, {"outcome", INNER, "outcome"},
	{"regression", INNER, "regression"}, {NULL},
};

static const struct csv_column fleet_columns[] = {
	{"cards", INNER, "cards.samples"}, {"median", INNER, "cards.value"},
	{"min", INNER, "cards.min"}, {"max", INNER, "cards.max"},
	{"slow_limit", INNER, "slow_limit"}, {"work", INNER, "scatter.work"},
	{"usual", INNER, "scatter.usual"}, {"limit", INNER, "scatter.limit"},
	{"odd_cards", INNER, "scatter.odd"}, {NULL},
};

static const struct csv_column card_columns[] = {
	{"serial", OUTER, "serial"}, {"pci", OUTER, "pci"}, {"state", OUTER, "state"},
	{"codes", OUTER, "codes"}, {"driver", OUTER, "driver"}, {"vbios", OUTER, "vbios"},
	{"ecc", OUTER, "ecc"}, {"memory_bytes", OUTER, "memory_bytes"},
	{"tested_bytes", OUTER, "tested_bytes"}, {"verify_gbps", OUTER, "verify_gbps"},
	{"host_gbps", OUTER, "host_gbps"}, {"core_celsius", OUTER, "core_celsius"},
	{"memory_celsius", OUTER, "memory_celsius"}, {"core_mhz", OUTER, "core_mhz"},
	{"memory_mhz", OUTER, "memory_mhz"}, {"link_generation", OUTER, "link_generation"},
	{"link_width", OUTER, "link_width"}, {"remapped_rows", OUTER, "remapped_rows"},
	{"runs", OUTER, "runs"}, {"lifetime_ecc_corrected", OUTER, "lifetime_ecc_corrected"},
	{"lifetime_ecc_uncorrected", OUTER, "lifetime_ecc_uncorrected"}, {NULL},
};

static const struct csv_column action_columns[] = {
	{"action", OUTER, "action"}, {"last_tested", OUTER, "last_tested"}, {"uuids", OUTER, "uuids"},
	{"cleared", OUTER, "cleared"}, {"replaced", OUTER, "replaced"}, {NULL},
};

static const struct layout run_layout = {
	{run_columns, gpu_columns, result_columns, later_columns, miscompile_columns,
	 lifetime_columns},
	{{"gpu", "gpus"}, {"result", "gpus", "results"}, {"test", "gpus", "tests"},
	 {"probe", "gpus", "probes.kernels"}, {"skipped", "gpus", "skipped"},
	 {"limit", "gpus", "limits"}, {"known-bug", "gpus", "known_bugs"},
	 {"miscompile", "gpus", "fuzz.findings"}},
};

static const struct layout comparison_layout = {
	{run_columns, subject_columns, change_columns},
	{{"finding", "comparison.findings"}},
};

static const struct layout fleet_layout = {
	{run_columns, subject_columns, fleet_columns, card_columns, action_columns},
	{{"action", "comparison.actions"}, {"rate", "comparison.models", "rates"},
	 {"finding", "comparison.findings"}, {"reading", "comparison.models", "readings"},
	 {"gpu", "comparison.cards"}},
};
/* clang-format on */

/* The JSON key of a result's statistics, which depends on its unit. */
static const char *spread_key(const json_t *result)
{
	const char *name = json_string_value(json_object_get(result, "unit"));

	for (size_t unit = 0; unit < UNIT_COUNT; unit++)
		for (size_t i = 0; text_equal(name, unit_names[unit]) && i < result_schema.count;
		     i++)
			if (result_schema.fields[i].offset == unit_table[unit].spread)
				return result_schema.fields[i].name;
	return "";
}

/* NULL if any step is missing. A step of * leads to a result's figures. */
static const json_t *json_at(const json_t *json, const char *path)
{
	const size_t length = strcspn(path, ".");
	char key[32];

	text_fit(key, sizeof(key), "%.*s", (int)length, path);
	json = json_object_get(json, path[0] == '*' ? spread_key(json) : key);
	return path[length] ? json_at(json, path + length + 1) : json;
}

/* A spreadsheet would run a text that starts like a formula; an apostrophe keeps it text. */
static void put_text(struct page *page, const char *text)
{
	static const escapes doubled = {['"'] = "\"\""};
	const bool is_formula = strspn(text + strspn(text, " "), "=+-@") > 0;
	const char *quote = is_formula || strpbrk(text, ",;\"") ? "\"" : "";

	put(page, "%s%s", quote, is_formula ? "'" : "");
	put_escaped(page, text, doubled);
	put(page, "%s", quote);
}

static void put_words(struct page *page, const json_t *list)
{
	char *words = NULL;

	for (size_t i = 0; i < json_array_size(list); i++)
		text_append_item(&words, " ", "%s",
				 text_or(json_string_value(json_array_get(list, i)), ""));
	put_text(page, text_or(words, ""));
	free(words);
}

static void put_value(struct page *page, const json_t *value)
{
	if (json_is_array(value))
		put_words(page, value);
	else if (json_is_string(value))
		put_text(page, json_string_value(value));
	else if (json_is_integer(value))
		put(page, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
	else if (json_is_real(value))
		put(page, "%.9g", json_real_value(value));
	else if (json_is_boolean(value))
		put(page, "%s", json_is_true(value) ? "true" : "false");
}

/* Writes the column titles if `items` is NULL. */
static void put_row(struct page *page, const struct layout *layout, const char *kind,
		    const json_t *const items[DEPTHS])
{
	put(page, "%s", kind);
	for (const struct csv_column *const *part = layout->parts; *part; part++) {
		for (const struct csv_column *column = *part; column->title; column++) {
			put(page, ",%s", items ? "" : column->title);
			if (items)
				put_value(page, json_at(items[column->depth], column->path));
		}
	}
	put(page, "\n");
}

/* The next three functions return the number of rows written. */
static size_t put_rows_of(struct page *page, const struct layout *layout,
			  const struct row_source *source, const json_t *run, const json_t *outer)
{
	const json_t *inners = source->inner ? json_at(outer, source->inner) : NULL;
	const size_t count = source->inner ? json_array_size(inners) : 1;

	for (size_t i = 0; i < count; i++)
		put_row(page, layout, source->kind,
			(const json_t *const[]){run, outer, json_array_get(inners, i)});
	return count;
}

static size_t put_rows(struct page *page, const struct layout *layout,
		       const struct row_source *source, const json_t *run)
{
	const json_t *outers = json_at(run, source->outer);
	size_t rows = 0;

	for (size_t i = 0; i < json_array_size(outers); i++)
		rows += put_rows_of(page, layout, source, run, json_array_get(outers, i));
	return rows;
}

static size_t put_changes(struct page *page, const struct layout *layout,
			  const struct comparison *comparison, const json_t *run)
{
	static const struct row_source changes = {"change", .inner = "changes"};
	size_t rows = 0;

	LIST_EACH(const struct pair, pair, comparison->pairs) {
		json_t *outer = schema_write(&pair_schema, pair);

		rows += put_rows_of(page, layout, &changes, run, outer);
		json_decref(outer);
	}
	return rows;
}

/* A link's GPU is the one that sent. */
static void put_links(struct page *page, const struct layout *layout, const struct record *record,
		      const json_t *run)
{
	for (uint64_t i = 0; i < record->links.count; i++) {
		const struct gpu_record *gpu = gpu_with_index(record, record->links.items[i].from);
		const json_t *outer = gpu ? json_array_get(json_at(run, "gpus"),
							   (size_t)(gpu - record->gpus.items))
					  : NULL;

		put_row(page, layout, "link",
			(const json_t *const[]){run, outer,
						json_array_get(json_at(run, "links"), i)});
	}
}

static const struct layout *layout_for(const struct record *record)
{
	if (!record->comparison)
		return &run_layout;
	return fleet_of(record) ? &fleet_layout : &comparison_layout;
}

void write_csv(struct page *page, const struct record *record)
{
	const struct layout *layout = layout_for(record);
	json_t *run = json_without_pairs(record);
	size_t rows = 0;

	put_row(page, layout, "kind", NULL);
	if (record->comparison)
		rows += put_changes(page, layout, record->comparison, run);
	for (const struct row_source *source = layout->sources; source->kind; source++)
		rows += put_rows(page, layout, source, run);
	put_links(page, layout, record, run);
	/* A run that could not start still has a verdict. */
	if (rows == 0)
		put_row(page, layout, "run", (const json_t *const[]){run, NULL, NULL});
	json_decref(run);
}
