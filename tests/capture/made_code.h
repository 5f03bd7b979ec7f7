/* Cubins and fat binaries that are put together here, so that the tests need no toolkit. */
#ifndef TESTS_CAPTURE_MADE_CODE_H
#define TESTS_CAPTURE_MADE_CODE_H

#include "capture/code/fatbin.h"

extern const char made_ptx[];

/* For sm_90. `plain` has three parameters; `caller` reaches malloc and a texture through a
 * function. */
struct contents made_cubin(void);

struct made_entry {
	enum fatbin_kind kind;
	uint32_t architecture;
	uint64_t flags;
	struct contents code;
};

enum { MADE_LZ4 = 0x2000, MADE_ZSTD = 0x8000, MADE_SPECIFIC = 0x100000, MADE_FAMILY = 0x200000 };

struct contents made_fatbin(const struct made_entry *entries, size_t count);

/* Puts any bytes through all the readers of code. Tells whether they found a kernel. */
bool read_as_code(const void *bytes, size_t size);

#endif
