#include "base/array_pool.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

struct array {
	void *items;
	size_t bytes;
};

static int by_contents(const void *left, const void *right)
{
	const struct array *a = left;
	const struct array *b = right;

	if (a->bytes != b->bytes)
		return a->bytes < b->bytes ? -1 : 1;
	return memcmp(a->items, b->items, a->bytes);
}

static void array_free(void *array)
{
	free(((struct array *)array)->items);
	free(array);
}

void *array_pool_keep(struct array_pool *pool, void *items, size_t bytes)
{
	if (!items)
		return NULL;

	struct array *array = allocate(1, sizeof(*array));

	*array = (struct array){items, bytes};

	struct array *const *kept = allocated(tsearch(array, &pool->tree, by_contents));

	if (*kept != array)
		array_free(array);
	return (*kept)->items;
}

void array_pool_free(struct array_pool *pool)
{
	tdestroy(pool->tree, array_free);
	pool->tree = NULL;
}
