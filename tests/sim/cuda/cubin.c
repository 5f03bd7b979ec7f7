/*
 * A stand-in for a cubin: an ELF header with the JIT level as its flags, the PTX, and for each
 * kernel a .text section that changes whenever real machine code could.
 */
#include <stdlib.h>
#include <string.h>

#include "cubin_header.h"
#include "jit.h"

enum { CODE_WORDS = 8, NAMES_SECTION = 1, PTX_SECTION = 2, FIRST_CODE_SECTION = 3 };

struct image {
	uint8_t *bytes;
	size_t size;
};

/* Returns where the bytes went. */
static size_t put(struct image *image, const void *bytes, size_t count)
{
	const size_t start = image->size;

	for (size_t i = 0; i < count; i++)
		*APPEND(image->bytes, image->size) = ((const uint8_t *)bytes)[i];
	return start;
}

static size_t put_string(struct image *image, const char *text)
{
	return put(image, text, strlen(text) + 1);
}

static void pad(struct image *image)
{
	while (image->size % sizeof(uint64_t))
		put_string(image, "");
}

static void put_names(struct image *image, const struct program *program, Elf64_Shdr *sections)
{
	const size_t start = put_string(image, "");

	sections[NAMES_SECTION].sh_name = (uint32_t)(put_string(image, ".shstrtab") - start);
	sections[PTX_SECTION] = (Elf64_Shdr){
		(uint32_t)(put_string(image, ".nv_debug_ptx_txt") - start), SHT_PROGBITS,
		.sh_offset = sizeof(Elf64_Ehdr), .sh_size = strlen(program->module->text)};
	for (uint32_t i = 0; i < program->kernel_count; i++) {
		sections[FIRST_CODE_SECTION + i].sh_name =
			(uint32_t)(put(image, ".text.", strlen(".text.")) - start);
		put_string(image, program->kernels[i].name);
	}
	sections[NAMES_SECTION].sh_type = SHT_STRTAB;
	sections[NAMES_SECTION].sh_offset = start;
	sections[NAMES_SECTION].sh_size = image->size - start;
	pad(image);
}

static void put_code(struct image *image, uint64_t digest, Elf64_Shdr *section)
{
	uint64_t code[CODE_WORDS];

	for (size_t i = 0; i < CODE_WORDS; i++)
		code[i] = random_next(&digest);
	section->sh_type = SHT_PROGBITS;
	section->sh_flags = SHF_ALLOC | SHF_EXECINSTR;
	section->sh_offset = put(image, code, sizeof(code));
	section->sh_size = sizeof(code);
}

void *cubin_build(const struct program *program, uint32_t level, size_t *bytes)
{
	const char *version = driver.settings.driver;
	const uint64_t compiler = hash_bytes(level, version, strlen(version));
	Elf64_Ehdr header = cubin_header(level);

	header.e_shnum = (uint16_t)(FIRST_CODE_SECTION + program->kernel_count);
	header.e_shstrndx = NAMES_SECTION;
	Elf64_Shdr *sections = allocate(header.e_shnum, sizeof(*sections));
	struct image image = {0};

	put(&image, &header, sizeof(header));
	put_string(&image, program->module->text);
	put_names(&image, program, sections);
	for (uint32_t i = 0; i < program->kernel_count; i++)
		put_code(&image, program->kernels[i].ptx->digest ^ compiler,
			 &sections[FIRST_CODE_SECTION + i]);
	header.e_shoff = put(&image, sections, header.e_shnum * sizeof(*sections));
	free(sections);
	*bytes = image.size;
	return memcpy(image.bytes, &header, sizeof(header));
}

bool cubin_is_elf(const void *image)
{
	return strncmp(image, ELFMAG, SELFMAG) == 0;
}

const char *cubin_source(const void *image, uint32_t *level)
{
	Elf64_Ehdr header;

	memcpy(&header, image, sizeof(header));
	*level = header.e_flags;
	return header.e_ident[EI_OSABI] == ELFOSABI_STANDALONE
		       ? (const char *)image + sizeof(header)
		       : NULL;
}
