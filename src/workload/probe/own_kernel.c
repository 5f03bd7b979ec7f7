/* The plan for a user's own kernel. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "workload/probe/probe.h"

static void *bytes_of_digits(const struct kernel_argument *argument)
{
	unsigned char *bytes = allocate(argument->bytes, 1);

	for (uint64_t i = 0; i < argument->bytes; i++) {
		const char pair[] = {argument->digits[2 * i], argument->digits[2 * i + 1], '\0'};

		bytes[i] = (unsigned char)strtoul(pair, NULL, 16);
	}
	return bytes;
}

static bool fill_from_file(struct plan_buffer *buffer, const char *path, struct error *error)
{
	struct contents contents;

	if (!file_read(path, buffer->bytes, &contents, error))
		return false;
	memcpy(buffer->initial, contents.bytes, contents.size);
	free(contents.bytes);
	return true;
}

static bool fill(struct plan *plan, struct plan_buffer *buffer,
		 const struct kernel_argument *argument, struct error *error)
{
	float *floats = buffer->initial;
	double *doubles = buffer->initial;

	switch (argument->kind) {
	case ARGUMENT_FILE:
		return fill_from_file(buffer, argument->file.copy, error);
	case ARGUMENT_RANDOM:
		plan_fill_random(plan, buffer->initial, buffer->bytes);
		break;
	case ARGUMENT_RANDOM_F32:
		for (uint64_t i = 0; i < buffer->bytes / sizeof(float); i++)
			floats[i] = (float)plan_real(plan);
		break;
	case ARGUMENT_RANDOM_F64:
		for (uint64_t i = 0; i < buffer->bytes / sizeof(double); i++)
			doubles[i] = plan_real(plan);
		break;
	default:
		break;
	}
	return true;
}

static bool pass_argument(struct plan *plan, struct plan_launch *launch,
			  const struct kernel_argument *argument, struct error *error)
{
	if (argument->kind == ARGUMENT_BYTES) {
		LIST_ADD(launch->arguments)->bytes = bytes_of_digits(argument);
		return true;
	}
	if (!argument_is_buffer(argument)) {
		launch_pass_value(launch, argument->bits);
		return true;
	}

	struct plan_buffer *buffer = plan_buffer(plan, USE_INPUT, argument->bytes,
						 "argument %" PRIu64, launch->arguments.count + 1);

	launch_pass_buffer(launch, buffer, 0);
	return fill(plan, buffer, argument, error);
}

bool plan_own_kernel(struct plan *plan, const struct probe_request *request, uint64_t seed,
		     struct error *error)
{
	struct contents ptx;
	bool ok = file_read(request->ptx.copy, MOST_PTX_BYTES, &ptx, error);

	/* Wide guard bands: an overrun that stays inside them is named, and does not fault. */
	*plan = (struct plan){.ptx = ptx.bytes, .random = seed, .guard_bytes = 16 * KIB};

	struct plan_launch *launch =
		plan_launch(plan, request->entry, request->grid, request->block);

	launch->shared_bytes = request->shared_bytes;
	LIST_EACH(const struct kernel_argument, argument, request->arguments)
		ok = ok && pass_argument(plan, launch, argument, error);
	return ok;
}
