#include "workload/probe/request.h"

static const char *const kind_names[ARGUMENT_KIND_COUNT] = {
	"integer", "float", "bytes", "zero", "random", "random-f32", "random-f64", "file",
};

static const struct field extent_fields[] = {
	FIELD(extent, x, COUNT),
	FIELD(extent, y, COUNT),
	FIELD(extent, z, COUNT),
};
static SCHEMA(extent);

static const struct field given_file_fields[] = {
	FIELD(given_file, path, TEXT),
	FIELD(given_file, copy, TEXT),
};
static SCHEMA(given_file);

static const struct field kernel_argument_fields[] = {
	FIELD_NAMED(kernel_argument, kind, kind_names),
	FIELD(kernel_argument, bytes, COUNT),
	FIELD(kernel_argument, bits, HEX),
	FIELD(kernel_argument, digits, TEXT),
	FIELD_OF(kernel_argument, file, OBJECT, given_file_schema),
};
SCHEMA(kernel_argument);

static const struct field probe_request_fields[] = {
	FIELD(probe_request, ptxas, TEXT),
	FIELD(probe_request, bad_file, TEXT),
	FIELD_OF(probe_request, ptx, OBJECT, given_file_schema),
	FIELD(probe_request, entry, TEXT),
	FIELD_OF(probe_request, grid, OBJECT, extent_schema),
	FIELD_OF(probe_request, block, OBJECT, extent_schema),
	FIELD(probe_request, shared_bytes, COUNT),
	FIELD_LIST(probe_request, arguments, kernel_argument_schema),
};
SCHEMA(probe_request);
