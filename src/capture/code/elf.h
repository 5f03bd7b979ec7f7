/* The sections of a 64-bit ELF file, read with every bound checked. */
#ifndef CAPTURE_CODE_ELF_H
#define CAPTURE_CODE_ELF_H

#include <elf.h>

#include "base/file.h"

/* Bytes that belong to another. */
struct byte_view {
	const char *bytes;
	uint64_t size;
};

/* A part of them, which is empty if it does not lie wholly inside. */
struct byte_view view_part(struct byte_view whole, uint64_t offset, uint64_t size);

/* The little-endian number there, or 0 if it does not lie wholly inside. */
uint64_t view_number(struct byte_view view, uint64_t offset, uint64_t size);

/* The string there, or "" if it does not end inside. */
const char *view_text(struct byte_view view, uint64_t offset);

struct elf_section {
	Elf64_Shdr header;
	const char *name;
	struct byte_view contents;
};

/* It points into the bytes that it was opened on. */
struct elf_file {
	Elf64_Ehdr header;
	struct elf_section *sections;
	uint64_t section_count;
};

bool is_elf(struct byte_view image);

/* False if its table of sections is not all there. */
bool elf_open(struct byte_view image, struct elf_file *elf);
void elf_close(struct elf_file *elf);

/* The first whose name is the two parts together, or an empty one with the name "". */
const struct elf_section *elf_section_named(const struct elf_file *elf, const char *start,
					    const char *rest);
const struct elf_section *elf_section_at(const struct elf_file *elf, uint64_t number);

#endif
