#include "workload/replay/inspect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "workload/replay/builds.h"
#include "workload/replay/hash.h"
#include "workload/replay/rounding.h"

/* A part of a buffer's image. Its words count from its own start, and the last may be short. */
struct span {
	const struct replay_buffer *buffer;
	uint64_t start;
	uint64_t bytes;
	enum element_type type;
	const struct float_tolerance *tolerance;
};

static uint64_t bits_at(const char *image, const struct span *span, uint64_t offset, uint64_t size)
{
	return bits_from(image + span->start + offset, smaller(size, span->bytes - offset));
}

static uint64_t element_at(const char *image, const struct span *span, uint64_t offset)
{
	return bits_at(image, span, offset, element_bytes(span->type));
}

static void keep_mismatch(const struct replay *replay, const struct span *span, uint64_t offset,
			  struct probe_build *build)
{
	const struct replay_buffer *buffer = span->buffer;
	const uint64_t data_start = replay->plan->guard_bytes;
	const uint64_t word = round_down(offset, WORD_BYTES);
	const uint64_t position = span->start + word;
	struct probe_mismatch *mismatch = build->mismatch = schema_new(&probe_mismatch_schema);

	*mismatch = (struct probe_mismatch){
		.buffer = text_copy(buffer->planned->name),
		.in_guard = span->start != data_start,
		.before_start = position < data_start,
		.offset = position < data_start ? data_start - position : position - data_start,
		.expected = bits_at(buffer->wanted, span, word, WORD_BYTES),
		.actual = bits_at(buffer->seen, span, word, WORD_BYTES),
		.run = build->runs,
		.element = UNKNOWN,
	};
	if (span->type == ELEMENT_NONE)
		return;
	mismatch->type = text_copy(element_type_names[span->type]);
	mismatch->element = offset / element_bytes(span->type);
	mismatch->expected_value =
		text_copy(element_label(span->type, element_at(buffer->wanted, span, offset)).text);
	mismatch->actual_value =
		text_copy(element_label(span->type, element_at(buffer->seen, span, offset)).text);
}

static bool agrees_at(const struct span *span, uint64_t offset)
{
	return is_within_tolerance(span->type, element_at(span->buffer->wanted, span, offset),
				   element_at(span->buffer->seen, span, offset), span->tolerance);
}

/* Returns whether any word of the span is wrong. */
static bool inspect_span(const struct replay *replay, const struct span *span,
			 struct probe_build *build)
{
	const struct replay_buffer *buffer = span->buffer;
	uint64_t last_word = UNKNOWN;

	build->words_checked += divide_up(span->bytes, WORD_BYTES);
	if (memcmp(buffer->wanted + span->start, buffer->seen + span->start, span->bytes) == 0)
		return false;
	for (uint64_t offset = 0; offset < span->bytes; offset += element_bytes(span->type)) {
		if (offset / WORD_BYTES == last_word || agrees_at(span, offset))
			continue;
		last_word = offset / WORD_BYTES;
		build->wrong_words++;
		if (!build->mismatch)
			keep_mismatch(replay, span, offset, build);
	}
	return last_word != UNKNOWN;
}

/* As a share of the largest wanted float. Data of other types counts as wholly different. */
static double largest_difference(const struct span *span)
{
	double difference = 0;
	double scale = 0;

	if (!element_is_float(span->type))
		return 1;
	for (uint64_t offset = 0; offset < span->bytes; offset += element_bytes(span->type)) {
		const uint64_t wanted_bits = element_at(span->buffer->wanted, span, offset);
		const uint64_t seen_bits = element_at(span->buffer->seen, span, offset);
		const double wanted = element_value(span->type, wanted_bits);
		const double gap = seen_bits == wanted_bits
					   ? 0
					   : fabs(element_value(span->type, seen_bits) - wanted);

		if (!isfinite(gap))
			return 1;
		difference = gap > difference ? gap : difference;
		scale = isfinite(wanted) && fabs(wanted) > scale ? fabs(wanted) : scale;
	}
	return difference > 0 ? fmin(difference / scale, 1) : 0;
}

