#include "workload/replay/baseline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "workload/replay/element.h"

/* Rounding may move a result by this many steps of the largest value that differs. */
#define MOST_STEPS 4096.0
#define MOST_STEPS_OF_A_HALF 8.0

/* Small integers, taken for floats, are below this. */
#define SMALLEST_FLOAT 1e-30

static uint64_t bits_at(const char *bytes, uint64_t size)
{
	uint64_t bits = 0;

	memcpy(&bits, bytes, size);
	return bits;
}

static bool is_rounding_of(enum element_type type, const char *kept, const char *seen,
			   uint64_t size)
{
	const uint64_t step = element_bytes(type);
	const uint64_t whole = round_down(size, step);
	double difference = 0;
	double scale = 0;

	for (uint64_t at = 0; at < whole; at += step) {
		if (memcmp(kept + at, seen + at, step) == 0)
			continue;

		const double wanted = element_value(type, bits_at(kept + at, step));
		const double found = element_value(type, bits_at(seen + at, step));

		if (!isfinite(wanted) || !isfinite(found))
			return false;
		difference = fmax(difference, fabs(found - wanted));
		scale = fmax(scale, fabs(wanted));
	}
	return memcmp(kept + whole, seen + whole, size - whole) == 0 && scale >= SMALLEST_FLOAT &&
	       difference <= scale * element_epsilon(type) *
				     (step > 2 ? MOST_STEPS : MOST_STEPS_OF_A_HALF);
}

/* A capture does not know the type of a buffer, so any type that the kernel mentions will do. */
static bool is_rounding(uint32_t types, const char *kept, const char *seen, uint64_t size)
{
	for (enum element_type type = ELEMENT_F16; type < ELEMENT_TYPE_COUNT; type++)
		if (types & 1U << type && is_rounding_of(type, kept, seen, size))
			return true;
	return false;
}

static void keep_mismatch(struct probe_build *build, const struct launch_region *region,
			  uint64_t offset, const char *kept, const char *seen, uint64_t size)
{
	uint64_t at = 0;

	while (at + WORD_BYTES < size && memcmp(kept + at, seen + at, WORD_BYTES) == 0)
		at += WORD_BYTES;
	build->mismatch = schema_new(&probe_mismatch_schema);
	build->mismatch->buffer =
		region->kind == LAUNCH_VARIABLE
			? readable_name(region->name)
			: text_format("the memory at 0x%" PRIx64, region->address);
	build->mismatch->offset = offset + at;
	build->mismatch->expected = bits_at(kept + at, smaller(WORD_BYTES, size - at));
	build->mismatch->actual = bits_at(seen + at, smaller(WORD_BYTES, size - at));
	build->mismatch->run = build->runs;
}

static void keep_chunk(void *context, const struct staged_region *region, uint64_t number,
		       const char *bytes, uint64_t size)
{
	const struct launch_baseline *baseline = context;
	struct baseline_chunk *chunk = &baseline->chunks[number];

	chunk->digest = baseline->staged->held[number];
	if (!digest_equal(chunk->digest,
			  region->saved->chunks[number - region->first_chunk].before))
		chunk->bytes = memcpy(allocate(size, 1), bytes, size);
}

static void compare_chunk(void *context, const struct staged_region *region, uint64_t number,
			  const char *bytes, uint64_t size)
{
	const struct launch_baseline *baseline = context;
	const struct staged_launch *staged = baseline->staged;
	const uint64_t offset = (number - region->first_chunk) * CHUNK_BYTES;
	struct baseline_chunk *chunk = &baseline->chunks[number];
	struct probe_build *build = baseline->build;

	if (digest_equal(chunk->digest, staged->held[number]) || build->beyond_rounding)
		return;
	if (!chunk->bytes &&
	    !launch_read(staged->launch, region->saved, offset, size,
			 chunk->bytes = allocate(size, 1), staged->source->gpu->error))
		return;
	if (digest_equal(chunk->rounded, staged->held[number]) ||
	    is_rounding(baseline->float_types, chunk->bytes, bytes, size))
		chunk->rounded = staged->held[number];
	else
		build->beyond_rounding = true;
	if (!build->mismatch)
		keep_mismatch(build, region->saved, offset, chunk->bytes, bytes, size);
}

bool baseline_fetch(struct launch_baseline *baseline, struct probe_build *build,
		    struct launch_result *result)
{
	struct staged_launch *staged = baseline->staged;
	const struct chunk_visitor visitor = {baseline->chunks ? compare_chunk : keep_chunk,
					      baseline};

	if (!baseline->chunks)
		baseline->chunks = allocate(staged->chunk_count, sizeof(*baseline->chunks));
	baseline->build = build;
	return launch_fetch(staged, &visitor, result) &&
	       staged->source->gpu->error->code == CODE_NONE;
}

void baseline_free(struct launch_baseline *baseline)
{
	for (uint64_t i = 0; baseline->chunks && i < baseline->staged->chunk_count; i++)
		free(baseline->chunks[i].bytes);
	free(baseline->chunks);
	baseline->chunks = NULL;
}
