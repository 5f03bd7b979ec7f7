/* Records of later releases, whose enums have names that this release does not know. */
#include "report/format.h"
#include "report/saved.h"
#include "support/program.h"

typedef void enum_visitor(json_t *object, const struct field *field, void *context);

/* Visits every enum but the verdicts, without which a record is refused. */
static void each_enum(const struct schema *schema, json_t *object, enum_visitor *visit,
		      void *context)
{
	for (size_t i = 0; i < schema->count; i++) {
		const struct field *field = &schema->fields[i];
		json_t *value = json_object_get(object, field->name);

		if (value && field->type == FIELD_ENUM && field->names != verdict_names)
			visit(object, field, context);
		if (field->schema && json_is_object(value))
			each_enum(field->schema, value, visit, context);
		for (size_t item = 0; field->schema && item < json_array_size(value); item++)
			each_enum(field->schema, json_array_get(value, item), visit, context);
	}
}

typedef LIST_OF(const struct field *) field_list;

static void collect(json_t *object, const struct field *field, void *context)
{
	field_list *fields = context;

	(void)object;
	LIST_EACH(const struct field *const, known, *fields)
		if (*known == field)
			return;
	*LIST_ADD(*fields) = field;
}

static void rename_value(json_t *object, const struct field *field, void *chosen)
{
	if (field == chosen)
		json_object_set_new(object, field->name, json_string("furlongs"));
}

static void assert_unknown(json_t *object, const struct field *field, void *chosen)
{
	const json_t *value = json_object_get(object, field->name);
	const bool has_word = field->names == code_names || field->names == cause_names ||
			      field->names == culprit_names;

	ck_assert_msg(field != chosen || (has_word ? text_equal(json_string_value(value), "unknown")
						   : json_is_null(value)),
		      "\"%s\" came back as %s", field->name, json_string_value(value));
}

/* Shows the JSON in every format, and gives what comes back as JSON. */
static json_t *show(const json_t *json)
{
	struct error error = {0};
	struct record record;

	ck_assert_msg(
		schema_read(&record_schema, schema_init(&record_schema, &record), json, &error),
		"%s", error.reason);
	for (const struct format *const *format = formats; *format; format++) {
		const char *text = keep(format_render(*format, &record, false).bytes);

		assert_lacks(text, "(null)");
	}

	json_t *shown = schema_write(&record_schema, &record);

	schema_clear(&record_schema, &record);
	return shown;
}

static void assert_enums_stay_unknown(const char *path)
{
	json_t *saved = load_json(path);
	field_list fields = {0};

	each_enum(&record_schema, saved, collect, &fields);
	ck_assert_ptr_nonnull(keep(fields.items));
	LIST_EACH(const struct field *const, field, fields) {
		json_t *later = json_deep_copy(saved);
		void *chosen = (void *)*field;

		each_enum(&record_schema, later, rename_value, chosen);

		json_t *shown = show(later);

		each_enum(&record_schema, shown, assert_unknown, chosen);
		json_decref(shown);
		json_decref(later);
	}
}

START_TEST(an_unknown_name_stays_unknown)
{
	each_saved_record(assert_enums_stay_unknown);
}
END_TEST

static void assert_has_unknown_values(const struct schema *schema)
{
	for (size_t i = 0; i < schema->count; i++) {
		const struct field *field = &schema->fields[i];

		if (field->type == FIELD_ENUM)
			ck_assert_msg(!field->names[0] || text_equal(field->names[0], "unknown") ||
					      field->names[field->name_count - 1] == unknown_name,
				      "the names of \"%s\" should end with unknown_name",
				      field->name);
		if (field->schema && field->schema != &record_schema)
			assert_has_unknown_values(field->schema);
	}
}

START_TEST(every_enum_has_an_unknown_value)
{
	assert_has_unknown_values(&record_schema);
}
END_TEST

static void save_with(const char *machine, const char *edit)
{
	(void)run_shell(machine,
			"gpumemstress -t random -o run.json; sed '%s' run.json >later.json", edit);
}

START_TEST(an_unknown_unit_is_not_shown_compared_or_held_to_a_limit)
{
	save_with("", "s/\"unit\": \"gbps\"/\"unit\": \"furlongs\"/");

	const struct run again =
		run_shell("", "gpumemstress report later.json -o again.json >/dev/null; "
			      "gpumemstress report again.json -f json");
	const struct run known = run_program("", "report run.json --require 'verify>=0' -f json");
	const struct run held = run_program("", "report later.json --require 'verify>=0' -f json");
	const struct run fleet = run_program("", "compare --fleet later.json -f json");

	ck_assert(json_is_null(at(again.json, "gpus.0.results.verify.unit")));
	assert_lacks(run_program("", "report later.json").out, "GB/s");
	assert_lacks(run_program("", "report later.json -f nagios").out, "verify_gbps=");
	assert_lacks(run_program("", "report later.json -f prometheus").out, "result=");
	assert_code(&known, NULL);
	assert_code(&held, "no-proof");
	ck_assert_uint_eq(length_at(fleet.json, "comparison.models.0.rates"), 0);
}
END_TEST

static const char *const fleets[][3] = {
	{"", "s/\"kind\": \"test\"/\"kind\": \"furlongs\"/", "inconclusive"},
	{"", "s/\"pass\",/\"warn\",/; s/\"code\": null/\"code\": \"furlongs\"/", "warn"},
	{"stuck=0x19b8:37:1", "s/\"wrong-data\"/\"furlongs\"/", "fail"},
};

START_TEST(a_fleet_does_not_pass_what_it_cannot_read)
{
	save_with(fleets[_i][0], fleets[_i][1]);
	ck_assert_str_eq(
		text_at(run_program("", "compare --fleet later.json -f json").json, "verdict"),
		fleets[_i][2]);
}
END_TEST

TEST_MAIN(ONCE(an_unknown_name_stays_unknown), ONCE(every_enum_has_an_unknown_value),
	  ONCE(an_unknown_unit_is_not_shown_compared_or_held_to_a_limit),
	  EACH(a_fleet_does_not_pass_what_it_cannot_read, fleets))
