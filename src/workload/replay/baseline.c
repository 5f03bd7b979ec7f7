#include "workload/replay/baseline.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "reference/pattern.h"
#include "workload/cpu/compare_builds.h"
#include "workload/replay/rounding.h"

static uint64_t first_difference(const char *kept, const char *seen, uint64_t size)
{
	uint64_t at = 0;

	while (at + 1 < size && kept[at] == seen[at])
		at++;
	return at;
}

static void keep_mismatch(struct probe_build *build, const struct launch_region *region,
			  uint64_t offset, const char *kept, const char *seen, uint64_t size)
{
	const uint64_t at = round_down(first_difference(kept, seen, size), WORD_BYTES);

	build->mismatch = schema_new(&probe_mismatch_schema);
	build->mismatch->buffer = region_name(region);
	build->mismatch->offset = offset + at;
	build->mismatch->expected = bits_from(kept + at, smaller(WORD_BYTES, size - at));
	build->mismatch->actual = bits_from(seen + at, smaller(WORD_BYTES, size - at));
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
		chunk->bytes = copy_of_bytes(bytes, size);
}

/* Both sides of a word that is the same cancel, so only the others are hashed. */
static uint64_t difference_of_word_sums(const char *kept, const char *seen, uint64_t size)
{
	uint64_t sum = 0;

	for (uint64_t at = 0; at < size; at += sizeof(uint32_t)) {
		const uint64_t bytes = smaller(sizeof(uint32_t), size - at);

		if (memcmp(kept + at, seen + at, bytes) != 0)
			sum += scramble(bits_from(seen + at, bytes)) -
			       scramble(bits_from(kept + at, bytes));
	}
	return sum;
}

static void compare_chunk(void *context, const struct staged_region *region, uint64_t number,
			  const char *bytes, uint64_t size)
{
	struct launch_baseline *baseline = context;
	const struct staged_launch *staged = baseline->staged;
	const uint64_t offset = (number - region->first_chunk) * CHUNK_BYTES;
	struct baseline_chunk *chunk = &baseline->chunks[number];
	struct probe_build *build = baseline->build;

	if (digest_equal(chunk->digest, staged->held[number]) ||
	    (build->beyond_rounding && !build->as_in_program))
		return;
	if (!chunk->bytes &&
	    !launch_read(staged->launch, region->saved, offset, size,
			 chunk->bytes = allocate(size, 1), staged->source->gpu->error))
		return;
	if (build->as_in_program) {
		baseline->has_differed = true;
		baseline->word_sum += difference_of_word_sums(chunk->bytes, bytes, size);
	}
	if (build->beyond_rounding)
		return;
	if (digest_equal(chunk->rounded, staged->held[number]) ||
	    differs_by_rounding(baseline->float_types, chunk->bytes, bytes, size))
		chunk->rounded = staged->held[number];
	else
		build->beyond_rounding = true;
	cpu_note_difference(baseline->runner, build,
			    region->saved->address + offset +
				    first_difference(chunk->bytes, bytes, size));
	if (!build->mismatch)
		keep_mismatch(build, region->saved, offset, chunk->bytes, bytes, size);
}

static void visit_chunk(void *context, const struct staged_region *region, uint64_t number,
			const char *bytes, uint64_t size)
{
	const struct launch_baseline *baseline = context;
	const struct staged_launch *staged = baseline->staged;
	struct build_runner *runner = baseline->runner;

	(baseline->is_set ? compare_chunk : keep_chunk)(context, region, number, bytes, size);
	if (runner->cpu.is_reference && !baseline->build->unfused)
		cpu_compare_chunk(&runner->cpu, (uint64_t)(region - staged->regions.items),
				  number - region->first_chunk, bytes, staged->held[number],
				  &runner->comparison);
}

static bool clear_padding(void *context, const struct staged_region *region, uint64_t offset,
			  char *bytes, uint64_t size)
{
	const struct launch_baseline *baseline = context;

	return cpu_clear_padding(&baseline->runner->cpu,
				 (uint64_t)(region - baseline->staged->regions.items), offset,
				 bytes, size);
}

bool baseline_fetch(struct launch_baseline *baseline, struct probe_build *build,
		    struct launch_result *result)
{
	struct staged_launch *staged = baseline->staged;
	const struct chunk_visitor visitor = {clear_padding, visit_chunk, baseline};

	baseline->is_set = baseline->chunks != NULL;
	if (!baseline->chunks)
		baseline->chunks = allocate(staged->chunk_count, sizeof(*baseline->chunks));
	baseline->build = build;
	baseline->has_differed = false;
	baseline->word_sum = 0;
	return launch_fetch(staged, &visitor, result) &&
	       staged->source->gpu->error->code == CODE_NONE;
}

bool baseline_was_reordered(const struct launch_baseline *baseline)
{
	return baseline->has_differed && baseline->word_sum == 0;
}

void baseline_free(struct launch_baseline *baseline)
{
	for (uint64_t i = 0; baseline->chunks && i < baseline->staged->chunk_count; i++)
		free(baseline->chunks[i].bytes);
	free(baseline->chunks);
	baseline->chunks = NULL;
}
