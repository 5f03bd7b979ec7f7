/* The driver is given an image with no size. These run once it has taken the image as sound. */
#include <elf.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "capture/preload/preload.h"

struct fatbin_header {
	char magic[4];
	uint16_t version, size;
	uint64_t body_size;
};

/* What nvcc puts round a fat binary in a program. */
struct fatbin_wrapper {
	char magic[4];
	uint32_t version;
	const void *image;
};

static bool begins_with(const void *image, const char *magic)
{
	return strncmp(image, magic, strlen(magic)) == 0;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static uint64_t cubin_size(const char *image)
{
	Elf64_Ehdr header;
	Elf64_Shdr section;

	memcpy(&header, image, sizeof(header));
	memcpy(&section, image + header.e_shoff, sizeof(section));

	const uint64_t count = header.e_shnum ? header.e_shnum : section.sh_size;
	uint64_t size = greater(header.e_shoff + count * sizeof(section),
				header.e_phoff + (uint64_t)header.e_phnum * header.e_phentsize);

	/* NVIDIA's own kinds of section may have a size and no bytes, so only plain ones count. */
	for (uint64_t i = 0; i < count; i++) {
		memcpy(&section, image + header.e_shoff + i * sizeof(section), sizeof(section));
		if (section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOPROC)
			size = greater(size, section.sh_offset + section.sh_size);
	}
	return size;
}

static uint64_t image_size(const void *image)
{
	struct fatbin_header header;

	if (begins_with(image, ELFMAG))
		return cubin_size(image);
	if (!begins_with(image, "\x50\xed\x55\xba"))
		return strlen(image);
	memcpy(&header, image, sizeof(header));
	return header.size + header.body_size;
}

static int holds_as_constant(struct dl_phdr_info *object, size_t size, void *image)
{
	(void)size;
	for (const ElfW(Phdr) *part = object->dlpi_phdr;
	     part < object->dlpi_phdr + object->dlpi_phnum; part++)
		if (part->p_type == PT_LOAD && !(part->p_flags & PF_W) &&
		    (uintptr_t)image - object->dlpi_addr - part->p_vaddr < part->p_memsz)
			return 1;
	return 0;
}

/* A framework loads a gigabyte of code and runs little of it, so what cannot change is not copied.
 */
struct loaded_code code_from_memory(const void *image, bool is_kept)
{
	if (begins_with(image, "\xb1\x43\x62\x46"))
		memcpy(&image, (const char *)image + offsetof(struct fatbin_wrapper, image),
		       sizeof(image));

	const uint64_t size = image_size(image);

	if (is_kept || dl_iterate_phdr(holds_as_constant, (void *)image))
		return (struct loaded_code){.image = image, .size = size};

	void *copy = malloc(size);

	return copy ? (struct loaded_code){.image = memcpy(copy, image, size),
					   .size = size,
					   .is_copy = true}
		    : (struct loaded_code){0};
}

struct loaded_code code_from_file(const char *path)
{
	struct stat status;
	FILE *file =
		stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;

	if (!file)
		return (struct loaded_code){0};

	void *copy = malloc((size_t)status.st_size);
	const uint64_t size = copy ? fread(copy, 1, (size_t)status.st_size, file) : 0;

	(void)fclose(file);
	return (struct loaded_code){.image = copy, .size = size, .is_copy = true};
}

/* Only those that change the machine code. */
void code_add_options(struct loaded_code *code, unsigned int count, const unsigned int *options,
		      void *const *values)
{
	struct shared_settings *kept = &code->jit_options;

	for (unsigned int i = 0; options && values && i < count && kept->count < MOST_SETTINGS; i++)
		if (options[i] == JIT_MAX_REGISTERS || options[i] == JIT_LEVEL ||
		    options[i] == JIT_TARGET || options[i] == JIT_DEBUG ||
		    options[i] == JIT_CACHE_MODE)
			kept->items[kept->count++] =
				(struct shared_setting){options[i], (uint32_t)(uintptr_t)values[i]};
}
