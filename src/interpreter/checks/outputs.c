/* What is known of the bytes that the blocks wrote, and holding a GPU's against them. */
#include "interpreter/checks/shadow.h"

enum { WORD = 4 };

/* The type of the float that a quarter of the cell belongs to. */
static struct ptx_type type_at(const struct shadow_cell *cell, uint32_t at)
{
	return element_type((struct ptx_type){.id = UINT32_C(1) << cell->shadow.format[at / 2]});
}

static enum ptx_output_kind kind_at(const struct ptx_outputs *outputs,
				    const struct shadow_cell *cell, uint32_t at, bool is_scattered)
{
	const struct ptx_type type = type_at(cell, at);

	if (!(cell->written >> at & 1))
		return OUTPUT_UNWRITTEN;
	if (outputs->all_unspecified || is_scattered || cell->shadow.unset >> 8 * at & UINT8_MAX ||
	    (outputs->atomics_unspecified && cell->atomic >> at & 1))
		return OUTPUT_UNSPECIFIED;
	if (cell->shadow.bound[at / 2] == 0)
		return OUTPUT_EXACT;
	if (!type.id)
		return OUTPUT_UNSPECIFIED;
	const uint32_t bytes = type.bits / 8, first = at - at % bytes;

	if (~cell->written & byte_mask(first, bytes) ||
	    cell->shadow.unset >> 8 * first & low_bits(type.bits))
		return OUTPUT_UNSPECIFIED;
	return isinf(shadow_bound(&cell->shadow, type, at / bytes)) ? OUTPUT_UNSPECIFIED
								    : OUTPUT_INEXACT;
}

struct ptx_output ptx_output_at(const struct ptx_check *check, uint64_t address)
{
	const struct ptx_outputs *outputs = check->outputs;
	const struct shadow_cell *cell = sparse_find(&outputs->cells, address / CELL_BYTES);
	const struct ptx_buffer *buffer = ptx_buffer_at(&outputs->buffers, address);
	const uint32_t at = address % CELL_BYTES;

	if (!cell || !buffer)
		return (struct ptx_output){OUTPUT_UNWRITTEN, address, 1};
	const bool is_scattered = outputs->scattered[buffer - outputs->buffers.items];
	const enum ptx_output_kind kind = kind_at(outputs, cell, at, is_scattered);

	if (kind == OUTPUT_INEXACT) {
		const struct ptx_type type = type_at(cell, at);

		return (struct ptx_output){
			.kind = kind,
			.address = round_down(address, type.bits / 8),
			.bytes = type.bits / 8,
			.type = type,
			.bound = cell->shadow.bound[at / 2],
		};
	}
	uint64_t first = address, end = address + 1;

	while (first % WORD && first > buffer->address &&
	       kind_at(outputs, cell, (first - 1) % CELL_BYTES, is_scattered) == kind)
		first--;
	while (end % WORD && end - buffer->address < buffer->bytes &&
	       kind_at(outputs, cell, end % CELL_BYTES, is_scattered) == kind)
		end++;
	return (struct ptx_output){kind, first, (uint32_t)(end - first)};
}

static bool agrees(const struct ptx_difference *pair)
{
	if (pair->expected == pair->found || pair->output.kind == OUTPUT_EXACT)
		return pair->expected == pair->found;
	const double expected = ptx_real_value(pair->expected, pair->output.type, 0);
	const double found = ptx_real_value(pair->found, pair->output.type, 0);

	return isnan(expected) ? isnan(found) : fabs(expected - found) <= pair->output.bound;
}

static void compare_value(const struct ptx_outputs *outputs, struct ptx_output output,
			  const struct ptx_buffer *found, struct ptx_comparison *comparison)
{
	const uint64_t address = output.address;
	const struct shadow_cell *cell = sparse_find(&outputs->cells, address / CELL_BYTES);
	const struct ptx_difference pair = {
		.output = output,
		.expected = buffer_bits(ptx_buffer_at(&outputs->buffers, address), address,
					output.bytes),
		.found = buffer_bits(found, address, output.bytes),
		.store =
			&outputs->kernel->code.items[cell->writers[address / WORD % 2].instruction],
	};

	++*(output.kind == OUTPUT_EXACT ? &comparison->exact : &comparison->inexact);
	if (agrees(&pair))
		return;
	if (comparison->differing < PTX_MAX_DIFFERENCES)
		comparison->first[comparison->differing] = pair;
	comparison->differing++;
}

void ptx_check_compare(const struct ptx_check *check, const struct ptx_buffer *found,
		       struct ptx_comparison *comparison)
{
	const uint64_t end = found->address + found->bytes,
		       page = (uint64_t)PAGE_ITEMS * CELL_BYTES;

	for (uint64_t address = found->address; address < end;) {
		if (!sparse_find(&check->outputs->cells, address / CELL_BYTES)) {
			address = round_down(address, page) + page;
			continue;
		}
		const struct ptx_output output = ptx_output_at(check, address);

		address = output.address + output.bytes;
		if (output.kind == OUTPUT_UNWRITTEN || output.address < found->address ||
		    address > end)
			continue;
		if (output.kind == OUTPUT_UNSPECIFIED)
			comparison->unspecified++;
		else
			compare_value(check->outputs, output, found, comparison);
	}
}
