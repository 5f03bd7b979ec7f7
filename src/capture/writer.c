#include "capture/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/alloc.h"

/* For the entries that tell how the program ended, and that it had a fault. */
#define RESERVED_ROOM KIB
#define LARGEST_RESERVE (2 * GIB)

static bool write_at(int descriptor, uint64_t offset, const void *bytes, uint64_t size)
{
	return lseek(descriptor, (off_t)offset, SEEK_SET) >= 0 &&
	       write_all(descriptor, bytes, size);
}

static bool commit(struct capture_writer *writer, const struct index_header *header)
{
	char text[INDEX_HEADER_BYTES + 1];

	index_header_print(header, text);
	if (!write_at(writer->index, 0, text, INDEX_HEADER_BYTES))
		return false;
	writer->written = *header;
	return true;
}

/* UNKNOWN for a file system that does not count its blocks. */
static uint64_t free_on_disk(const struct capture_writer *writer)
{
	struct statvfs disk;

	return fstatvfs(writer->data, &disk) == 0 && disk.f_blocks > 0
		       ? (uint64_t)disk.f_bavail * disk.f_frsize
		       : UNKNOWN;
}

static int create_part(const char *folder, const char *name)
{
	char *path = text_format("%s/%s", folder, name);
	const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	free(path);
	return descriptor;
}

bool capture_writer_open(struct capture_writer *writer, const char *folder, uint64_t max_size,
			 struct error *error)
{
	*writer = (struct capture_writer){.index = -1, .data = -1, .max_size = max_size};
	if ((mkdir(folder, 0700) != 0 && errno != EEXIST) ||
	    (writer->index = create_part(folder, CAPTURE_INDEX)) < 0 ||
	    (writer->data = create_part(folder, CAPTURE_DATA)) < 0 ||
	    !commit(writer, &(struct index_header){.index_size = INDEX_HEADER_BYTES})) {
		fail(error, CODE_BAD_FILE, "cannot write to the folder %s: %s", folder,
		     strerror(errno));
		/* Without an index of ours, the files may be another capture's. */
		if (writer->index >= 0)
			capture_remove_files(folder);
		return false;
	}
	/* This fails in a folder that is another user's, where the files are private all the same.
	 */
	(void)chmod(folder, 0700);
	writer->disk_reserve = smaller(LARGEST_RESERVE, free_on_disk(writer) / 2);
	return true;
}

void capture_writer_close(struct capture_writer *writer)
{
	if (writer->index >= 0)
		(void)close(writer->index);
	if (writer->data >= 0)
		(void)close(writer->data);
	piece_set_free(&writer->stored);
	writer->index = writer->data = -1;
}

void capture_remove_files(const char *folder)
{
	const int descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (descriptor < 0)
		return;
	(void)unlinkat(descriptor, CAPTURE_INDEX, 0);
	(void)unlinkat(descriptor, CAPTURE_DATA, 0);
	(void)close(descriptor);
}

static uint64_t less_by(uint64_t value, uint64_t amount)
{
	return value - smaller(value, amount);
}

static uint64_t room(const struct capture_writer *writer)
{
	return less_by(writer->max_size, writer->written.index_size + writer->written.data_size);
}

void capture_begin_launch(struct capture_writer *writer, uint64_t parts)
{
	const uint64_t allowed = less_by(room(writer), RESERVED_ROOM);
	const uint64_t on_disk = less_by(free_on_disk(writer), writer->disk_reserve);

	writer->launch_start = writer->written.data_size;
	writer->launch_limit = writer->launch_start + smaller(allowed, on_disk) / parts;
	writer->at_limit = on_disk < allowed ? OMITTED_FOR_DISK : OMITTED_FOR_SIZE;
}

void capture_drop_launch(struct capture_writer *writer)
{
	struct index_header header = writer->written;

	header.data_size = writer->launch_start;
	if (!commit(writer, &header))
		return;
	piece_set_cut(&writer->stored, writer->launch_start);
	/* What could not be cut off is never read, and is written over. */
	(void)!ftruncate(writer->data, (off_t)writer->launch_start);
}

enum unsaved_reason capture_store(struct capture_writer *writer, const void *bytes,
				  struct stored_piece *piece)
{
	const struct stored_piece *known = piece_set_find(&writer->stored, piece->digest);

	piece->offset = known ? known->offset : writer->written.data_size;
	if (known)
		return NOT_OMITTED;
	if (piece->offset + piece->size > writer->launch_limit)
		return writer->at_limit;
	if (!write_at(writer->data, piece->offset, bytes, piece->size))
		return OMITTED_FOR_DISK;
	writer->written.data_size += piece->size;
	piece_set_add(&writer->stored, piece);
	return NOT_OMITTED;
}

enum unsaved_reason capture_store_whole(struct capture_writer *writer, struct contents contents,
					struct stored_piece *piece)
{
	*piece = (struct stored_piece){.size = contents.size,
				       .digest = digest_of(contents.bytes, contents.size)};
	return capture_store(writer, contents.bytes, piece);
}

static enum unsaved_reason add_line(struct capture_writer *writer, const char *line,
				    bool is_essential)
{
	const uint64_t length = strlen(line), needed = length + (is_essential ? 0 : RESERVED_ROOM);
	struct index_header header = writer->written;

	if (needed > room(writer) || header.index_size + needed > LARGEST_INDEX)
		return OMITTED_FOR_SIZE;
	header.index_size += length;
	header.digest = digest_after(header.digest, line, length);
	return write_at(writer->index, writer->written.index_size, line, length) &&
			       commit(writer, &header)
		       ? NOT_OMITTED
		       : OMITTED_FOR_DISK;
}

enum unsaved_reason capture_add_entry(struct capture_writer *writer, const char *kind,
				      json_t *entry, bool is_essential)
{
	char *json = allocated(json_dumps(entry, JSON_COMPACT));
	char *line = text_format("{\"%s\":%s}\n", kind, json);
	const enum unsaved_reason omission = add_line(writer, line, is_essential);

	free(line);
	free(json);
	json_decref(entry);
	return omission;
}

static struct contents join_chunks(const struct kernel_launch *launch)
{
	struct contents table = {0};

	LIST_EACH(const struct launch_region, region, launch->regions)
		table.size += region_chunk_count(region) * sizeof(struct launch_chunk);

	char *next = table.bytes = allocate(table.size, 1);

	LIST_EACH(const struct launch_region, region, launch->regions)
		next = mempcpy(next, region->chunks,
			       region_chunk_count(region) * sizeof(struct launch_chunk));
	return table;
}

enum unsaved_reason capture_add_launch(struct capture_writer *writer, struct kernel_launch *launch)
{
	const struct contents table = join_chunks(launch);

	capture_begin_launch(writer, 1);

	enum unsaved_reason omission = capture_store_whole(writer, table, &launch->stored_chunks);

	free(table.bytes);
	if (!omission)
		omission = capture_add_entry(writer, "launch",
					     schema_write(&kernel_launch_schema, launch), false);
	return omission;
}
