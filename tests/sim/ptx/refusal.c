/* What the simulated JIT refuses, though the interpreter would read it. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "program.h"

enum { MAX_PARAMETER_BYTES = 4096, FIRST_VERSION_WITH_SM_90A = 80 };

static PRINTS(3, 4) cuda_status
	refuse(struct compiler *compiler, uint32_t line, const char *format, ...)
{
	char what[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	if (vsnprintf(what, sizeof(what), format, arguments) >= 0)
		print_to(compiler->message, MESSAGE_SIZE, "line %u: %s", line, what);
	va_end(arguments);
	return DRIVER_INVALID_PTX;
}

/* Returns 0 if no target has that number. */
static uint64_t first_version_with(uint64_t target)
{
	static const uint8_t versions[][2] = {
		{30, 30}, {35, 31}, {37, 41}, {50, 40},	 {52, 41},  {53, 42},  {60, 50},
		{61, 50}, {62, 50}, {70, 60}, {72, 61},	 {75, 63},  {80, 70},  {86, 71},
		{87, 74}, {89, 78}, {90, 78}, {100, 86}, {103, 88}, {120, 87}, {121, 88},
	};

	for (size_t i = 0; i < COUNT(versions); i++)
		if (versions[i][0] == target)
			return versions[i][1];
	return 0;
}

static cuda_status check_ascii(const char *text, struct compiler *compiler)
{
	for (uint32_t line = 1; *text; line += *text++ == '\n')
		if (!isascii(*text))
			return refuse(compiler, line, "PTX must be ASCII, comments too");
	return DRIVER_OK;
}

static cuda_status check_header(const struct ptx_module *module, struct compiler *compiler)
{
	const uint64_t device = 10 * compiler->gpu->major + compiler->gpu->minor;
	const uint32_t newest = compiler->newest_ptx, target = module->target;
	const uint32_t line = module->target_line;
	const char suffix[] = {module->target_suffix, '\0'};
	const bool exact = *suffix == 'a' && target >= 90;
	const uint64_t needed =
		exact && target == 90 ? FIRST_VERSION_WITH_SM_90A : first_version_with(target);

	if (module->version > newest) {
		refuse(compiler, module->version_line,
		       "unsupported .version %u.%u; current version is '%u.%u'",
		       module->version / 10, module->version % 10, newest / 10, newest % 10);
		return DRIVER_PTX_TOO_NEW;
	}
	if (!target)
		return DRIVER_OK;
	if (!needed || needed > module->version || (*suffix && !exact))
		return refuse(compiler, line, "this .version has no .target sm_%u%s", target,
			      suffix);
	if (target > device)
		return refuse(compiler, line, ".target sm_%u is newer than the device", target);
	if (exact && target < device)
		return refuse(compiler, line,
			      ".target sm_%ua cannot be compiled for a later device", target);
	return DRIVER_OK;
}

static cuda_status check_kernel(const struct ptx_kernel *kernel, struct compiler *compiler)
{
	const struct ptx_error *gap = kernel->gaps.items;
	const uint32_t last_line = kernel->code.items[kernel->code.count - 1].line;

	if (gap)
		return refuse(compiler, gap->line, "%s", gap->text);
	LIST_EACH(const struct ptx_instruction, in, kernel->code) {
		if (in->too_new)
			return refuse(compiler, in->line,
				      "'%.*s' needs a newer .target or .version",
				      (int)in->opcode_length, in->opcode);
		if (in->form->flow == FLOW_CALL)
			return refuse(compiler, in->line,
				      "recursion and indirect calls are not supported");
	}
	if (kernel->shared_bytes > SHARED_PER_BLOCK ||
	    kernel->parameter_bytes > MAX_PARAMETER_BYTES)
		return refuse(compiler, last_line,
			      "too much static shared memory, or too many parameters");
	if (kernel->local_bytes > GIB)
		return refuse(compiler, last_line, "too much local memory");
	return DRIVER_OK;
}

static cuda_status check_variables(const struct ptx_module *module, struct compiler *compiler)
{
	const struct ptx_error *gap = module->gaps.items;

	if (gap)
		return refuse(compiler, gap->line, "%s", gap->text);
	LIST_EACH(const struct ptx_variable, variable, module->variables)
		if (variable->is_external)
			return refuse(compiler, module->target_line, "'%s' is not defined",
				      variable->name);
	if (module->variable_bytes > RESERVED_BYTES)
		return refuse(compiler, module->target_line, "the module's variables are too big");
	return DRIVER_OK;
}

cuda_status check_module(const struct ptx_module *module, const struct ptx_error *error,
			 struct compiler *compiler)
{
	cuda_status status = check_ascii(module->text, compiler);

	if (status == DRIVER_OK)
		status = check_header(module, compiler);
	if (status == DRIVER_OK)
		status = error ? refuse(compiler, error->line, "%s", error->text)
			       : check_variables(module, compiler);
	for (uint64_t i = 0; status == DRIVER_OK && i < module->kernels.count; i++)
		status = check_kernel(&module->kernels.items[i], compiler);
	return status;
}
