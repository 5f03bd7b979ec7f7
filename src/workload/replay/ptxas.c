/* ptxas's files are all in memory, so a worker that is killed leaves nothing behind. */
#include "workload/replay/ptxas.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/number.h"
#include "base/process.h"
#include "base/units.h"
#include "kernel/jit.h"
#include "workload/replay/hash.h"

#define MOST_OUTPUT_BYTES (256 * MIB)

/* These follow the order of the descriptors in call_run(). */
#define PTX_PATH "/proc/self/fd/0"
#define CUBIN_PATH "/proc/self/fd/3"

struct call {
	int ptx;
	int log;
	int cubin;
	int status; /* from waitpid() */
};

static struct call call_open(void)
{
	return (struct call){memfd_create("ptx", MFD_CLOEXEC), memfd_create("log", MFD_CLOEXEC),
			     memfd_create("cubin", MFD_CLOEXEC)};
}

static void call_close(const struct call *call)
{
	/* Nothing is lost if these fail: all has been read, or the file was never open. */
	(void)close(call->ptx);
	(void)close(call->log);
	(void)close(call->cubin);
}

static bool call_run(struct call *call, char *const arguments[], const char *input,
		     struct error *error)
{
	const int descriptors[] = {call->ptx, call->log, call->log, call->cubin};
	const bool ready = call->ptx >= 0 && call->log >= 0 && call->cubin >= 0 &&
			   write_all(call->ptx, input, strlen(input)) &&
			   lseek(call->ptx, 0, SEEK_SET) == 0;
	const pid_t pid =
		ready ? process_start(arguments[0], arguments, descriptors, &(text_list){0}) : -1;

	if (pid < 0 || TEMP_FAILURE_RETRY(waitpid(pid, &call->status, 0)) != pid)
		return fail(error, CODE_BAD_FILE, "cannot run %s: %s", arguments[0],
			    strerror(errno));
	/* SIGKILL comes from outside, and says nothing against the compiler. */
	return process_end_of(call->status).signal != SIGKILL ||
	       fail(error, CODE_WORKER_DIED, "%s was killed; the host may be out of memory",
		    arguments[0]);
}

static bool read_output(int descriptor, struct contents *contents, struct error *error)
{
	struct label path;

	text_fit(path.text, sizeof(path.text), "/proc/self/fd/%d", descriptor);
	return file_read(path.text, MOST_OUTPUT_BYTES, contents, error);
}

char *ptxas_version(const char *program, struct error *error)
{
	char *const arguments[] = {(char *)program, (char *)"--version", NULL};
	struct call call = call_open();
	struct contents output = {0};
	const bool ran =
		call_run(&call, arguments, "", error) && read_output(call.log, &output, error);
	/* "Cuda compilation tools, release 13.0, V13.0.88" */
	const char *mark =
		ran && strstr(output.bytes, "ptxas") ? strstr(output.bytes, ", V") : NULL;
	char *version = NULL;

	if (mark) {
		mark += strlen(", V");
		version = text_head(mark, strspn(mark, "0123456789."));
	} else {
		fail(error, CODE_BAD_FILE, "%s does not answer --version as ptxas does", program);
	}
	free(output.bytes);
	call_close(&call);
	return version;
}

static bool take_results(const struct call *call, struct ptxas_result *result, struct error *error)
{
	struct contents *cubin = &result->cubin;
	text_list *log = &result->log;
	const struct process_end end = process_end_of(call->status);
	struct contents output;

	if (!read_output(call->log, &output, error))
		return false;
	output.bytes[smaller(output.size, JIT_LOG_BYTES)] = '\0';
	log_add_lines(log, output.bytes);
	free(output.bytes);
	result->crashed = end.signal != 0;
	if (result->crashed)
		texts_add(log, "ptxas %s", end.text);
	if (call->status != 0)
		return true;
	if (!read_output(call->cubin, cubin, error))
		return false;
	if (!is_cubin(cubin)) {
		texts_add(log, "ptxas wrote no cubin");
		free(cubin->bytes);
		*cubin = (struct contents){0};
	}
	return true;
}

bool ptxas_compile(const char *program, const char *ptx, const char *architecture, uint64_t level,
		   struct ptxas_result *result, struct error *error)
{
	struct call call = call_open();
	char *gpu_name = text_format("-arch=%s", architecture);
	char *optimise = text_format("-O%" PRIu64, level);
	char *const arguments[] = {(char *)program, (char *)"-v",	gpu_name,	  optimise,
				   (char *)"-o",    (char *)CUBIN_PATH, (char *)PTX_PATH, NULL};

	*result = (struct ptxas_result){0};

	const bool ok =
		call_run(&call, arguments, ptx, error) && take_results(&call, result, error);

	free(optimise);
	free(gpu_name);
	call_close(&call);
	return ok;
}
