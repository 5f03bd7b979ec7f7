#include "l1.h"

#include <string.h>

#include "running.h"

void l1_empty(struct l1 *l1)
{
	if (l1->loads)
		memset(l1->lines, 0, sizeof(l1->lines));
	l1->loads = 0;
}

void l1_begin_load(struct l1 *l1)
{
	l1->loads++;
	l1->missed = false;
}

/* An allocation may end anywhere in a line. */
static void fill(struct running *running, struct region *region, uint64_t start)
{
	for (uint64_t address = start; address < start + LINE_BYTES;) {
		const uint32_t bytes = region_holds(region, address, 8) ? 8 : 1;

		if (region_holds(region, address, bytes))
			memcpy(&running->l1.data[address % L1_BYTES],
			       &(uint64_t){global_read(running, region, address, bytes)}, bytes);
		address += bytes;
	}
}

static uint64_t with_stuck_bits(const struct running *running, uint64_t address, uint32_t bytes,
				uint64_t value)
{
	const struct gpu_settings *gpu = running->memory->gpu;

	for (size_t i = 0; i < gpu->fault_count; i++) {
		const struct fault *fault = &gpu->faults[i];
		const uint64_t bit = (fault->address - address) * 8 + fault->bit;

		if (fault->kind == FAULT_BAD_L1 && fault->sm == running->sm && bit / 8 < bytes)
			value = with_bit(value, bit, fault->value);
	}
	return value;
}

uint64_t l1_read(struct running *running, struct region *region, uint64_t address, uint32_t bytes)
{
	struct l1 *l1 = &running->l1;
	struct l1_line *line = &l1->lines[address / LINE_BYTES % L1_LINES];
	const uint64_t start = address / LINE_BYTES * LINE_BYTES;
	uint64_t value = 0;

	if (line->end != start + LINE_BYTES) {
		*line = (struct l1_line){start + LINE_BYTES, l1->loads};
		l1->missed = true;
		fill(running, region, start);
	}
	memcpy(&value, &l1->data[address % L1_BYTES], bytes);
	/* The load that fetches a line gets its data on the way in. */
	if (line->filled_by == l1->loads)
		return value;
	running->memory->traffic.shared_bytes += bytes;
	return with_stuck_bits(running, address % L1_BYTES, bytes, value);
}
