#include "capture/code/fatbin.h"

#include <lz4.h>
#include <string.h>
#include <zstd.h>

#include "base/alloc.h"
#include "base/number.h"

#define FATBIN_MAGIC UINT32_C(0xba55ed50)
#define LARGEST_UNPACKED GIB

/* Where the fields of the file's header lie, and those of an entry's. */
enum { AT_HEADER_SIZE = 6, AT_BODY_SIZE = 8, SMALLEST_HEADER = 16 };
enum {
	AT_KIND = 0,
	AT_ENTRY_HEADER_SIZE = 4,
	AT_PAYLOAD_SIZE = 8,
	AT_PACKED_SIZE = 16,
	AT_ARCHITECTURE = 28,
	AT_ENTRY_FLAGS = 40,
	AT_UNPACKED_SIZE = 56,
	SMALLEST_ENTRY_HEADER = 48,
};
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SPECIFIC = 0x100000, FLAG_FAMILY = 0x200000 };

uint64_t fatbin_size(struct byte_view image)
{
	const uint64_t header = view_number(image, AT_HEADER_SIZE, 2);
	const uint64_t body = view_number(image, AT_BODY_SIZE, 8);

	return view_number(image, 0, 4) == FATBIN_MAGIC ? header + smaller(body, INT64_MAX) : 0;
}

static struct fatbin_entry read_entry(struct byte_view header, struct byte_view payload)
{
	const uint64_t flags = view_number(header, AT_ENTRY_FLAGS, 8);
	struct fatbin_entry entry = {
		.kind = view_number(header, AT_KIND, 2),
		.architecture = view_number(header, AT_ARCHITECTURE, 4),
		.scope = flags & FLAG_SPECIFIC ? FATBIN_SPECIFIC
			 : flags & FLAG_FAMILY ? FATBIN_FAMILY
					       : FATBIN_GENERAL,
		.payload = payload,
		.unpacked_size = payload.size,
	};

	if (flags & (FLAG_LZ4 | FLAG_ZSTD)) {
		entry.packing = flags & FLAG_ZSTD ? FATBIN_ZSTD : FATBIN_LZ4;
		entry.payload = view_part(payload, 0, view_number(header, AT_PACKED_SIZE, 4));
		entry.unpacked_size = view_number(header, AT_UNPACKED_SIZE, 8);
	}
	return entry;
}

bool fatbin_list(struct byte_view image, fatbin_entries *entries, struct error *error)
{
	const struct byte_view whole = view_part(image, 0, fatbin_size(image));
	uint64_t at = view_number(whole, AT_HEADER_SIZE, 2);

	if (at < SMALLEST_HEADER)
		return fail(error, CODE_BAD_FILE, "the fat binary is cut short");
	while (at < whole.size) {
		const struct byte_view header =
			view_part(whole, at, view_number(whole, at + AT_ENTRY_HEADER_SIZE, 4));
		const uint64_t size = view_number(header, AT_PAYLOAD_SIZE, 8);
		const struct byte_view payload = view_part(whole, at + header.size, size);

		if (header.size < SMALLEST_ENTRY_HEADER || payload.size != size)
			return fail(error, CODE_BAD_FILE, "an entry of the fat binary is damaged");
		*LIST_ADD(*entries) = read_entry(header, payload);
		at += header.size + size;
	}
	return true;
}

/* Machine code runs on later GPUs of its major version, and PTX on all later ones. */
static bool runs_on(const struct fatbin_entry *entry, uint64_t architecture)
{
	if (entry->scope == FATBIN_SPECIFIC)
		return entry->architecture == architecture;
	return entry->architecture <= architecture &&
	       (entry->architecture / 10 == architecture / 10 ||
		(entry->kind == FATBIN_PTX && entry->scope == FATBIN_GENERAL));
}

const struct fatbin_entry *fatbin_choose(const fatbin_entries *entries, enum fatbin_kind kind,
					 uint64_t architecture)
{
	const struct fatbin_entry *best = NULL;

	LIST_EACH(const struct fatbin_entry, entry, *entries)
		if (entry->kind == kind && runs_on(entry, architecture) &&
		    (!best || entry->architecture > best->architecture ||
		     (entry->architecture == best->architecture && entry->scope > best->scope)))
			best = entry;
	return best;
}

static bool unpack_into(const struct fatbin_entry *entry, char *bytes)
{
	const struct byte_view from = entry->payload;
	const uint64_t size = entry->unpacked_size;

	switch (entry->packing) {
	case FATBIN_ZSTD:
		return ZSTD_decompress(bytes, size, from.bytes, from.size) == size;
	case FATBIN_LZ4:
		return LZ4_decompress_safe(from.bytes, bytes, (int)from.size, (int)size) ==
		       (int)size;
	case FATBIN_PLAIN:
		break;
	}
	memcpy(bytes, from.bytes, size);
	return true;
}

bool fatbin_unpack(const struct fatbin_entry *entry, struct contents *contents, struct error *error)
{
	if (larger(entry->unpacked_size, entry->payload.size) > LARGEST_UNPACKED)
		return fail(error, CODE_BAD_FILE,
			    "an entry of the fat binary is larger than 1 GiB");
	*contents = (struct contents){allocate(entry->unpacked_size + 1, 1), entry->unpacked_size};
	return unpack_into(entry, contents->bytes) ||
	       fail(error, CODE_BAD_FILE, "an entry of the fat binary cannot be decompressed");
}
