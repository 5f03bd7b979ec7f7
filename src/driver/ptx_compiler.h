/* The driver's compiler by itself, loaded at run time. */
#ifndef DRIVER_PTX_COMPILER_H
#define DRIVER_PTX_COMPILER_H

#include "base/file.h"
#include "driver/ptx_compiler_api.h"

struct ptx_compiler {
	void *library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define PTX_COMPILER_POINTER(ours, theirs, parameters) unsigned int(*ours) parameters;
	PTX_COMPILER_FUNCTIONS(PTX_COMPILER_POINTER)
#undef PTX_COMPILER_POINTER
};

/* False, with nothing left open, if the library or one of the functions is missing. */
bool ptx_compiler_open(struct ptx_compiler *compiler);
void ptx_compiler_close(struct ptx_compiler *compiler);

/* The architecture is 90 for sm_90. The cubin has no bytes if the PTX was refused. */
struct contents ptx_compile(const struct ptx_compiler *compiler, const char *ptx,
			    uint64_t architecture, uint64_t level);

#endif
