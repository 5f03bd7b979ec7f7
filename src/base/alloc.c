#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/exit_status.h"

void *allocated(void *memory)
{
	if (!memory) {
		(void)fputs("gpumemstress: the host is out of memory\n", stderr);
		_Exit(EXIT_INCONCLUSIVE);
	}
	return memory;
}

void *allocate(size_t count, size_t size)
{
	return allocated(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t count, size_t size)
{
	return allocated(reallocarray(memory, count ? count : 1, size));
}

void *copy_of_bytes(const void *bytes, size_t size)
{
	return memcpy(allocate(size + 1, 1), bytes, size);
}
