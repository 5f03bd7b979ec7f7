/* What the writer and the reader of a capture agree on. doc/capture.md describes it. */
#ifndef CAPTURE_FORMAT_H
#define CAPTURE_FORMAT_H

#include "capture/capture.h"

#define CAPTURE_INDEX "index"
#define CAPTURE_DATA "data"
#define CAPTURE_MAGIC "gpumemstress-capture "

enum { CAPTURE_VERSION = 1, INDEX_HEADER_BYTES = 91 };

/* The reader refuses more, so the writer saves no more. */
#define LARGEST_INDEX GIB
#define LARGEST_CODE GIB
#define LARGEST_LAUNCH (1024 * GIB)
#define LARGEST_PARAMETERS (32 * KIB)

/* The first line of the index. It is rewritten after each entry, and so tells a cut from a kill. */
struct index_header {
	uint64_t index_size, data_size;
	struct digest digest; /* of the lines that follow, each after the one before */
};

void index_header_print(const struct index_header *header, char text[INDEX_HEADER_BYTES + 1]);
bool index_header_parse(const char text[INDEX_HEADER_BYTES], struct index_header *header);

#endif
