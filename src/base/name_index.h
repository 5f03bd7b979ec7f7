/* Numbers names in the order in which they first come, in constant time for each. */
#ifndef BASE_NAME_INDEX_H
#define BASE_NAME_INDEX_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* A zeroed index is empty. */
struct name_index {
	json_t *numbers;
};

/* Returns the name's number. Numbers count from 0. */
uint64_t name_index_add(struct name_index *index, const char *name);

/* The name's number, or UNKNOWN. */
uint64_t name_index_find(const struct name_index *index, const char *name);

/* Adds the name, and returns a copy that the index owns. NULL gives NULL. */
const char *name_index_keep(struct name_index *index, const char *name);

/* Adds the name, and tells whether it is new. */
bool name_index_is_first(struct name_index *index, const char *name);

uint64_t name_index_count(const struct name_index *index);
void name_index_free(struct name_index *index);

#endif
