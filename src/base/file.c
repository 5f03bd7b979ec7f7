#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/units.h"

static bool cannot(const char *verb, const char *path, struct error *error)
{
	return fail(error, CODE_BAD_FILE, "cannot %s %s: %s", verb, path, strerror(errno));
}

/* Reads up to one byte past the limit, so that the caller can tell. */
static bool read_up_to(int descriptor, uint64_t limit, struct contents *contents)
{
	uint64_t capacity = 0;
	ssize_t length = 1;

	while (length > 0 && contents->size <= limit) {
		if (contents->size == capacity) {
			capacity = smaller(larger(2 * capacity, 64 * KIB), limit + 1);
			contents->bytes = reallocate(contents->bytes, capacity + 1, 1);
		}
		length = read(descriptor, contents->bytes + contents->size,
			      capacity - contents->size);
		contents->size += length > 0 ? (uint64_t)length : 0;
		contents->bytes[contents->size] = '\0';
	}
	return length >= 0;
}

bool file_read(const char *path, uint64_t limit, struct contents *contents, struct error *error)
{
	const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	*contents = (struct contents){0};
	if (descriptor < 0)
		return cannot("read", path, error);

	const bool plainly_too_large = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
				       (uint64_t)status.st_size > limit;
	bool ok = plainly_too_large || read_up_to(descriptor, limit, contents) ||
		  cannot("read", path, error);

	(void)close(descriptor);
	if (ok && (plainly_too_large || contents->size > limit))
		ok = fail(error, CODE_BAD_FILE, "%s is larger than the limit of %s", path,
			  size_label(limit).text);
	if (!ok) {
		free(contents->bytes);
		*contents = (struct contents){0};
	}
	return ok;
}

static bool convert(struct contents *contents, const char *encoding)
{
	size_t left = contents->size;
	size_t space_left = 2 * left;
	char *text = allocate(space_left + 1, 1);
	char *from = contents->bytes;
	char *to = text;
	iconv_t converter = iconv_open("UTF-8", encoding);
	const bool opened = (intptr_t)converter != -1;
	const bool ok = opened && iconv(converter, &from, &left, &to, &space_left) != (size_t)-1;

	if (opened)
		(void)iconv_close(converter);
	free(contents->bytes);
	*contents = (struct contents){text, (uint64_t)(to - text)};
	return ok;
}

bool contents_decode(struct contents *contents, struct error *error)
{
	if ((text_starts(contents->bytes, "\xff\xfe") ||
	     text_starts(contents->bytes, "\xfe\xff")) &&
	    !convert(contents, "UTF-16"))
		return fail(error, CODE_BAD_FILE, "its UTF-16 is cut off or damaged");
	if (text_starts(contents->bytes, "\xef\xbb\xbf"))
		memmove(contents->bytes, contents->bytes + 3, (contents->size -= 3) + 1);
	/* Programs often save a string's final NUL too. */
	while (contents->size > 0 && !contents->bytes[contents->size - 1])
		contents->size--;
	return strlen(contents->bytes) == contents->size ||
	       fail(error, CODE_BAD_FILE,
		    "it is not text, or is UTF-16 without a byte-order mark; save it as UTF-8");
}

char *file_first_line(const char *path)
{
	struct contents contents;
	char *line = NULL;

	if (file_read(path, 64 * KIB, &contents, &(struct error){0}) && contents.bytes &&
	    strcspn(contents.bytes, "\n") > 0)
		line = text_head(contents.bytes, strcspn(contents.bytes, "\n"));
	free(contents.bytes);
	return line;
}

bool write_all(int descriptor, const char *bytes, uint64_t size)
{
	while (size > 0) {
		const ssize_t written = write(descriptor, bytes, size);

		if (written < 0 && errno != EINTR)
			return false;
		bytes += written > 0 ? written : 0;
		size -= written > 0 ? (uint64_t)written : 0;
	}
	return true;
}

