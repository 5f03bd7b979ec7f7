/* The probe command's part of a job. By default it asks for the built-in probes. */
#ifndef WORKLOAD_REPLAY_REQUEST_H
#define WORKLOAD_REPLAY_REQUEST_H

#include <math.h>

#include "base/number.h"
#include "schema/schema.h"
#include "workload/replay/plan.h"

#define MOST_PTX_BYTES (16 * MIB)
#define MOST_BUFFER_BYTES GIB /* of all of a kernel's buffers together */

/* A user's file may be a pipe, so the parent reads it once and workers read its copy. */
struct given_file {
	char *path;
	char *copy;
};

/* Values first, then buffers by what they hold at the start. */
enum argument_kind {
	ARGUMENT_NUMBER,
	ARGUMENT_BYTES,
	ARGUMENT_ZERO,
	ARGUMENT_RANDOM,
	ARGUMENT_EDGE,
	ARGUMENT_LIST,
	ARGUMENT_FILE,
	ARGUMENT_KIND_COUNT
};

/* Data as --arg, --const and --expect take it. */
struct kernel_argument {
	enum argument_kind kind;
	enum element_type type;
	uint64_t bytes; /* of the value, or of the buffer */
	uint64_t bits;	/* of a number */
	char *digits;	/* of ARGUMENT_BYTES and ARGUMENT_LIST, two for each byte */
	struct given_file file;
	char *variable;	 /* that --const sets */
	uint64_t number; /* of the argument that --expect names, from 1 */
};
typedef LIST_OF(struct kernel_argument) argument_list;

/* Two floats are near if they differ by at most absolute + relative x |the wanted one|. */
struct float_tolerance {
	double relative; /* both NAN for none */
	double absolute;
};

struct probe_request {
	char *ptxas;
	char *bad_file; /* why a named file is unusable; no worker then starts */

	/* A user's own kernel, if the PTX has a path. */
	struct given_file ptx;
	char *entry;
	struct dim3 grid;
	struct dim3 block;
	uint64_t shared_bytes; /* UNKNOWN if not given */
	argument_list arguments;
	argument_list constants;
	argument_list expected;
	struct float_tolerance tolerance;
	char *save_folder;
};

extern const struct schema kernel_argument_schema, probe_request_schema;

static inline bool argument_is_buffer(const struct kernel_argument *argument)
{
	return argument->kind >= ARGUMENT_ZERO;
}

static inline bool request_has_tolerance(const struct probe_request *request)
{
	return !isnan(request->tolerance.relative);
}

#endif
