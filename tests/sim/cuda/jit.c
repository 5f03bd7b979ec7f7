#include "jit.h"

#include <inttypes.h>
#include <string.h>

enum { TOP_LEVEL = 4, MAX_REPORTED_REGISTERS = 255 };

static void log_append(struct log *log, const char *line)
{
	if (!log->text || !log->size)
		return;
	print_to(log->text + log->length, log->size - log->length, "%s", line);
	log->length = strlen(log->text);
	/* The API passes numbers in the place of pointers. */
	memcpy(log->size_option, &(uintptr_t){log->length}, sizeof(void *));
}

static bool set_option(struct jit *jit, unsigned int option, void **value)
{
	const uint32_t number = (uint32_t)(uintptr_t)*value;
	struct log *log = option < JIT_ERROR_LOG ? &jit->info : &jit->errors;

	switch (option) {
	case JIT_INFO_LOG:
	case JIT_ERROR_LOG:
		log->text = *value;
		return true;
	case JIT_INFO_LOG_SIZE:
	case JIT_ERROR_LOG_SIZE:
		log->size = number;
		log->size_option = value;
		return true;
	case JIT_LEVEL:
		jit->level = number;
		return number <= TOP_LEVEL;
	case JIT_VERBOSE:
		jit->verbose = number != 0;
		return true;
	default:
		return false;
	}
}

cuda_status jit_open(struct jit *jit, unsigned int count, const unsigned int *options,
		     void **values)
{
	*jit = (struct jit){.level = TOP_LEVEL};
	for (unsigned int i = 0; i < count; i++)
		if (!set_option(jit, options[i], &values[i]))
			return misuse(DRIVER_INVALID_VALUE,
				      "a JIT option is unknown or out of range");
	log_append(&jit->info, "");
	log_append(&jit->errors, "");
	return DRIVER_OK;
}

uint32_t reported_registers(const struct kernel *kernel)
{
	const uint64_t most = LESSER(kernel->max_registers, MAX_REPORTED_REGISTERS);

	return (uint32_t)LESSER(kernel->ptx->registers.count, most);
}

cuda_status jit_compile(struct jit *jit, cuda_context context, const char *text,
			struct program *program)
{
	struct compiler compiler = {context->gpu, identity_driver(&driver.settings).ptx, jit->level,
				    &driver.holds_bad_code};
	const double began = wall_seconds();
	const cuda_status status = program_compile(program, text, &compiler);
	char line[2 * MESSAGE_SIZE];

	context->busy_seconds += wall_seconds() - began;
	if (status != DRIVER_OK) {
		complain("%s", compiler.message);
		print_to(line, sizeof(line), "gpusim: %s", compiler.message);
		log_append(&jit->errors, line);
	}
	for (uint32_t i = 0; jit->verbose && i < program->kernel_count; i++) {
		const struct kernel *kernel = &program->kernels[i];

		print_to(line, sizeof(line),
			 "gpusim info : Compiling entry function '%s' at level %u\n"
			 "gpusim info : Used %u registers, %" PRIu64 " bytes smem\n",
			 kernel->name, jit->level, reported_registers(kernel),
			 kernel->ptx->shared_bytes);
		log_append(&jit->info, line);
	}
	return status;
}
