/* Fat binaries: one module's cubins and PTX for several architectures. NVIDIA documents no layout.
 */
#ifndef CAPTURE_CODE_FATBIN_H
#define CAPTURE_CODE_FATBIN_H

#include "capture/code/elf.h"

enum fatbin_kind { FATBIN_PTX = 1, FATBIN_CUBIN = 2 };
enum fatbin_packing { FATBIN_PLAIN, FATBIN_LZ4, FATBIN_ZSTD };

/* The GPUs that an entry is for: as sm_90, as sm_100f or as sm_90a. */
enum fatbin_scope { FATBIN_GENERAL, FATBIN_FAMILY, FATBIN_SPECIFIC };

struct fatbin_entry {
	uint64_t kind; /* of enum fatbin_kind, or one that we do not read */
	uint64_t architecture;
	enum fatbin_scope scope;
	enum fatbin_packing packing;
	struct byte_view payload;
	uint64_t unpacked_size;
};

typedef LIST_OF(struct fatbin_entry) fatbin_entries;

/* Its size with its header, or 0 if the bytes do not begin as a fat binary does. */
uint64_t fatbin_size(struct byte_view image);

/* The entries point into the image. The caller frees the list, even after a failure. */
bool fatbin_list(struct byte_view image, fatbin_entries *entries, struct error *error);

/* The entry of that kind which the driver would take for such a GPU, or NULL. */
const struct fatbin_entry *fatbin_choose(const fatbin_entries *entries, enum fatbin_kind kind,
					 uint64_t architecture);

/* The caller frees the contents, even after a failure. */
bool fatbin_unpack(const struct fatbin_entry *entry, struct contents *contents,
		   struct error *error);

#endif
