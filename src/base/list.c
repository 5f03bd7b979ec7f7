#include "base/list.h"

#include <string.h>

#include "base/alloc.h"

void *list_grow(void *items, uint64_t count, size_t size)
{
	/* The capacity is never stored: it is the count rounded up to a power of two. */
	if ((count & (count - 1)) == 0)
		items = reallocate(items, count * 2, size);
	memset((char *)items + count * size, 0, size);
	return items;
}
