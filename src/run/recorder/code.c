/* Getting a kernel's code: from the program's memory, or else from the files that it has mapped. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "capture/code/fatbin.h"
#include "run/recorder/recording.h"

static void clear(struct cached_code *code)
{
	gpu_code_close(&code->opened);
	free(code->image.bytes);
	*code = (struct cached_code){0};
}

/* It takes the place of the oldest. */
static struct cached_code *cache(struct recorded_process *process, uint64_t number,
				 struct contents image)
{
	struct cached_code *code = &process->codes[process->codes_read++ % CACHED_CODES];

	clear(code);
	*code = (struct cached_code){number, image, digest_of(image.bytes, image.size)};
	return code;
}

struct cached_code *code_of_offer(struct recorded_process *process)
{
	struct shared_area *area = process->area;
	const uint64_t number = area->offer.code_number, address = area->offer.code_address;
	struct contents image = {.size = area->offer.code_size};

	if (!number || !image.size || image.size > LARGEST_CODE)
		return NULL;
	for (struct cached_code *code = process->codes; code < process->codes + CACHED_CODES;
	     code++)
		if (code->number == number)
			return code;
	image.bytes = allocate(image.size + 1, 1);
	for (uint64_t done = 0; done < image.size; done += STAGING_BYTES) {
		const uint64_t size = smaller(STAGING_BYTES, image.size - done);

		area->places[0] = (struct shared_place){address + done, size, .is_on_host = true};
		if (process_ask(process, REQUEST_READ, 1)) {
			free(image.bytes);
			return NULL;
		}
		memcpy(image.bytes + done, area->staging, size);
	}
	return cache(process, number, image);
}

static struct byte_view map_file(const char *path)
{
	struct stat status;
	const int descriptor = stat(path, &status) == 0 && S_ISREG(status.st_mode)
				       ? open(path, O_RDONLY | O_CLOEXEC)
				       : -1;
	void *bytes = descriptor >= 0 ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE,
					     descriptor, 0)
				      : MAP_FAILED;

	(void)close(descriptor);
	return bytes == MAP_FAILED ? (struct byte_view){"", 0}
				   : (struct byte_view){bytes, (uint64_t)status.st_size};
}

static void unmap_file(struct byte_view file)
{
	if (file.size)
		(void)munmap((void *)file.bytes, file.size);
}

/* A template's kernel is in every file that used it. Only where its code differs is there doubt. */
static void index_kernel(struct file_kernels *files, const char *name, struct code_in_file place)
{
	char *valid = text_valid(name);
	const uint64_t number = name_index_add(&files->names, valid);

	if (number == files->places.count)
		*LIST_ADD(files->places) = place;
	files->places.items[number].is_ambiguous |=
		!digest_equal(files->places.items[number].kernel, place.kernel);
	free(valid);
}

static void index_code(struct file_kernels *files, const struct gpu_code *code,
		       struct code_in_file place)
{
	for (uint64_t i = 0; i < code->sections.section_count; i++) {
		const struct elf_section *section = &code->sections.sections[i];

		if (!text_starts(section->name, ".text."))
			continue;
		place.kernel = digest_of(section->contents.bytes, section->contents.size);
		index_kernel(files, section->name + strlen(".text."), place);
	}
	if (code->cubin.bytes)
		return;
	place.kernel = digest_of(code->ptx, strlen(code->ptx));
	for (const char *at = code->ptx; (at = strstr(at, ".entry "));) {
		at += strlen(".entry ");

		char *name = text_head(at, strcspn(at, "( \t\r\n"));

		index_kernel(files, name, place);
		free(name);
	}
}

static void index_file(struct file_kernels *files, const char *path, uint64_t architecture)
{
	const struct byte_view file = map_file(path);
	struct elf_file elf;

	(void)elf_open(file, &elf);

	const struct elf_section *section = elf_section_named(&elf, ".nv_fatbin", "");
	const struct byte_view all = section->contents;

	for (uint64_t at = 0; at < all.size;) {
		const struct byte_view image =
			view_part(all, at, fatbin_size(view_part(all, at, all.size - at)));
		struct gpu_code code = {0};

		if (image.size && gpu_code_open(image, architecture, &code, &(struct error){0}))
			index_code(files, &code,
				   (struct code_in_file){path, section->header.sh_offset + at,
							 image.size});
		gpu_code_close(&code);
		at += larger(divide_up(image.size, WORD_BYTES), 1) * WORD_BYTES;
	}
	elf_close(&elf);
	unmap_file(file);
}

/* The program may have loaded more libraries since the last look. */
static void index_new_files(struct recorded_process *process, uint64_t architecture)
{
	struct file_kernels *files = &process->files;
	char *path = text_format("/proc/%d/maps", (int)process->pid);
	struct contents maps;
	char *rest = NULL;

	if (file_read(path, GIB, &maps, &(struct error){0})) {
		for (char *line = strtok_r(maps.bytes, "\n", &rest); line;
		     line = strtok_r(NULL, "\n", &rest)) {
			const char *mapped = strchr(line, '/');

			if (!mapped || !strstr(line, " r-xp ") ||
			    texts_contain(&files->paths, mapped))
				continue;
			texts_add(&files->paths, "%s", mapped);
			index_file(files, files->paths.items[files->paths.count - 1], architecture);
		}
		free(maps.bytes);
	}
	free(path);
}

/* Before CUDA 12, the runtime loads its modules by a private call, which the library cannot see. */
struct cached_code *code_from_files(struct recorded_process *process, const char *name,
				    uint64_t architecture)
{
	index_new_files(process, architecture);

	const uint64_t number = name_index_find(&process->files.names, name);
	const struct code_in_file *place =
		number == UNKNOWN ? NULL : &process->files.places.items[number];

	if (!place || place->is_ambiguous || place->size > LARGEST_CODE)
		return NULL;

	const struct byte_view file = map_file(place->path);
	const struct byte_view image = view_part(file, place->offset, place->size);
	const struct contents copy = {copy_of_bytes(image.bytes, image.size), image.size};

	unmap_file(file);
	return cache(process, 0, copy);
}

void code_caches_free(struct recorded_process *process)
{
	for (size_t i = 0; i < CACHED_CODES; i++)
		clear(&process->codes[i]);
	texts_free(&process->files.paths);
	name_index_free(&process->files.names);
	free(process->files.places.items);
}
