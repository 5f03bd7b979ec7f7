#include "workload/probe/digest.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "pattern/pattern.h"

uint64_t digest_add(uint64_t digest, const void *bytes, uint64_t size)
{
	for (uint64_t offset = 0; offset < size; offset += WORD_BYTES) {
		uint64_t word = 0;

		memcpy(&word, (const char *)bytes + offset, smaller(WORD_BYTES, size - offset));
		digest = scramble(digest + offset) ^ word;
	}
	return scramble(digest + size);
}

char *digest_text(uint64_t digest)
{
	return text_format("%016" PRIx64, digest);
}

bool is_cubin(const struct contents *file)
{
	return file->size >= sizeof(Elf64_Ehdr) && memcmp(file->bytes, ELFMAG, SELFMAG) == 0 &&
	       file->bytes[EI_CLASS] == ELFCLASS64;
}

static bool holds(const struct contents *file, uint64_t offset, uint64_t bytes)
{
	return offset <= file->size && bytes <= file->size - offset;
}

char *digest_of_code(const struct contents *cubin)
{
	Elf64_Ehdr header;
	Elf64_Shdr section;
	uint64_t digest = 0;
	bool found = false;

	if (!is_cubin(cubin))
		return NULL;
	memcpy(&header, cubin->bytes, sizeof(header));
	if (!holds(cubin, header.e_shoff, header.e_shnum * sizeof(section)))
		return NULL;
	for (uint64_t i = 0; i < header.e_shnum; i++) {
		memcpy(&section, cubin->bytes + header.e_shoff + i * sizeof(section),
		       sizeof(section));
		if (!(section.sh_flags & SHF_EXECINSTR))
			continue;
		if (!holds(cubin, section.sh_offset, section.sh_size))
			return NULL;
		/* A sum, since the order of the sections is no part of the code. */
		digest += digest_add(0, cubin->bytes + section.sh_offset, section.sh_size);
		found = true;
	}
	return found ? digest_text(digest) : NULL;
}
