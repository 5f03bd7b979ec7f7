/*
 * Buffers that are written at unspecified addresses, as when an atomic hands out the places. Which
 * word lands where is open, but a GPU can store no word that the CPU did not store.
 */
#include "interpreter/checks/shadow.h"

struct scattered_buffer *scatter_at(const struct ptx_outputs *outputs, uint64_t address)
{
	return &outputs->scatters[ptx_buffer_at(&outputs->buffers, address) -
				  outputs->buffers.items];
}

static void add_words(struct ptx_outputs *outputs, struct scattered_buffer *scatter, uint64_t bits,
		      uint32_t bytes)
{
	for (uint32_t at = 0; at < bytes; at += WORD)
		*LIST_ADD(scatter->words) = (uint32_t)(bits >> 8 * at);
	/* A list may have twice the room that it uses. */
	outputs->bytes_in_use += UINT64_C(2) * bytes;
}

/* A word that is overwritten here may be left alone on a GPU, so it is allowed too. */
void scatter_note(struct value_state *state, const struct ptx_access *access, uint32_t element,
		  uint32_t lane, const struct shadow *value)
{
	struct ptx_outputs *outputs = state->checker->outputs;
	const uint32_t bytes = access->element_bytes;
	const uint64_t address = element_address(access, lane, element);
	struct scattered_buffer *scatter = scatter_at(outputs, address);

	scatter->has_open_words |=
		access->kind != PTX_STORE || bytes < WORD || value->unset || is_inexact(value);
	if (scatter->has_open_words || !(state->checker->open_addresses >> lane & 1))
		return;
	add_words(outputs, scatter,
		  buffer_bits(ptx_buffer_at(&outputs->buffers, address), address, bytes), bytes);
	add_words(outputs, scatter, access->values[element][lane], bytes);
}

static int by_value(const void *left, const void *right)
{
	const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return ORDER_OF(a, b);
}

void scatters_conclude(struct ptx_outputs *outputs, bool knows_all_stores)
{
	for (uint64_t i = 0; i < outputs->buffers.count; i++) {
		struct scattered_buffer *scatter = &outputs->scatters[i];

		scatter->has_open_words |= !knows_all_stores;
		if (!scatter->has_open_words)
			LIST_SORT(scatter->words, by_value);
	}
}

bool scatter_rules_out(const struct scattered_buffer *scatter, uint32_t word)
{
	return !scatter->has_open_words && scatter->words.items &&
	       !LIST_SEARCH(scatter->words, &word, by_value);
}
