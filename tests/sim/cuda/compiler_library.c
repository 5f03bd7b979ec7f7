/*
 * The stand-in for the driver's compiler as a library of its own. Its cubin holds only the PTX and
 * the level: the simulated libcuda compiles that, with any miscompile, when it is loaded.
 */
#include <stdlib.h>
#include <string.h>

#include "../machine/calls.h"
#include "cubin_header.h"
#include "driver/ptx_compiler_api.h"

enum { COMPILED = 0, INVALID_INPUT = 2, NOT_YET_COMPILED = 6, TOP_LEVEL = 4 };

#define EXPORT(ours, theirs, parameters) \
	__attribute__((visibility("default"))) unsigned int theirs parameters;
PTX_COMPILER_FUNCTIONS(EXPORT)

struct nvPTXCompiler {
	char *ptx;
	uint32_t level;
	bool is_compiled;
};

/* The API has no argument that could carry the settings. */
static unsigned int enter(const char *function)
{
	static struct settings settings;
	static bool loaded, good;

	if (!loaded)
		good = settings_load(&settings);
	loaded = true;
	return good ? call_intercept(&settings, NULL, function, 0) : INVALID_INPUT;
}

unsigned int nvPTXCompilerCreate(ptx_compilation *compilation, size_t bytes, const char *ptx)
{
	const unsigned int status = enter(__func__);

	if (status != COMPILED)
		return status;
	*compilation = allocate(1, sizeof(**compilation));
	(*compilation)->ptx = memcpy(allocate(bytes + 1, 1), ptx, bytes);
	return COMPILED;
}

unsigned int nvPTXCompilerDestroy(ptx_compilation *compilation)
{
	free((*compilation)->ptx);
	free(*compilation);
	*compilation = NULL;
	return enter(__func__);
}

/* NULL unless the option has that name. */
static const char *value_of(const char *option, const char *name)
{
	return strncmp(option, name, strlen(name)) == 0 ? option + strlen(name) : NULL;
}

unsigned int nvPTXCompilerCompile(ptx_compilation compilation, int count,
				  const char *const *options)
{
	const unsigned int status = enter(__func__);
	bool has_gpu = false;

	if (status != COMPILED)
		return status;
	compilation->level = TOP_LEVEL;
	for (int i = 0; i < count; i++) {
		const char *level = value_of(options[i], "--opt-level=");

		if (level)
			compilation->level = (uint32_t)strtoul(level, NULL, 10);
		else if (value_of(options[i], "--gpu-name=sm_"))
			has_gpu = true;
		else
			return INVALID_INPUT;
	}
	compilation->is_compiled = has_gpu && compilation->level <= TOP_LEVEL;
	return compilation->is_compiled ? COMPILED : INVALID_INPUT;
}

unsigned int nvPTXCompilerGetCompiledProgramSize(ptx_compilation compilation, size_t *bytes)
{
	*bytes = sizeof(Elf64_Ehdr) + strlen(compilation->ptx) + 1;
	return compilation->is_compiled ? enter(__func__) : NOT_YET_COMPILED;
}

unsigned int nvPTXCompilerGetCompiledProgram(ptx_compilation compilation, void *cubin)
{
	const Elf64_Ehdr header = cubin_header(compilation->level);

	memcpy(cubin, &header, sizeof(header));
	memcpy((char *)cubin + sizeof(header), compilation->ptx, strlen(compilation->ptx) + 1);
	return compilation->is_compiled ? enter(__func__) : NOT_YET_COMPILED;
}
