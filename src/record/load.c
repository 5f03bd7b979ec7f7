#include "record/load.h"

#include <stdlib.h>

#include "record/saved_json.h"
#include "record/upgrade.h"

#define MOST_RECORD_BYTES (64 * MIB)

/* No name is read as this value, so it remains only in the records of release 0.1.0. */
#define KIND_ABSENT ((enum record_kind)(KIND_UNKNOWN + 1))

static bool check_version(const json_t *json, struct error *error)
{
	const double version = json_number_value(json_object_get(json, "version"));

	if (!text_equal(json_string_value(json_object_get(json, "format")), RECORD_FORMAT))
		return fail(error, CODE_BAD_FILE, "it is JSON, but not a gpumemstress record");
	if (version > RECORD_VERSION)
		return fail(error, CODE_BAD_FILE,
			    "its format is version %g, and needs a newer gpumemstress: this one "
			    "reads version %d",
			    version, RECORD_VERSION);
	return version >= 1 ||
	       fail(error, CODE_BAD_FILE, "\"version\" should be a number from 1 up");
}

static bool check_verdict(const json_t *json, const char *owner, struct error *error)
{
	const char *verdict = json_string_value(json_object_get(json, "verdict"));

	for (size_t i = 0; i < ARRAY_LENGTH(verdict_names); i++)
		if (text_equal(verdict, verdict_names[i]))
			return true;
	return fail(error, CODE_BAD_FILE,
		    "%s has no \"verdict\" of pass, warn, fail or inconclusive", owner);
}

/* Without these keys, the rest of a record could be judged afresh, and pass. */
static bool check_keys(const json_t *json, struct error *error)
{
	const json_t *gpus = json_object_get(json, "gpus");
	const json_t *rounds = json_object_get(json, "rounds");
	bool ok = check_verdict(json, "the run", error);

	if (!json_is_string(json_object_get(json, "command")))
		return fail(error, CODE_BAD_FILE, "the run has no \"command\"");
	if (!json_is_array(gpus))
		return fail(error, CODE_BAD_FILE, "the run has no list of \"gpus\"");
	for (size_t i = 0; ok && i < json_array_size(gpus); i++)
		ok = check_verdict(json_array_get(gpus, i), "a GPU", error);
	for (size_t i = 0; ok && i < json_array_size(rounds); i++)
		ok = check_keys(json_array_get(rounds, i), error);
	return ok;
}

static bool check_agreement(const struct record *record, struct error *error)
{
	if (record_is_empty(record) && verdict_exit_status(record->verdict) == EXIT_PASS)
		return fail(error, CODE_BAD_FILE, "its verdict is %s, but it lists no GPU",
			    verdict_names[record->verdict]);
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		if (gpu->faults.bad_words > 0 && gpu->verdict != VERDICT_FAIL)
			return fail(error, CODE_BAD_FILE,
				    "a GPU's verdict is %s, but it had wrong words",
				    verdict_names[gpu->verdict]);
		if (gpu->verdict > record->verdict)
			return fail(error, CODE_BAD_FILE, "its verdict is %s, but a GPU's is %s",
				    verdict_names[record->verdict], verdict_names[gpu->verdict]);
	}
	LIST_EACH(const struct record, subrun, record->rounds)
		if (!check_agreement(subrun, error))
			return false;
	return true;
}

/* Whether the members show that check_keys() would pass. An empty list may have been absent. */
static bool shows_its_keys(const struct record *record)
{
	bool ok = record->verdict != VERDICT_NONE && record->command && record->gpus.count > 0;

	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		ok &= gpu->verdict != VERDICT_NONE;
	LIST_EACH(const struct record, subrun, record->rounds)
		ok &= shows_its_keys(subrun);
	return ok;
}

/* Reads an ordinary record quickly. Any other is left as new, for parse() to read or refuse. */
static bool scan(const struct contents *file, struct record *record)
{
	record->kind = KIND_ABSENT;
	if (saved_json_scan(file, &record_schema, record) &&
	    text_equal(record->format, RECORD_FORMAT) && record->version >= 1 &&
	    record->version <= RECORD_VERSION && shows_its_keys(record))
		return true;
	schema_clear(&record_schema, record);
	return false;
}

static bool parse(struct contents *file, struct record *record, struct error *error)
{
	record->kind = KIND_ABSENT;

	json_t *json = saved_json(file, error);
	const bool ok = json && check_version(json, error) && check_keys(json, error) &&
			schema_read(&record_schema, record, json, error);

	json_decref(json);
	return ok;
}

static bool read_record(struct contents *file, struct record *record, struct error *error)
{
	if (!contents_decode(file, error))
		return false;

	bool ok = scan(file, record) || parse(file, record, error);
	const bool is_old = record->kind == KIND_ABSENT;

	if (is_old)
		record->kind = KIND_TEST;
	ok = ok && check_agreement(record, error);
	if (ok && is_old)
		record_upgrade(record);
	return ok;
}

bool record_load(const char *path, struct record *record, struct error *error)
{
	struct error cause = {0};
	struct contents file;

	if (!file_read(path, MOST_RECORD_BYTES, &file, error))
		return false;

	const bool ok = read_record(&file, record, &cause);

	free(file.bytes);
	return ok || fail(error, CODE_BAD_FILE, "cannot read %s: %s", path, cause.reason);
}
