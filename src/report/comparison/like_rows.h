/* Gathers a fleet's like actions or findings, so that a page says each thing once. */
#ifndef REPORT_COMPARISON_LIKE_ROWS_H
#define REPORT_COMPARISON_LIKE_ROWS_H

#include "base/name_index.h"
#include "base/text.h"

struct like_row {
	const char *host; /* may be NULL */
	uint64_t index;	  /* UNKNOWN for a whole host */
	const void *item; /* the caller's */
};
typedef LIST_OF(struct like_row) like_group;

/* Zeroed, it is empty. */
struct like_rows {
	LIST_OF(like_group) groups; /* in the order of their first rows */
	struct name_index keys;
};

/* Rows with one key form a group. */
void like_rows_add(struct like_rows *rows, struct like_row row, const char *key_format, ...)
	PRINTF_LIKE(3);
void like_rows_free(struct like_rows *rows);

/* Such as "node3 GPU 0-7; node7 GPU 1, 4; node9", which is empty without hosts. Free it. */
char *group_places(const like_group *group);

#endif
