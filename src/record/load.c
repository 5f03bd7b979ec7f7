#include "record/load.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/number.h"

static bool read_record(const json_t *json, struct record *record, struct error *error)
{
	if (!text_equal(json_string_value(json_object_get(json, "format")), RECORD_FORMAT))
		return fail(error, CODE_BAD_FILE, "it is not a gpumemstress record");
	if (json_integer_value(json_object_get(json, "version")) > RECORD_VERSION)
		return fail(error, CODE_BAD_FILE, "it needs a newer gpumemstress");
	return schema_read(&record_schema, record, json, error);
}

bool record_load(const char *path, struct record *record, struct error *error)
{
	struct error cause = {0};
	struct contents file;
	json_error_t syntax;

	if (!file_read(path, 64 * MIB, &file, error))
		return false;

	json_t *json = json_loadb(file.bytes, file.size, 0, &syntax);
	const bool ok = json ? read_record(json, record, &cause)
			     : fail(&cause, CODE_BAD_FILE, "line %d: %s", syntax.line, syntax.text);

	json_decref(json);
	free(file.bytes);
	return ok || fail(error, CODE_BAD_FILE, "cannot read %s: %s", path, cause.reason);
}
