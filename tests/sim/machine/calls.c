#include "calls.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "field.h"

static void append_line(const char *path, const char *prefix, const char *name)
{
	if (!*path)
		return;
	/* Appending whole lines keeps those of several processes apart. */
	const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
	const bool written = file >= 0 && dprintf(file, "%d %s%s\n", getpid(), prefix, name) > 0;
	const bool closed = file >= 0 && close(file) == 0;

	if (!written || !closed)
		complain("cannot write the trace to %s", path);
}

void call_trace(const struct settings *settings, const char *prefix, const char *name)
{
	append_line(settings->trace, prefix, name);
}

void note_launch_time(const struct settings *settings, double ns, const char *kernel)
{
	char prefix[32];

	if (*settings->times && print_to(prefix, sizeof(prefix), "%.0f ", ns))
		append_line(settings->times, prefix, kernel);
}

static bool strikes(struct fault *fault, const char *function, uint64_t number)
{
	if (!*fault->driver.name)
		return fault->n == number;
	if (!names_function(fault->driver.name, strlen(fault->driver.name), function))
		return false;
	return fault->n == 0 || fault->n == ++fault->driver.calls_seen;
}

uint32_t call_intercept(struct settings *settings, struct gpu_settings *gpu, const char *function,
			uint64_t number)
{
	struct gpu_settings *owner = gpu ? gpu : &settings->gpus[0];
	uint32_t error = 0;

	call_trace(settings, "", function);
	for (size_t i = 0; i < owner->fault_count; i++) {
		struct fault *fault = &owner->faults[i];

		if (fault->kind < FAULT_CALL_HANG || !(gpu || fault->on_every_gpu) ||
		    !strikes(fault, function, number))
			continue;
		if (fault->kind == FAULT_CALL_HANG)
			hang();
		if (fault->kind == FAULT_CALL_CRASH)
			crash();
		error = (uint32_t)fault->driver.code;
	}
	return error;
}
