#include "workload/replay/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "reference/pattern.h"

struct plan_buffer *plan_buffer(struct plan *plan, enum buffer_use use, uint64_t bytes,
				const char *name_format, ...)
{
	struct plan_buffer *buffer = allocate(1, sizeof(*buffer));
	FORMAT_ARGUMENTS(name, name_format);

	*buffer = (struct plan_buffer){
		.name = name,
		.index = plan->buffers.count,
		.bytes = bytes,
		.initial = use & USE_INPUT ? allocate(bytes, 1) : NULL,
		.expected = use & USE_OUTPUT ? allocate(bytes, 1) : NULL,
	};
	return *LIST_ADD(plan->buffers) = buffer;
}

void *plan_constant(struct plan *plan, const char *symbol, uint64_t bytes)
{
	void *data = allocate(bytes, 1);

	*LIST_ADD(plan->constants) = (struct plan_constant){symbol, data, bytes};
	return data;
}

struct plan_launch *plan_launch(struct plan *plan, const char *entry, struct dim3 grid,
				struct dim3 block)
{
	struct plan_launch *launch = LIST_ADD(plan->launches);

	*launch = (struct plan_launch){.entry = entry, .grid = grid, .block = block};
	return launch;
}

void launch_pass_buffer(struct plan_launch *launch, const struct plan_buffer *buffer,
			uint64_t offset)
{
	*LIST_ADD(launch->arguments) = (struct plan_argument){buffer, offset};
}

void launch_pass_value(struct plan_launch *launch, uint64_t bits)
{
	*LIST_ADD(launch->arguments) = (struct plan_argument){.bits = bits};
}

uint32_t plan_pick(struct plan *plan, uint32_t count)
{
	return (uint32_t)(random_next(&plan->random) % count);
}

double plan_real(struct plan *plan)
{
	return (double)(random_next(&plan->random) >> 11) * 0x1p-52 - 1;
}

void plan_fill_random(struct plan *plan, void *data, uint64_t bytes)
{
	for (uint64_t offset = 0; offset < bytes; offset += WORD_BYTES) {
		const uint64_t word = random_next(&plan->random);

		memcpy((char *)data + offset, &word, smaller(WORD_BYTES, bytes - offset));
	}
}

void plan_free(struct plan *plan)
{
	LIST_EACH(struct plan_buffer *, buffer, plan->buffers) {
		free((*buffer)->name);
		free((*buffer)->initial);
		free((*buffer)->expected);
		free(*buffer);
	}
	LIST_EACH(struct plan_launch, launch, plan->launches) {
		LIST_EACH(struct plan_argument, argument, launch->arguments)
			free(argument->bytes);
		free(launch->arguments.items);
	}
	free(plan->buffers.items);
	free(plan->launches.items);
	LIST_EACH(struct plan_constant, constant, plan->constants)
		free(constant->data);
	free(plan->constants.items);
	free(plan->ptx);
	*plan = (struct plan){0};
}
