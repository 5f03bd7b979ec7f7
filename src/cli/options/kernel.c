#include "cli/options/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "cli/options/kernel_files.h"
#include "cli/options/kernel_values.h"

/* These hold for every GPU that the driver supports. */
enum { MOST_THREADS = 1024, MOST_BLOCK_DEPTH = 64, MOST_GRID_SIDE = 65535 };

bool take_ptxas(struct settings *settings, const char *value, struct error *error)
{
	return take_once(&settings->job.probe.ptxas, value, error);
}

TAKE(ptx)
{
	return take_once(&settings->job.probe.ptx.path, value, error);
}

TAKE(entry)
{
	return take_once(&settings->job.probe.entry, value, error);
}

TAKE(grid)
{
	return parse_dim3(value, (struct dim3){INT32_MAX, MOST_GRID_SIDE, MOST_GRID_SIDE},
			  &settings->job.probe.grid, error);
}

TAKE(block)
{
	struct dim3 *block = &settings->job.probe.block;

	return parse_dim3(value, (struct dim3){MOST_THREADS, MOST_THREADS, MOST_BLOCK_DEPTH}, block,
			  error) &&
	       (block->x * block->y * block->z <= MOST_THREADS ||
		refuse(error, "a block has %d threads at most", MOST_THREADS));
}

TAKE(shared)
{
	uint64_t *bytes = &settings->job.probe.shared_bytes;

	return (parse_size(value, bytes) && *bytes <= 16 * MIB) ||
	       refuse(error, "give the bytes for one block, such as 1024 or 48K");
}

TAKE(argument)
{
	return parse_kernel_argument(
		value,
		schema_init(&kernel_argument_schema, LIST_ADD(settings->job.probe.arguments)),
		error);
}

/* Parses NAME=DATA. The caller frees the name, also after an error. */
static bool take_named(const char *value, char **name, struct kernel_argument *data,
		       const char *example, struct error *error)
{
	const size_t length = strcspn(value, "=:");

	*name = text_head(value, length);
	if (length == 0 || value[length] != '=')
		return refuse(error, "give a name, = and data as for --arg, such as %s", example);
	return parse_kernel_argument(value + length + 1, data, error);
}

TAKE(constant)
{
	struct kernel_argument *constant =
		schema_init(&kernel_argument_schema, LIST_ADD(settings->job.probe.constants));

	return take_named(value, &constant->variable, constant, "weights=list:f32:1,2", error);
}

TAKE(expected)
{
	argument_list *all = &settings->job.probe.expected;
	struct kernel_argument *expected = schema_init(&kernel_argument_schema, LIST_ADD(*all));
	char *number = NULL;
	const bool ok = take_named(value, &number, expected, "2=file:out.bin", error) &&
			((parse_count(number, &expected->number) && expected->number > 0) ||
			 refuse(error, "name the argument by its number, from 1"));

	free(number);
	LIST_EACH(const struct kernel_argument, earlier, *all)
		if (ok && earlier != expected && earlier->number == expected->number)
			return refuse(error, "that argument has an expected output already");
	return ok && ((expected->kind != ARGUMENT_RANDOM && expected->kind != ARGUMENT_EDGE) ||
		      refuse(error, "an expected output cannot be random data"));
}

TAKE(tolerance)
{
	return parse_tolerance(value, &settings->job.probe.tolerance, error);
}

TAKE(save_folder)
{
	return take_once(&settings->job.probe.save_folder, value, error);
}

const struct option probe_options[] = {
	{"ptxas", 0, "PATH", TOPIC_KERNEL, "also compile with this ptxas, at -O0 to -O3",
	 take_ptxas, .passed = TO_KERNELS | TO_DRIVERS_PROBES},
	{"ptx", 0, "FILE", TOPIC_KERNEL, "run your own kernel, from nvcc -ptx", take_ptx,
	 .passed = TO_KERNELS},
	{"entry", 0, "NAME", TOPIC_KERNEL, "which kernel of that file (default: its only one)",
	 take_entry, .passed = TO_KERNELS},
	{"grid", 0, "X[,Y[,Z]]", TOPIC_KERNEL, "the blocks of its grid (default: 1)", take_grid,
	 .passed = TO_KERNELS},
	{"block", 0, "X[,Y[,Z]]", TOPIC_KERNEL, "the threads of each block (default: its .reqntid)",
	 take_block, .passed = TO_KERNELS},
	{"shared", 0, "SIZE", TOPIC_KERNEL, "the dynamic shared memory of each block", take_shared,
	 .passed = TO_KERNELS},
	{"arg", 0, "TYPE:VALUE", TOPIC_KERNEL,
	 "its next argument: a value such as i32:-5, u64:7, f32:1.5 or bytes:00ff, or a buffer: "
	 "zero:SIZE[:TYPE], random:SIZE[:TYPE], edge:SIZE:TYPE, list:TYPE:1,2,3 or "
	 "file:PATH[:TYPE]",
	 take_argument, .passed = TO_KERNELS},
	{"const", 0, "NAME=DATA", TOPIC_KERNEL,
	 "set a __constant__ or __device__ variable, to data as for --arg", take_constant,
	 .passed = TO_KERNELS},
	{"expect", 0, "N=DATA", TOPIC_KERNEL,
	 "what the buffer of argument N must hold afterwards: 2=file:out.bin", take_expected,
	 .passed = TO_KERNELS},
	{"tolerance", 0, "REL[,ABS]", TOPIC_KERNEL,
	 "let floats differ by ABS plus REL times their size (default: not at all)", take_tolerance,
	 .passed = TO_KERNELS},
	{"save-outputs", 0, "DIR", TOPIC_KERNEL,
	 "save its buffers after the first run, and after the first that differs", take_save_folder,
	 .passed = TO_DOCTOR_KERNEL},
	{NULL},
};

static bool describes_kernel(const struct probe_request *request)
{
	return request->entry || request->grid.x > 0 || request->block.x > 0 ||
	       request->shared_bytes != UNKNOWN || request->arguments.count > 0 ||
	       request->constants.count > 0 || request->expected.count > 0 ||
	       request_has_tolerance(request) || request->save_folder;
}

bool validate_probe_options(struct settings *settings, struct error *error)
{
	struct probe_request *request = &settings->job.probe;
	struct error failure = {0};

	if (!request->ptx.path && describes_kernel(request))
		return refuse(error,
			      "--entry, --arg and the other options of a kernel need --ptx FILE");
	if (request->ptx.path && request->grid.x == 0)
		request->grid = (struct dim3){1, 1, 1};
	if (settings->parent)
		probe_share_files(request, &settings->parent->job.probe);

	const bool has_read = probe_read_files(request, &failure);

	probe_list_files(request, &settings->inputs);
	if (has_read)
		return true;
	request->bad_file = text_copy(failure.reason);
	return failure.code == CODE_BAD_FILE || refuse(error, "%s", failure.reason);
}
