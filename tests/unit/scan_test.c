/* The quick reader of JSON must agree with jansson's on all that it accepts. */
#include <stdlib.h>

#include "record/record.h"
#include "support/noise.h"
#include "support/suite.h"

enum { LEVELS = 32 };

/* Fails if the text is scanned, and jansson refuses it or reads anything else. */
static bool is_scanned(const struct schema *schema, const char *text)
{
	void *objects[] = {schema_new(schema), schema_new(schema)};
	const bool scanned = schema_scan(schema, objects[0], text, LEVELS);

	if (scanned) {
		json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);

		ck_assert_msg(json && schema_read(schema, objects[1], json, &(struct error){0}),
			      "%.3000s", text);

		json_t *written[] = {schema_write(schema, objects[0]),
				     schema_write(schema, objects[1])};

		ck_assert_msg(json_equal(written[0], written[1]), "%.3000s", text);
		json_decref(written[0]);
		json_decref(written[1]);
		json_decref(json);
	}
	for (size_t i = 0; i < ARRAY_LENGTH(objects); i++)
		schema_free(schema, objects[i]);
	return scanned;
}

static const char *const records[] = {"standard", "h100-standard", "fail", "0.2-links",
				      "0.2-doctor"};

/* If they were declined, they would still be read, but slowly. */
START_TEST(records_are_scanned_in_any_order_and_layout)
{
	const char *text = read_text(source_path(kept("tests/data/%s.json", records[_i])));
	json_t *json = json_loads(text, 0, NULL);

	ck_assert(is_scanned(&record_schema, text));
	ck_assert(
		is_scanned(&record_schema, keep(json_dumps(json, JSON_SORT_KEYS | JSON_COMPACT))));
	json_decref(json);
}
END_TEST

static const char original[] =
	"{\"index\": 0, \"name\": \"Z\xc3\xbcrich \\\"\\u00e9\\ud83d\\ude00\", \"pci\": \"a\",\n"
	"    \"verdict\": \"fail\", \"code\": null, \"complete\": true, \"passes\": 8.5e10,\r\n"
	"\t\"results\": [{\"flags\": [\"headline\", \"steady\"], \"seconds\": -1.25E-3}, {}],\n"
	"\"faults\": {\"bad_words\": 922337203685477580, \"first\": [{\"offset\": \"0x1f\"}]},\n"
	"\"arithmetic\": {\"relative_times\": [1, null, 0.10000000000000001, 1e308]},\n"
	"\"later\": {\"a\": [1, [], {\"b\": null}], \"aa\": \"\"}, \"late\": 2, \"pc\": true,\n"
	"\"device\": {\"ecc\": false}, \"libraries\": [\"\"], \"tests\": [], \"repro\": null}";

static const char *const insertions[] = {
	"\"", "\\", ",",    ":",     "{",	"}",	     "[",
	"]",  "0",  "9",    "-",     "+",	".",	     "e",
	" ",  "\n", "\f",   "\xff",  "\x7f",	"null",	     "[]",
	"{}", "",   "true", "null,", "\\u0000", "\"x\": 1,", "\"index\": 1,",
};

START_TEST(no_damage_is_read_otherwise_than_by_jansson)
{
	uint64_t scanned = 0;
	uint64_t tries = 0;

	ck_assert(is_scanned(&gpu_record_schema, original));
	for (size_t at = 0; at < strlen(original); at++) {
		ck_assert(!is_scanned(&gpu_record_schema, kept("%.*s", (int)at, original)));
		for (size_t i = 0; i < 2 * ARRAY_LENGTH(insertions); i++, tries++) {
			char *text = text_format("%.*s%s%s", (int)at, original, insertions[i / 2],
						 original + at + i % 2);

			scanned += is_scanned(&gpu_record_schema, text);
			free(text);
		}
	}
	ck_assert(scanned > tries / 20 && scanned < tries / 2);
}
END_TEST

START_TEST(numbers_are_rounded_as_by_strtod)
{
	uint64_t state = 1;

	for (int i = 0; i < 20000; i++) {
		const double value = exp(8 * draw_normal(&state));
		char *text = text_format("{\"min\": %.*g}", 1 + i % 17, i % 2 ? value : -value);
		struct spread spread;

		ck_assert(schema_scan(&spread_schema, &spread, text, LEVELS));
		ck_assert_double_eq(spread.min, strtod(strchr(text, ' '), NULL));
		free(text);
	}
}
END_TEST

START_TEST(a_known_key_is_not_skipped_for_its_spelling)
{
	ck_assert(is_scanned(&spread_schema, "{\"m\\u0069d\": 1}"));
	ck_assert(!is_scanned(&spread_schema, "{\"m\\u0069n\": 1}"));
}
END_TEST

START_TEST(nesting_has_a_limit)
{
	const char *text = "{}";

	for (int levels = 1; levels < 2 * LEVELS; levels += 2) {
		ck_assert(is_scanned(&record_schema, text) == (levels <= LEVELS));
		text = kept("{\"%s\": [%s]}", _i ? "later" : "rounds", text);
	}
}
END_TEST

TEST_MAIN(EACH(records_are_scanned_in_any_order_and_layout, records),
	  ONCE(no_damage_is_read_otherwise_than_by_jansson), ONCE(numbers_are_rounded_as_by_strtod),
	  ONCE(a_known_key_is_not_skipped_for_its_spelling), {nesting_has_a_limit, 2})
