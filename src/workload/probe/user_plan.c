/* The plan for a user's own kernel. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "interpreter/token.h"
#include "reference/pattern.h"
#include "workload/probe/probe.h"
#include "workload/replay/hash.h"

static bool fill_from_file(void *data, const struct kernel_argument *argument, struct error *error)
{
	struct contents contents;

	if (!file_read(argument->file.copy, argument->bytes, &contents, error))
		return false;
	memcpy(data, contents.bytes, contents.size);
	free(contents.bytes);
	return true;
}

static void fill_from_digits(unsigned char *data, const struct kernel_argument *argument)
{
	for (uint64_t i = 0; i < argument->bytes; i++) {
		const char pair[] = {argument->digits[2 * i], argument->digits[2 * i + 1], '\0'};

		data[i] = (unsigned char)strtoul(pair, NULL, 16);
	}
}

static void fill_elements(struct plan *plan, char *data, const struct kernel_argument *argument)
{
	const enum element_type type = argument->type;
	const uint64_t size = element_bytes(type);

	for (uint64_t offset = 0; offset < argument->bytes; offset += size) {
		const uint64_t bits = argument->kind == ARGUMENT_EDGE
					      ? element_edge(type, random_next(&plan->random))
					      : element_nearest(type, plan_real(plan));

		memcpy(data + offset, &bits, size);
	}
}

/* The data starts as zeros. CUDA hosts are little-endian. */
static bool fill(struct plan *plan, void *data, const struct kernel_argument *argument,
		 struct error *error)
{
	const enum argument_kind kind = argument->kind;

	if (kind == ARGUMENT_NUMBER)
		memcpy(data, &argument->bits, argument->bytes);
	else if (kind == ARGUMENT_BYTES || kind == ARGUMENT_LIST)
		fill_from_digits(data, argument);
	else if (kind == ARGUMENT_RANDOM && !element_is_float(argument->type))
		plan_fill_random(plan, data, argument->bytes);
	else if (kind == ARGUMENT_RANDOM || kind == ARGUMENT_EDGE)
		fill_elements(plan, data, argument);
	return kind != ARGUMENT_FILE || fill_from_file(data, argument, error);
}

static bool pass_argument(struct plan *plan, struct plan_launch *launch,
			  const struct kernel_argument *argument, struct error *error)
{
	if (!argument_is_buffer(argument)) {
		void *value = allocate(argument->bytes, 1);

		*LIST_ADD(launch->arguments) =
			(struct plan_argument){.bytes = value, .size = argument->bytes};
		return fill(plan, value, argument, error);
	}

	struct plan_buffer *buffer = plan_buffer(plan, USE_INPUT, argument->bytes,
						 "argument %" PRIu64, launch->arguments.count + 1);

	buffer->type = argument->type;
	launch_pass_buffer(launch, buffer, 0);
	return fill(plan, buffer->initial, argument, error);
}

static bool set_expected(struct plan *plan, const struct plan_launch *launch,
			 const struct kernel_argument *expected, struct error *error)
{
	struct plan_buffer *buffer =
		plan->buffers.items[launch->arguments.items[expected->number - 1].buffer->index];

	buffer->expected = allocate(buffer->bytes, 1);
	return fill(plan, buffer->expected, expected, error);
}

bool plan_user_kernel(struct plan *plan, const struct probe_request *request, uint64_t seed,
		      struct error *error)
{
	struct contents ptx;
	bool ok = file_read(request->ptx.copy, MOST_PTX_BYTES, &ptx, error);

	/* Wide guard bands: an overrun that stays inside them is named, and does not fault. */
	*plan = (struct plan){.ptx = ptx.bytes, .random = seed, .guard_bytes = 16 * KIB};

	struct plan_launch *launch =
		plan_launch(plan, request->entry, request->grid, request->block);

	launch->shared_bytes = or_zero(request->shared_bytes);
	LIST_EACH(const struct kernel_argument, argument, request->arguments)
		ok = ok && pass_argument(plan, launch, argument, error);
	LIST_EACH(const struct kernel_argument, constant, request->constants)
		ok = ok && fill(plan, plan_constant(plan, constant->variable, constant->bytes),
				constant, error);
	LIST_EACH(const struct kernel_argument, expected, request->expected)
		ok = ok && set_expected(plan, launch, expected, error);
	return ok;
}

/*
 * Word by word, since comments name the compiler's version, and editors change the spaces. Saved
 * records have this hash, so a word stays what it is in them: an opcode with its suffixes is one.
 */
static uint64_t hash_of_ptx(const char *ptx)
{
	static const char letters[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%.";
	uint64_t hash = 0;

	for (struct token token = token_first(ptx); token.length > 0; token = token_next(token)) {
		if (token.kind != TOKEN_STRING)
			token.length = (int)larger(strspn(token.text, letters), 1);
		hash = hash_add(hash, token.text, (uint64_t)token.length);
	}
	return hash;
}

char *hash_of_inputs(const struct plan *plan, const struct probe_request *request)
{
	const struct plan_launch *launch = plan->launches.items;
	uint64_t hash = hash_add(hash_of_ptx(plan->ptx), launch->entry, strlen(launch->entry));

	hash = hash_add(hash, &launch->grid, sizeof(launch->grid));
	hash = hash_add(hash, &launch->block, sizeof(launch->block));
	hash = hash_add(hash, &launch->shared_bytes, sizeof(launch->shared_bytes));
	for (uint64_t i = 0; i < launch->arguments.count; i++) {
		const struct plan_argument *argument = &launch->arguments.items[i];

		hash = hash_add(hash,
				argument->buffer ? argument->buffer->initial : argument->bytes,
				request->arguments.items[i].bytes);
	}
	LIST_EACH(const struct plan_constant, constant, plan->constants)
		hash = hash_add(hash_add(hash, constant->symbol, strlen(constant->symbol)),
				constant->data, constant->bytes);
	return hash_text(hash);
}
