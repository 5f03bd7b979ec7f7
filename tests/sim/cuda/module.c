/* Loading modules, and the linker's way of compiling them. */
#include <stdlib.h>
#include <string.h>

#include "jit.h"

struct CUlinkState_st {
	struct handle handle;
	struct jit jit;
	void *cubin;
	size_t bytes;
};

static void clear_module(void *object)
{
	cuda_module module = object;

	program_free(&module->program);
	free(module->functions);
}

static cuda_module install(cuda_context context, struct program program, struct region *variables)
{
	cuda_module module = handle_create(context, HANDLE_MODULE, sizeof(*module), clear_module);

	module->program = program;
	module->variables = variables;
	module->functions = allocate(program.kernel_count, sizeof(cuda_function));
	for (uint32_t i = 0; i < program.kernel_count; i++) {
		cuda_function function =
			handle_create(context, HANDLE_FUNCTION, sizeof(*function), NULL);

		function->module = module;
		function->kernel = &program.kernels[i];
		function->max_dynamic_shared =
			SHARED_PER_BLOCK - function->kernel->ptx->shared_bytes;
		for (size_t axis = 0; axis < 3; axis++)
			function->cluster[axis] =
				(uint32_t)function->kernel->ptx->required_cluster[axis];
		module->functions[i] = function;
	}
	uint8_t *image = program_image(&program, variables ? variables->address : 0);
	for (uint64_t i = 0; variables && i < program.module->variable_bytes; i++)
		memory_store(&context->memory, variables, variables->address + i, 1, image[i]);
	free(image);
	return module;
}

static cuda_status load(cuda_context context, cuda_module *module, const char *text,
			struct jit *jit)
{
	struct program program;
	struct region *variables = NULL;

	if (cubin_is_elf(text) && !(text = cubin_source(text, &jit->level)))
		return misuse(DRIVER_NO_BINARY,
			      "real machine code cannot run on the simulated GPU");
	const cuda_status status = jit_compile(jit, context, text, &program);
	if (status != DRIVER_OK)
		return status;
	if (program.module->variable_bytes &&
	    !(variables = memory_allocate(&context->memory, REGION_MODULE,
					  program.module->variable_bytes))) {
		program_free(&program);
		return DRIVER_OUT_OF_MEMORY;
	}
	*module = install(context, program, variables);
	return DRIVER_OK;
}

cuda_status enter_and_load(const char *function, cuda_module *module, const void *image,
			   unsigned int count, const unsigned int *options, void **values)
{
	cuda_context context;
	struct jit jit;
	cuda_status status = enter_context(function, &context);

	if (status == DRIVER_OK)
		status = image ? jit_open(&jit, count, options, values) : DRIVER_INVALID_VALUE;
	if (status != DRIVER_OK || !fatbin_is_one(image))
		return status ? status : load(context, module, image, &jit);
	char *entry = fatbin_take(image, 10 * context->gpu->major + context->gpu->minor);
	status = entry ? load(context, module, entry, &jit) : DRIVER_NO_BINARY;
	free(entry);
	return status;
}

cuda_status cuModuleLoadData(cuda_module *module, const void *image)
{
	return enter_and_load(__func__, module, image, 0, NULL, NULL);
}

cuda_status cuModuleLoadDataEx(cuda_module *module, const void *image, unsigned int count,
			       unsigned int *options, void **values)
{
	return enter_and_load(__func__, module, image, count, options, values);
}

cuda_status cuModuleUnload(cuda_module module)
{
	cuda_context context;
	cuda_status status = enter_handle(__func__, &context, module, HANDLE_MODULE);

	if (status == DRIVER_OK)
		status = queue_drain(context, NULL);
	if (status != DRIVER_OK)
		return status;
	for (uint32_t i = 0; i < module->program.kernel_count; i++)
		handle_destroy(context, module->functions[i]);
	if (module->variables)
		memory_release(&context->memory, module->variables);
	handle_destroy(context, module);
	return DRIVER_OK;
}

cuda_status cuModuleGetFunction(cuda_function *function, cuda_module module, const char *name)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, module, HANDLE_MODULE);

	for (uint32_t i = 0; status == DRIVER_OK && i < module->program.kernel_count; i++) {
		if (strcmp(module->program.kernels[i].name, name) == 0) {
			*function = module->functions[i];
			return DRIVER_OK;
		}
	}
	return status ? status : DRIVER_NOT_FOUND;
}

cuda_status cuModuleGetGlobal_v2(cuda_address *address, size_t *bytes, cuda_module module,
				 const char *name)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, module, HANDLE_MODULE);

	for (uint32_t i = 0; status == DRIVER_OK && i < module->program.module->variables.count;
	     i++) {
		const struct ptx_variable *variable = &module->program.module->variables.items[i];

		if (strcmp(variable->name, name) != 0 || !variable->bytes)
			continue;
		if (address)
			*address = module->variables->address + variable->offset;
		if (bytes)
			*bytes = variable->bytes;
		return DRIVER_OK;
	}
	return status ? status : DRIVER_NOT_FOUND;
}

static void clear_link(void *object)
{
	free(((cuda_link)object)->cubin);
}

cuda_status cuLinkCreate_v2(unsigned int count, unsigned int *options, void **values,
			    cuda_link *link)
{
	cuda_context context;
	struct jit jit;
	cuda_status status = enter_context(__func__, &context);

	if (status == DRIVER_OK)
		status = jit_open(&jit, count, options, values);
	if (status != DRIVER_OK)
		return status;
	*link = handle_create(context, HANDLE_LINK, sizeof(**link), clear_link);
	(*link)->jit = jit;
	return DRIVER_OK;
}

static cuda_status compile_input(cuda_context context, cuda_link link, const char *text)
{
	struct program program;
	const cuda_status status = jit_compile(&link->jit, context, text, &program);

	if (status != DRIVER_OK)
		return status;
	link->cubin = cubin_build(&program, link->jit.level, &link->bytes);
	program_free(&program);
	return DRIVER_OK;
}

cuda_status cuLinkAddData_v2(cuda_link link, unsigned int type, void *data, size_t bytes,
			     const char *name, unsigned int count, unsigned int *options,
			     void **values)
{
	cuda_context context;
	struct jit own;
	cuda_status status = enter_handle(__func__, &context, link, HANDLE_LINK);

	(void)name;
	if (status == DRIVER_OK)
		status = jit_open(&own, count, options, values);
	if (status != DRIVER_OK)
		return status;
	if (type != LINK_INPUT_PTX || link->cubin)
		return misuse(DRIVER_NOT_SUPPORTED, "the linker takes just one input, of PTX");
	if (!memchr(data, '\0', bytes))
		return misuse(DRIVER_INVALID_VALUE, "PTX for the linker must end with a NUL");
	for (unsigned int i = 0; i < count; i++)
		if (options[i] == JIT_LEVEL)
			link->jit.level = own.level;
	return compile_input(context, link, data);
}

cuda_status cuLinkComplete(cuda_link link, void **cubin, size_t *bytes)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, link, HANDLE_LINK);

	if (status != DRIVER_OK || !link->cubin)
		return status ? status : misuse(DRIVER_INVALID_VALUE, "the linker has no input");
	*cubin = link->cubin;
	if (bytes)
		*bytes = link->bytes;
	return DRIVER_OK;
}

cuda_status cuLinkDestroy(cuda_link link)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, link, HANDLE_LINK);

	if (status == DRIVER_OK)
		handle_destroy(context, link);
	return status;
}
