/* A table with a row and a column for each GPU of a run. */
#ifndef REPORT_SECTIONS_MATRIX_H
#define REPORT_SECTIONS_MATRIX_H

#include "report/sections/sections.h"

struct matrix_cell {
	struct label label;
	enum tone tone;
	unsigned int shade; /* see struct cell */
};

/* Called for every cell off the diagonal, with GPU indexes. */
typedef struct matrix_cell matrix_filler(const struct record *record, uint64_t from, uint64_t to,
					 const void *context);

void show_matrix(struct document *document, const struct record *record, matrix_filler *filler,
		 const void *context);

#endif
