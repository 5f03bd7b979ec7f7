/* Whole files. Errors have the code bad-file and name the path. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* The bytes are followed by a NUL, and are the caller's to free. */
struct contents {
	char *bytes;
	uint64_t size;
};

bool file_read(const char *path, uint64_t limit, struct contents *contents, struct error *error);

/*
 * Makes the bytes one string. A byte-order mark names their encoding, which becomes UTF-8; without
 * one they stay as they are. Fails, giving only the cause, if they are not text.
 */
bool contents_decode(struct contents *contents, struct error *error);

/* The first line of a small file such as those in /sys, or NULL if there is none. */
char *file_first_line(const char *path);

/* Readers, and the disk after a power cut, see the whole old file or the whole new one. */
bool file_replace(const char *path, const struct contents *contents, struct error *error);

/* Whether file_replace() could write there now. Changes nothing. */
bool file_can_replace(const char *path, struct error *error);

/* Whether so many bytes would fit beside a plain file that is there. Changes nothing. */
bool file_has_room(const char *path, uint64_t bytes);

/* The absolute path without links, also of a file that is not there yet. The caller frees it. */
char *file_resolve(const char *path);

/* Appends .2, .3 or the like if anything has that name. */
void file_make_name_unused(char **path);

/* Whether both paths lead to one file by whatever links, or will once it is made. */
bool file_is_same(const char *path, const char *other);

/* Whether the path is a device or a pipe, which is written to and cannot be replaced. */
bool file_is_stream(const char *path);

/* Makes the folder unless it exists, and checks that it can be written to. */
bool folder_make(const char *path, struct error *error);

/* Adds the names in the folder, sorted, apart from those that begin with a dot. */
bool folder_list(const char *path, text_list *names, struct error *error);

bool is_socket(int descriptor);

/* Sets errno on failure. */
bool write_all(int descriptor, const char *bytes, uint64_t size);

#endif