static bool inspect_guards(const struct replay *replay, struct probe_build *build)
{
	const uint64_t bytes = replay->plan->guard_bytes;
	bool spilled = false;

	LIST_EACH(const struct replay_buffer, buffer, replay->buffers) {
		struct span guard = {.buffer = buffer, .bytes = bytes};

		guard.start = buffer->image_bytes - bytes;
		spilled |= inspect_span(replay, &guard, build);
		guard.start = 0;
		spilled |= inspect_span(replay, &guard, build);
	}
	return spilled;
}

static void note_writes(struct inspector *inspector, const struct span *span)
{
	const struct replay_buffer *buffer = span->buffer;
	const uint64_t size =
		span->type == ELEMENT_NONE ? sizeof(float) : element_bytes(span->type);
	/* The sign is ignored, since a product with an unset constant may be -0. */
	const uint64_t sign = span->type == ELEMENT_NONE || element_is_float(span->type)
				      ? UINT64_C(1) << (8 * size - 1)
				      : 0;

	if (inspector->wrote_more_than_zeros ||
	    memcmp(buffer->fresh, buffer->seen, buffer->image_bytes) == 0)
		return;
	inspector->any_run_wrote = true;
	for (uint64_t offset = 0; offset < span->bytes; offset += size) {
		const uint64_t seen = bits_at(buffer->seen, span, offset, size);

		if (seen & ~sign && seen != bits_at(buffer->fresh, span, offset, size)) {
			inspector->wrote_more_than_zeros = true;
			return;
		}
	}
}

static bool inspect_data(struct inspector *inspector, struct probe_build *build)
{
	const struct replay *replay = &inspector->replay;
	bool wrong = false;
	bool unexpected = false;

	inspector->has_expected &= inspector->baseline != BASELINE_ALL;
	inspector->knows_hash &= inspector->baseline == BASELINE_NOTHING;
	LIST_EACH(const struct replay_buffer, buffer, replay->buffers) {
		const bool is_expected = inspector->has_expected && buffer->planned->expected;
		struct span data = {.buffer = buffer,
				    .start = replay->plan->guard_bytes,
				    .bytes = buffer->planned->bytes,
				    .type = buffer->planned->type,
				    .tolerance = inspector->tolerance};

		if (inspector->baseline != BASELINE_NOTHING && !is_expected)
			memcpy(buffer->wanted + data.start, buffer->seen + data.start, data.bytes);
		note_writes(inspector, &data);
		if (!inspect_span(replay, &data, build))
			continue;
		wrong = true;
		unexpected |= is_expected;
		build->beyond_rounding |= !differs_by_rounding(
			data.type == ELEMENT_NONE ? inspector->float_types : 1U << data.type,
			buffer->wanted + data.start, buffer->seen + data.start, data.bytes);
		data.type = data.type == ELEMENT_NONE ? inspector->sum_type : data.type;
		build->largest_difference =
			fmax(build->largest_difference, largest_difference(&data));
	}
	inspector->baseline = BASELINE_NOTHING;
	build->unexpected_runs += unexpected;
	return wrong;
}

/* Guard bands depend on the seed, so the hash of a user's output leaves them out. */
static uint64_t hash_of_output(const struct replay *replay)
{
	const uint64_t margin = replay->plan->has_reference ? 0 : replay->plan->guard_bytes;
	uint64_t hash = 0;

	LIST_EACH(const struct replay_buffer, buffer, replay->buffers)
		hash = hash_add(hash, buffer->seen + margin, buffer->image_bytes - 2 * margin);
	return hash;
}

static char *hash_of_run(struct inspector *inspector, bool was_right)
{
	if (!was_right || inspector->tolerance)
		return hash_text(hash_of_output(&inspector->replay));
	if (!inspector->knows_hash)
		inspector->wanted_hash = hash_of_output(&inspector->replay);
	inspector->knows_hash = true;
	return hash_text(inspector->wanted_hash);
}

bool inspect_run(struct inspector *inspector, struct probe_build *build)
{
	const struct replay *replay = &inspector->replay;
	/* The guard bands come first, so that a stray write is the mismatch that is kept. */
	const bool spilled = inspect_guards(replay, build);
	const bool wrong = inspect_data(inspector, build);
	char *hash = hash_of_run(inspector, !wrong && !spilled);

	build_count_run(build, hash, wrong || spilled);
	build->spilled_runs += spilled;
	free(hash);
	return !wrong && !spilled;
}
