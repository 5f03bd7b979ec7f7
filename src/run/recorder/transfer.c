/* Bringing a launch's memory through the staging area, and hashing and storing its chunks. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/parallel.h"
#include "run/recorder/recording.h"

enum { MOST_POINTERS = 1 << 24 };

struct staged_chunk {
	const char *bytes;
	uint64_t size;
	struct launch_chunk *chunk;
	struct digest digest;
	bool has_pointers;
};

struct staged_batch {
	struct recorded_process *process;
	address_list *pointers; /* NULL after the launch */
	uint64_t places, size;
	LIST_OF(struct staged_chunk) chunks;
};

/* The place of the next word that may be a pointer, or else the size. */
static uint64_t next_pointer(struct shared_area *area, const struct staged_chunk *staged,
			     uint64_t at, uint64_t *word)
{
	for (; at + WORD_BYTES <= staged->size; at += WORD_BYTES) {
		uint64_t read;

		memcpy(&read, staged->bytes + at, sizeof(read));
		/* One test passes over all words below 4 GiB, and all above the highest address. */
		if ((read >> 32) - 1 < UINT16_MAX && zones_hold(area, read)) {
			*word = read;
			return at;
		}
	}
	return staged->size;
}

static void examine_some(uint64_t task, void *context)
{
	const struct staged_batch *batch = context;
	const uint64_t end = smaller((task + 1) * CHUNKS_PER_TASK, batch->chunks.count);

	for (uint64_t i = task * CHUNKS_PER_TASK; i < end; i++) {
		struct staged_chunk *staged = &batch->chunks.items[i];

		staged->digest = digest_of(staged->bytes, staged->size);
		staged->has_pointers =
			batch->pointers && next_pointer(batch->process->area, staged, 0,
							&(uint64_t){0}) < staged->size;
	}
}

static enum unsaved_reason store_chunk(const struct staged_batch *batch,
				       const struct staged_chunk *staged)
{
	struct stored_piece piece = {.size = staged->size, .digest = staged->digest};
	const enum unsaved_reason omission =
		capture_store(&batch->process->recording->writer, staged->bytes, &piece);
	uint64_t word;

	*staged->chunk = (struct launch_chunk){piece.offset, .before = staged->digest};
	for (uint64_t at = 0;
	     staged->has_pointers &&
	     (at = next_pointer(batch->process->area, staged, at, &word)) < staged->size;
	     at += WORD_BYTES)
		*LIST_ADD(*batch->pointers) = word;
	return batch->pointers->count > MOST_POINTERS ? OMITTED_FOR_SIZE : omission;
}

static enum unsaved_reason flush(struct staged_batch *batch)
{
	enum unsaved_reason omission =
		batch->places ? process_ask(batch->process, REQUEST_READ, batch->places)
			      : NOT_OMITTED;

	if (!omission)
		parallel_for(divide_up(batch->chunks.count, CHUNKS_PER_TASK), examine_some, batch);
	for (uint64_t i = 0; !omission && i < batch->chunks.count; i++) {
		const struct staged_chunk *staged = &batch->chunks.items[i];

		if (batch->pointers)
			omission = store_chunk(batch, staged);
		else
			staged->chunk->after = staged->digest;
	}
	batch->process->recording->bytes_read += batch->size;
	batch->places = batch->size = batch->chunks.count = 0;
	return omission;
}

static enum unsaved_reason stage_region(struct staged_batch *batch, struct launch_region *region,
					uint64_t source)
{
	struct shared_area *area = batch->process->area;

	if (!region->chunks)
		region->chunks = allocate(region_chunk_count(region), sizeof(*region->chunks));
	for (uint64_t i = 0; i < region_chunk_count(region); i++) {
		const uint64_t size = region_chunk_size(region, i);
		const enum unsaved_reason omission =
			batch->size + size > STAGING_BYTES ||
					(i == 0 && batch->places == MOST_ITEMS)
				? flush(batch)
				: NOT_OMITTED;

		if (omission)
			return omission;
		if (i == 0 || batch->places == 0)
			area->places[batch->places++] = (struct shared_place){
				(source ? source : region->address) + i * CHUNK_BYTES,
				.is_on_host = source != 0};
		area->places[batch->places - 1].size += size;
		*LIST_ADD(batch->chunks) = (struct staged_chunk){area->staging + batch->size, size,
								 &region->chunks[i]};
		batch->size += size;
	}
	return NOT_OMITTED;
}

enum unsaved_reason transfer_regions(struct recorded_process *process, struct kernel_launch *launch,
				     const uint64_t *sources, uint64_t first,
				     address_list *pointers)
{
	struct staged_batch batch = {.process = process, .pointers = pointers};
	enum unsaved_reason omission = NOT_OMITTED;

	for (uint64_t i = first; !omission && i < launch->regions.count; i++)
		omission = stage_region(&batch, &launch->regions.items[i], sources[i]);
	if (!omission)
		omission = flush(&batch);
	free(batch.chunks.items);
	return omission;
}
