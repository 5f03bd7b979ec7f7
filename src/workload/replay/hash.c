#include "workload/replay/hash.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "capture/code/elf.h"
#include "reference/pattern.h"

uint64_t hash_add(uint64_t hash, const void *bytes, uint64_t size)
{
	for (uint64_t offset = 0; offset < size; offset += WORD_BYTES) {
		uint64_t word = 0;

		memcpy(&word, (const char *)bytes + offset, smaller(WORD_BYTES, size - offset));
		hash = scramble(hash + offset) ^ word;
	}
	return scramble(hash + size);
}

char *hash_text(uint64_t hash)
{
	return text_format("%016" PRIx64, hash);
}

bool is_cubin(const struct contents *file)
{
	return file->size >= sizeof(Elf64_Ehdr) && memcmp(file->bytes, ELFMAG, SELFMAG) == 0 &&
	       file->bytes[EI_CLASS] == ELFCLASS64;
}

char *hash_of_code(const struct contents *cubin)
{
	struct elf_file elf;
	uint64_t hash = 0;
	bool found = false;

	if (!elf_open((struct byte_view){cubin->bytes, cubin->size}, &elf))
		return NULL;
	for (uint64_t i = 0; i < elf.section_count; i++) {
		const struct byte_view code = elf.sections[i].contents;

		if (!(elf.sections[i].header.sh_flags & SHF_EXECINSTR))
			continue;
		/* A sum, since the order of the sections is no part of the code. */
		hash += hash_add(0, code.bytes, code.size);
		found |= code.size > 0;
	}
	elf_close(&elf);
	return found ? hash_text(hash) : NULL;
}
