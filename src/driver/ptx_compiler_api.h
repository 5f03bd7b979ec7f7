/*
 * Our own declarations of the PTX Compiler API. The driver's compiler library exports it, and it
 * needs neither a context nor a GPU, and uses no cache.
 */
#ifndef DRIVER_PTX_COMPILER_API_H
#define DRIVER_PTX_COMPILER_API_H

#include <stddef.h>

#define PTX_COMPILER_LIBRARY "libnvidia-ptxjitcompiler.so.1"

typedef struct nvPTXCompiler *ptx_compilation;

/* Each returns 0 for success. */
/* clang-format off */
#define PTX_COMPILER_FUNCTIONS(X) \
	X(create, nvPTXCompilerCreate, (ptx_compilation *compilation, size_t bytes, const char *ptx)) \
	X(destroy, nvPTXCompilerDestroy, (ptx_compilation *compilation)) \
	X(compile, nvPTXCompilerCompile, \
	  (ptx_compilation compilation, int count, const char *const *options)) \
	X(cubin_bytes, nvPTXCompilerGetCompiledProgramSize, \
	  (ptx_compilation compilation, size_t *bytes)) \
	X(cubin, nvPTXCompilerGetCompiledProgram, (ptx_compilation compilation, void *cubin))
/* clang-format on */

#endif
