/* Reading a capture's data file. Nothing leaves here that has not matched its hash. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/parallel.h"
#include "capture/format.h"
#include "capture/pieces.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
	       "the tables of chunks are read as they are");

static bool is_in_data(const struct capture *capture, const struct stored_piece *piece,
		       struct error *error)
{
	return range_fits(piece->offset, piece->size, capture->data_size) ||
	       fail(error, CODE_BAD_FILE,
		    "the capture in %s is damaged: it refers to data past its end",
		    capture->folder);
}

bool capture_read(const struct capture *capture, const struct stored_piece *piece, void *bytes,
		  struct error *error)
{
	if (!is_in_data(capture, piece, error))
		return false;
	for (uint64_t done = 0; done < piece->size;) {
		const ssize_t length = pread(capture->data, (char *)bytes + done,
					     piece->size - done, (off_t)(piece->offset + done));

		if (length <= 0)
			return fail(error, CODE_BAD_FILE, "cannot read the capture in %s: %s",
				    capture->folder, length ? strerror(errno) : "it is cut short");
		done += (uint64_t)length;
	}
	return digest_equal(digest_of(bytes, piece->size), piece->digest) ||
	       fail(error, CODE_BAD_FILE,
		    "the capture in %s is damaged: its data at byte %" PRIu64
		    " does not match its hash",
		    capture->folder, piece->offset);
}

static bool read_whole(const struct capture *capture, const struct stored_piece *piece,
		       struct contents *contents, struct error *error)
{
	if (!is_in_data(capture, piece, error))
		return false;
	*contents = (struct contents){allocate(piece->size + 1, 1), piece->size};
	return capture_read(capture, piece, contents->bytes, error);
}

static bool load_chunks(const struct capture *capture, struct kernel_launch *launch,
			struct error *error)
{
	struct contents table = {0};
	const bool ok = read_whole(capture, &launch->stored_chunks, &table, error);
	const char *next = table.bytes;

	for (uint64_t i = 0; ok && i < launch->regions.count; i++) {
		struct launch_region *region = &launch->regions.items[i];
		const uint64_t size = region_chunk_count(region) * sizeof(struct launch_chunk);

		region->chunks = copy_of_bytes(next, size);
		next += size;
	}
	free(table.bytes);
	return ok;
}

bool capture_load(const struct capture *capture, struct kernel_launch *launch, struct error *error)
{
	launch_unload(launch);
	launch->source = capture;
	return read_whole(capture, &launch->stored_code, &launch->code, error) &&
	       read_whole(capture, &launch->stored_parameters, &launch->parameters, error) &&
	       load_chunks(capture, launch, error);
}

struct chunk_reading {
	const struct capture *capture;
	const struct launch_region *region;
	uint64_t first, end;
	char *bytes;
	_Atomic uint64_t bad; /* a chunk that could not be read, or UNKNOWN */
};

static bool read_chunk(const struct chunk_reading *reading, uint64_t number, struct error *error)
{
	const struct launch_chunk *chunk = &reading->region->chunks[number];
	const struct stored_piece piece = {
		chunk->offset, region_chunk_size(reading->region, number), chunk->before};

	return capture_read(reading->capture, &piece,
			    reading->bytes + (number - reading->first) * CHUNK_BYTES, error);
}

static void read_some(uint64_t task, void *context)
{
	struct chunk_reading *reading = context;
	const uint64_t first = reading->first + task * CHUNKS_PER_TASK;
	struct error error = {0};

	for (uint64_t i = first; i < smaller(first + CHUNKS_PER_TASK, reading->end); i++)
		if (!read_chunk(reading, i, &error))
			reading->bad = i;
}

bool launch_read(const struct kernel_launch *launch, const struct launch_region *region,
		 uint64_t offset, uint64_t size, void *bytes, struct error *error)
{
	if (region->bytes) {
		memcpy(bytes, region->bytes + offset, size);
		return true;
	}

	struct chunk_reading reading = {
		.capture = launch->source,
		.region = region,
		.first = offset / CHUNK_BYTES,
		.end = divide_up(offset + size, CHUNK_BYTES),
		.bytes = bytes,
		.bad = UNKNOWN,
	};

	parallel_for(divide_up(reading.end - reading.first, CHUNKS_PER_TASK), read_some, &reading);
	if (reading.bad == UNKNOWN)
		return true;
	/* The threads share no error, so the reason comes from a second try. */
	(void)read_chunk(&reading, reading.bad, error);
	return fail(error, CODE_BAD_FILE, "the capture in %s gives other data at each reading",
		    launch->source->folder);
}

/* Launches share most of their data, which need be read only once. */
static bool verify_piece(const struct capture *capture, const struct stored_piece *piece,
			 struct piece_set *checked, struct error *error)
{
	const struct stored_piece *known = piece_set_find(checked, piece->digest);
	struct contents contents = {0};

	if (known && known->offset == piece->offset && known->size == piece->size)
		return true;
	if (!known)
		piece_set_add(checked, piece);

	const bool ok = read_whole(capture, piece, &contents, error);

	free(contents.bytes);
	return ok;
}

static bool verify_launch(const struct capture *capture, struct kernel_launch *launch,
			  struct piece_set *checked, struct error *error)
{
	if (!verify_piece(capture, &launch->stored_code, checked, error) ||
	    !verify_piece(capture, &launch->stored_parameters, checked, error) ||
	    !load_chunks(capture, launch, error))
		return false;
	LIST_EACH(const struct launch_region, region, launch->regions) {
		for (uint64_t i = 0; i < region_chunk_count(region); i++) {
			const struct stored_piece piece = {region->chunks[i].offset,
							   region_chunk_size(region, i),
							   region->chunks[i].before};

			if (!verify_piece(capture, &piece, checked, error))
				return false;
		}
	}
	return true;
}

bool capture_verify(struct capture *capture, struct error *error)
{
	struct piece_set checked = {0};
	bool ok = true;

	LIST_EACH(struct kernel_launch, launch, capture->launches) {
		launch_unload(launch);
		ok = ok && verify_launch(capture, launch, &checked, error);
		launch_unload(launch);
	}
	piece_set_free(&checked);
	return ok;
}
