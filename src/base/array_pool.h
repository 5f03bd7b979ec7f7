/* Keeps one copy of each array, for lists that many objects have in common. */
#ifndef BASE_ARRAY_POOL_H
#define BASE_ARRAY_POOL_H

#include <stddef.h>

/* A zeroed pool is empty. */
struct array_pool {
	void *tree;
};

/* Takes over the items, and returns equal ones that the pool owns. They must not be changed. */
void *array_pool_keep(struct array_pool *pool, void *items, size_t bytes);

#define POOL_LIST(pool, list) \
	((list).items = array_pool_keep(pool, (list).items, (list).count * sizeof(*(list).items)))

void array_pool_free(struct array_pool *pool);

#endif
