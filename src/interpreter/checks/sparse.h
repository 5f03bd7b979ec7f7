/* An array with 64-bit indexes, of which only the pages that are used take memory. */
#ifndef INTERPRETER_CHECKS_SPARSE_H
#define INTERPRETER_CHECKS_SPARSE_H

#include <stdint.h>

enum { PAGE_ITEMS = 64 };

struct sparse_page {
	uint64_t number;
	uint8_t *items;
};

/* It is empty when all but the first two members are zero. */
struct sparse_array {
	uint64_t item_bytes;
	uint64_t *bytes_in_use; /* a count to which it adds its own */
	struct sparse_page *pages, latest;
	uint64_t capacity, count;
};

/* A new item is zeroed. Items never move. */
void *sparse_item(struct sparse_array *array, uint64_t index);
/* NULL if no item of its page was ever asked for. */
const void *sparse_find(const struct sparse_array *array, uint64_t index);
void sparse_free(struct sparse_array *array);

#endif
