#include "cli/options/kernel_files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/units.h"
#include "cli/options/kernel_values.h"
#include "cli/options/settings.h"
#include "kernel/ptx_text.h"
#include "workload/probe/signature.h"

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* Searches PATH as a shell would. The caller frees the result. */
static char *find_program(const char *name)
{
	if (strchr(name, '/'))
		return is_program(name) ? text_copy(name) : NULL;
	for (const char *folder = text_or(getenv("PATH"), ""); *folder;
	     folder += strspn(folder, ":")) {
		const size_t length = strcspn(folder, ":");
		char *path = text_format("%.*s/%s", (int)length, folder, name);

		if (is_program(path))
			return path;
		free(path);
		folder += length;
	}
	return NULL;
}

static bool find_ptxas(char **ptxas, struct error *error)
{
	char *path = find_program(*ptxas);

	if (!path)
		return fail(
			error, CODE_BAD_FILE,
			"--ptxas %s: no such program; give one such as /usr/local/cuda/bin/ptxas",
			*ptxas);
	free(*ptxas);
	*ptxas = path;
	return true;
}

static const char *path_of(const struct given_file *file)
{
	return text_equal(file->path, "-") ? "/dev/stdin" : file->path;
}

static bool read_given(const struct given_file *file, uint64_t limit, struct contents *contents,
		       struct error *error)
{
	return file_read(text_or(file->copy, path_of(file)), limit, contents, error);
}

/* The copy is in memory, where workers reach it through /proc and nothing needs cleaning up. */
static bool keep_copy(struct given_file *file, const char *bytes, uint64_t size,
		      struct error *error)
{
	if (file->copy)
		return true;

	const int descriptor = memfd_create("copy", MFD_CLOEXEC);
	char *process = descriptor >= 0 && write_all(descriptor, bytes, size)
				? realpath("/proc/self", NULL)
				: NULL;

	if (!process)
		return fail(error, CODE_BAD_FILE, "cannot keep a copy of %s: %s", file->path,
			    strerror(errno));
	file->copy = text_format("%s/fd/%d", process, descriptor);
	free(process);
	return true;
}

static bool read_ptx(struct probe_request *request, struct error *error)
{
	struct error cause = {0};
	struct contents file;

	if (!read_given(&request->ptx, MOST_PTX_BYTES, &file, error))
		return false;

	const bool is_text = contents_decode(&file, &cause);

	ptx_make_ascii(file.bytes);

	const bool ok =
		is_text && ptx_after(file.bytes, ".target").length > 0
			? signature_match(request, file.bytes, error) &&
				  keep_copy(&request->ptx, file.bytes, strlen(file.bytes), error)
			: fail(error, CODE_BAD_FILE, "%s is not PTX, which nvcc -ptx makes: %s",
			       request->ptx.path,
			       is_text ? "it has no .target line" : cause.reason);

	free(file.bytes);
	return ok &&
	       (request->block.x > 0 ||
		refuse(error,
		       "--ptx needs --block, the threads of each block, such as --block 256"));
}

static bool read_buffer(struct kernel_argument *argument, struct error *error)
{
	struct contents file;

	if (!read_given(&argument->file, MOST_BUFFER_BYTES, &file, error))
		return false;

	const bool ok = file.size > 0
				? keep_copy(&argument->file, file.bytes, file.size, error)
				: fail(error, CODE_BAD_FILE, "%s is empty", argument->file.path);

	argument->bytes = file.size;
	free(file.bytes);
	return ok && holds_whole_elements(argument, error);
}

static bool read_buffers(argument_list *arguments, struct error *error)
{
	uint64_t total = 0;

	LIST_EACH(struct kernel_argument, argument, *arguments) {
		if (argument->kind == ARGUMENT_FILE && !read_buffer(argument, error))
			return false;
		total += argument_is_buffer(argument) ? argument->bytes : 0;
		if (total > MOST_BUFFER_BYTES)
			return refuse(error, "the buffers are larger than %s in all",
				      size_label(MOST_BUFFER_BYTES).text);
	}
	return true;
}

/* A buffer takes the type of what is expected in it. */
static bool match_expected(struct probe_request *request, const struct kernel_argument *expected,
			   struct error *error)
{
	const uint64_t number = expected->number;
	struct kernel_argument *buffer =
		number <= request->arguments.count ? &request->arguments.items[number - 1] : NULL;

	if (!buffer || !argument_is_buffer(buffer))
		return refuse(error, "--expect names argument %" PRIu64 ", which is not a buffer",
			      number);
	if (buffer->bytes != expected->bytes)
		return refuse(error,
			      "--expect gives %" PRIu64 " bytes, and argument %" PRIu64
			      " has %" PRIu64,
			      expected->bytes, number, buffer->bytes);
	if (expected->type != ELEMENT_NONE)
		buffer->type = expected->type;
	return true;
}

static bool check_outputs(struct probe_request *request, struct error *error)
{
	bool has_buffer = false;
	bool has_floats = false;

	LIST_EACH(const struct kernel_argument, expected, request->expected)
		if (!match_expected(request, expected, error))
			return false;
	LIST_EACH(const struct kernel_argument, argument, request->arguments) {
		has_buffer |= argument_is_buffer(argument);
		has_floats |= argument_is_buffer(argument) && element_is_float(argument->type);
	}
	if (!has_buffer)
		return refuse(error,
			      "only buffers are compared, so give one, such as --arg zero:4K");
	return has_floats || !request_has_tolerance(request) ||
	       refuse(error, "--tolerance is for floats, so give the outputs a type: zero:4K:f32");
}

static void share_copy(struct given_file *file, const struct given_file *earlier)
{
	if (text_equal(file->path, earlier->path))
		text_set(&file->copy, earlier->copy);
}

static void share_copies(argument_list *arguments, const argument_list *earlier)
{
	for (uint64_t i = 0; i < smaller(arguments->count, earlier->count); i++)
		share_copy(&arguments->items[i].file, &earlier->items[i].file);
}

void probe_share_files(struct probe_request *request, const struct probe_request *earlier)
{
	share_copy(&request->ptx, &earlier->ptx);
	share_copies(&request->arguments, &earlier->arguments);
	share_copies(&request->constants, &earlier->constants);
	share_copies(&request->expected, &earlier->expected);
}

bool probe_read_files(struct probe_request *request, struct error *error)
{
	if (request->ptxas && !find_ptxas(&request->ptxas, error))
		return false;
	return !request->ptx.path ||
	       (read_buffers(&request->constants, error) && read_ptx(request, error) &&
		read_buffers(&request->arguments, error) &&
		read_buffers(&request->expected, error) && check_outputs(request, error));
}

void probe_list_files(const struct probe_request *request, text_list *paths)
{
	const argument_list *const lists[] = {&request->arguments, &request->constants,
					      &request->expected};

	texts_add_once(paths, request->ptxas);
	texts_add_once(paths, path_of(&request->ptx));
	for (size_t i = 0; i < ARRAY_LENGTH(lists); i++)
		LIST_EACH(const struct kernel_argument, argument, *lists[i])
			texts_add_once(paths, path_of(&argument->file));
}
