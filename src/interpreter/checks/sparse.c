#include "interpreter/checks/sparse.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { FIRST_CAPACITY = 16 };

static struct sparse_page *slot_of(const struct sparse_array *array, uint64_t number)
{
	for (uint64_t at = number * UINT64_C(0x9e3779b97f4a7c15) >> 32;; at++) {
		struct sparse_page *page = &array->pages[at & (array->capacity - 1)];

		if (!page->items || page->number == number)
			return page;
	}
}

static void grow(struct sparse_array *array)
{
	struct sparse_page *old = array->pages;
	const uint64_t old_capacity = array->capacity;

	array->capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
	array->pages = allocate(array->capacity, sizeof(*old));
	*array->bytes_in_use += (array->capacity - old_capacity) * sizeof(*old);
	for (uint64_t i = 0; i < old_capacity; i++)
		if (old[i].items)
			*slot_of(array, old[i].number) = old[i];
	free(old);
}

void *sparse_item(struct sparse_array *array, uint64_t index)
{
	const uint64_t number = index / PAGE_ITEMS;

	if (!array->latest.items || array->latest.number != number) {
		if (2 * array->count >= array->capacity)
			grow(array);
		struct sparse_page *page = slot_of(array, number);

		if (!page->items) {
			*page = (struct sparse_page){number,
						     allocate(PAGE_ITEMS, array->item_bytes)};
			*array->bytes_in_use += PAGE_ITEMS * array->item_bytes;
			array->count++;
		}
		array->latest = *page;
	}
	return array->latest.items + index % PAGE_ITEMS * array->item_bytes;
}

const void *sparse_find(const struct sparse_array *array, uint64_t index)
{
	const uint8_t *items = array->count ? slot_of(array, index / PAGE_ITEMS)->items : NULL;

	return items ? items + index % PAGE_ITEMS * array->item_bytes : NULL;
}

void sparse_free(struct sparse_array *array)
{
	for (uint64_t i = 0; i < array->capacity; i++)
		free(array->pages[i].items);
	free(array->pages);
	*array->bytes_in_use -= array->capacity * sizeof(*array->pages) +
				array->count * PAGE_ITEMS * array->item_bytes;
}
