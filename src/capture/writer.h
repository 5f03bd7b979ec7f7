/* Making a capture. After every call the folder opens, with all that was added before. */
#ifndef CAPTURE_WRITER_H
#define CAPTURE_WRITER_H

#include "capture/format.h"
#include "capture/pieces.h"

#define SMALLEST_CAPTURE (64 * KIB)

struct capture_writer {
	int index, data; /* descriptors */
	struct index_header written;
	struct piece_set stored;
	uint64_t max_size;
	uint64_t disk_reserve; /* what is left free for others */

	/* The launch that is being stored: where it began, how far it may go, and what then stops
	 * it. */
	uint64_t launch_start, launch_limit;
	enum unsaved_reason at_limit;
};

/* Makes the folder private, and begins the capture there. It must be closed even after a failure.
 */
bool capture_writer_open(struct capture_writer *writer, const char *folder, uint64_t max_size,
			 struct error *error);
void capture_writer_close(struct capture_writer *writer);

/* Removes the two files, and leaves the folder. */
void capture_remove_files(const char *folder);

/* Lets the next launch take one part in so many of the room that is left. */
void capture_begin_launch(struct capture_writer *writer, uint64_t parts);

/* Takes back what was stored since. */
void capture_drop_launch(struct capture_writer *writer);

/* Stores the bytes, unless they are there already. The piece gives size and digest, and gets the
 * offset. */
enum unsaved_reason capture_store(struct capture_writer *writer, const void *bytes,
				  struct stored_piece *piece);

/* The same for bytes that have yet to be hashed. */
enum unsaved_reason capture_store_whole(struct capture_writer *writer, struct contents contents,
					struct stored_piece *piece);

/* Adds an entry of that kind, and frees the JSON. An essential one may use the reserved room. */
enum unsaved_reason capture_add_entry(struct capture_writer *writer, const char *kind,
				      json_t *entry, bool is_essential);

/* Stores the launch's table of chunks, and adds its entry. */
enum unsaved_reason capture_add_launch(struct capture_writer *writer, struct kernel_launch *launch);

#endif