bool file_is_stream(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool is_socket(int descriptor)
{
	struct stat status;

	return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

/* Links may form a circle, so only so many are followed. */
static char *resolve(const char *path, unsigned int *links_left)
{
	char *real = realpath(path, NULL);

	if (real)
		return real;

	char *copies[] = {text_copy(path), text_copy(path)};
	const char *name = basename(copies[0]);
	const char *above = dirname(copies[1]);
	char *folder = text_equal(above, path) ? text_copy("/") : resolve(above, links_left);
	char target[PATH_MAX] = "";

	if (text_equal(name, ".") || text_equal(name, ".."))
		real = text_copy(name[1] ? dirname(folder) : folder);
	else
		real = text_format("%s/%s", folder[1] ? folder : "", name);
	if (*links_left > 0 && readlink(real, target, sizeof(target) - 1) > 0) {
		char *next =
			target[0] == '/' ? text_copy(target) : text_format("%s/%s", folder, target);

		--*links_left;
		free(real);
		real = resolve(next, links_left);
		free(next);
	}
	free(folder);
	free(copies[0]);
	free(copies[1]);
	return real;
}

char *file_resolve(const char *path)
{
	unsigned int links_left = 40;

	return resolve(path, &links_left);
}

void file_make_name_unused(char **path)
{
	const size_t length = strlen(*path);
	struct stat status;

	for (unsigned int number = 2; lstat(*path, &status) == 0; number++) {
		(*path)[length] = '\0';
		text_append(path, ".%u", number);
	}
}

bool file_is_same(const char *path, const char *other)
{
	struct stat a;
	struct stat b;

	if (stat(path, &a) == 0 && stat(other, &b) == 0)
		return a.st_dev == b.st_dev && a.st_ino == b.st_ino;

	char *real = file_resolve(path);
	char *other_real = file_resolve(other);
	const bool is_same = text_equal(real, other_real);

	free(other_real);
	free(real);
	return is_same;
}

bool folder_make(const char *path, struct error *error)
{
	char *inside = text_format("%s/.", path);
	const bool ok =
		((mkdir(path, 0777) == 0 || errno == EEXIST) && access(inside, W_OK | X_OK) == 0) ||
		cannot("write to the folder", path, error);

	free(inside);
	return ok;
}

bool folder_list(const char *path, text_list *names, struct error *error)
{
	struct dirent **entries = NULL;
	const int count = scandir(path, &entries, NULL, alphasort);

	if (count < 0)
		return cannot("read the folder", path, error);
	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			texts_add(names, "%s", entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return true;
}

/* A new file beside the one that it will replace. */
struct temp_file {
	char *target;
	char *path;
	int descriptor;
};

static mode_t default_mode(void)
{
	const mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static bool temp_open(struct temp_file *temp, const char *path)
{
	struct stat old;
	const bool exists = stat(path, &old) == 0;

	/* Through a symbolic link, replace the file and keep the link. */
	temp->target = exists ? realpath(path, NULL) : NULL;
	if (!temp->target)
		temp->target = text_copy(path);
	temp->path = text_format("%s.XXXXXX", temp->target);
	temp->descriptor = -1;
	if (exists && S_ISDIR(old.st_mode)) {
		errno = EISDIR;
		return false;
	}
	if (exists && access(path, W_OK) != 0)
		return false;
	temp->descriptor = mkostemp(temp->path, O_CLOEXEC);
	if (temp->descriptor < 0)
		return false;
	/* A memory stick's file system has no modes, and is still a good place for a report. */
	(void)fchmod(temp->descriptor, exists ? old.st_mode & 0777 : default_mode());
	return true;
}

static void temp_close(struct temp_file *temp, bool renamed)
{
	if (temp->descriptor >= 0) {
		(void)close(temp->descriptor);
		if (!renamed)
			(void)unlink(temp->path);
	}
	free(temp->path);
	free(temp->target);
}

/* Makes a rename durable. Not every file system can, and the file is whole either way. */
static void sync_folder_of(char *path)
{
	const int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (folder >= 0) {
		(void)fsync(folder);
		(void)close(folder);
	}
}

static bool write_stream(const char *path, const struct contents *contents, struct error *error)
{
	const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
	const bool ok =
		(descriptor >= 0 && write_all(descriptor, contents->bytes, contents->size)) ||
		cannot("write", path, error);

	if (descriptor >= 0)
		(void)close(descriptor);
	return ok;
}

bool file_replace(const char *path, const struct contents *contents, struct error *error)
{
	struct temp_file temp;

	if (file_is_stream(path))
		return write_stream(path, contents, error);

	const bool ok = temp_open(&temp, path) &&
			write_all(temp.descriptor, contents->bytes, contents->size) &&
			fsync(temp.descriptor) == 0 && rename(temp.path, temp.target) == 0;

	if (ok)
		sync_folder_of(temp.path);
	else
		cannot("write", path, error);
	temp_close(&temp, ok);
	return ok;
}

bool file_can_replace(const char *path, struct error *error)
{
	struct temp_file temp;

	if (file_is_stream(path))
		return access(path, W_OK) == 0 || cannot("write", path, error);

	const bool ok = (temp_open(&temp, path) && write_all(temp.descriptor, "\n", 1)) ||
			cannot("write", path, error);

	temp_close(&temp, false);
	return ok;
}

bool file_has_room(const char *path, uint64_t bytes)
{
	struct temp_file temp;

	if (access(path, F_OK) != 0 || file_is_stream(path))
		return false;

	const bool ok =
		temp_open(&temp, path) && posix_fallocate(temp.descriptor, 0, (off_t)bytes) == 0;

	temp_close(&temp, false);
	return ok;
}
