/* Images in a file or in a fat binary, of which the simulated GPU can run the PTX and its own
 * cubins. */
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zstd.h>

#include "jit.h"

struct fat_header {
	uint32_t magic;
	uint16_t version, bytes;
	uint64_t body_bytes;
};

struct fat_entry {
	uint16_t kind, version;
	uint32_t header_bytes;
	uint64_t bytes;
	uint32_t packed_bytes, unused[2], architecture, name[2];
	uint64_t flags, reserved, unpacked_bytes;
};

enum { KIND_PTX = 1, KIND_CUBIN = 2, PACKED_BY_LZ4 = 0x2000, PACKED_BY_ZSTD = 0x8000 };

static const char *unwrapped(const char *image)
{
	if (strncmp(image, "\xb1\x43\x62\x46", 4) == 0)
		memcpy(&image, image + 8, sizeof(image));
	return image;
}

bool fatbin_is_one(const void *image)
{
	return strncmp(unwrapped(image), "\x50\xed\x55\xba", 4) == 0;
}

static char *unpack(const struct fat_entry *entry, const char *payload)
{
	const uint64_t size = entry->flags & (PACKED_BY_LZ4 | PACKED_BY_ZSTD)
				      ? entry->unpacked_bytes
				      : entry->bytes;
	char *bytes = allocate(size + 1, 1);

	if (entry->flags & PACKED_BY_ZSTD)
		(void)ZSTD_decompress(bytes, size, payload, entry->packed_bytes);
	else if (entry->flags & PACKED_BY_LZ4)
		(void)LZ4_decompress_safe(payload, bytes, (int)entry->packed_bytes, (int)size);
	else
		memcpy(bytes, payload, size);
	return bytes;
}

char *fatbin_take(const void *image, uint64_t architecture)
{
	const char *start = unwrapped(image);
	struct fat_header header;
	struct fat_entry entry;
	uint64_t best_rank = 0;
	char *best = NULL;

	memcpy(&header, start, sizeof(header));
	for (const char *at = start + header.bytes; at < start + header.bytes + header.body_bytes;
	     at += entry.header_bytes + entry.bytes) {
		memcpy(&entry, at, sizeof(entry));
		char *code = unpack(&entry, at + entry.header_bytes);
		const bool is_ours = entry.kind == KIND_CUBIN &&
				     entry.architecture / 10 == architecture / 10 &&
				     cubin_is_elf(code) && cubin_source(code, &(uint32_t){0});
		/* Machine code outranks any PTX. */
		const uint64_t rank = entry.architecture + (is_ours ? architecture : 0);

		if (entry.architecture <= architecture && (is_ours || entry.kind == KIND_PTX) &&
		    rank > best_rank) {
			char *worse = best;

			best = code;
			code = worse;
			best_rank = rank;
		}
		free(code);
	}
	return best;
}

char *image_copy(const void *image)
{
	struct fat_header header;
	size_t bytes;

	image = unwrapped(image);
	if (fatbin_is_one(image)) {
		memcpy(&header, image, sizeof(header));
		bytes = header.bytes + header.body_bytes;
	} else {
		/* Of one of our cubins, only the header and the PTX after it are ever read. */
		const char *source =
			cubin_is_elf(image) ? cubin_source(image, &(uint32_t){0}) : image;

		bytes = source ? (size_t)(source - (const char *)image) + strlen(source) : 64;
	}
	return memcpy(allocate(bytes + 1, 1), image, bytes);
}

char *image_read(const char *path)
{
	struct stat status;
	FILE *file = stat(path, &status) == 0 ? fopen(path, "rbe") : NULL;

	if (!file)
		return NULL;
	char *image = allocate((size_t)status.st_size + 1, 1);
	(void)!fread(image, 1, (size_t)status.st_size, file);
	(void)fclose(file);
	return image;
}

cuda_status cuModuleLoad(cuda_module *module, const char *path)
{
	char *image = image_read(path);
	const cuda_status status = image ? enter_and_load(__func__, module, image, 0, NULL, NULL)
					 : DRIVER_FILE_NOT_FOUND;

	free(image);
	return status;
}

cuda_status cuModuleLoadFatBinary(cuda_module *module, const void *image)
{
	return enter_and_load(__func__, module, image, 0, NULL, NULL);
}
