/* What is known of the bytes that the blocks wrote, and holding a GPU's against them. */
#include "interpreter/checks/shadow.h"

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
	static const struct shadow_cell unwritten;
	const struct ptx_outputs *outputs = check->outputs;
	const struct shadow_cell *cell = sparse_find(&outputs->cells, address / CELL_BYTES);
	const struct ptx_buffer *buffer = ptx_buffer_at(&outputs->buffers, address);
	const uint32_t at = address % CELL_BYTES;

	if (!buffer)
		return (struct ptx_output){OUTPUT_UNWRITTEN, address, 1};
	cell = cell ? cell : &unwritten;
	const bool is_scattered = outputs->scatters[buffer - outputs->buffers.items].is_scattered;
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

static bool agrees(const struct ptx_outputs *outputs, const struct ptx_difference *pair)
{
	if (pair->output.kind == OUTPUT_UNSPECIFIED)
		return pair->expected == pair->found || pair->output.bytes != WORD ||
		       !scatter_rules_out(scatter_at(outputs, pair->output.address),
					  (uint32_t)pair->found);
	if (pair->expected == pair->found || pair->output.kind != OUTPUT_INEXACT)
		return pair->expected == pair->found;
	const double expected = ptx_real_value(pair->expected, pair->output.type, 0);
	const double found = ptx_real_value(pair->found, pair->output.type, 0);

	return isnan(expected) ? isnan(found) : fabs(expected - found) <= pair->output.bound;
}

static struct ptx_site writer_of(const struct ptx_outputs *outputs, uint64_t address)
{
	const struct shadow_cell *cell = sparse_find(&outputs->cells, address / CELL_BYTES);
	const struct origin writer = cell->writers[address / WORD % 2];

	return site_of(&outputs->launch,
		       (struct event){&outputs->launch.kernel->code.items[writer.instruction],
				      outputs->started.items[cell->blocks[address / WORD % 2] - 1],
				      writer.thread});
}

static void compare_value(const struct ptx_outputs *outputs, struct ptx_output output,
			  const struct ptx_buffer *ours, const struct ptx_buffer *found,
			  struct ptx_comparison *comparison)
{
	struct ptx_difference pair = {output, buffer_bits(ours, output.address, output.bytes),
				      buffer_bits(found, output.address, output.bytes)};

	comparison->exact += output.kind == OUTPUT_EXACT;
	comparison->inexact += output.kind == OUTPUT_INEXACT;
	comparison->unspecified += output.kind == OUTPUT_UNSPECIFIED;
	if (agrees(outputs, &pair) || comparison->differing++ >= PTX_MAX_DIFFERENCES)
		return;
	if (output.kind != OUTPUT_UNWRITTEN)
		pair.store = writer_of(outputs, output.address);
	comparison->first[comparison->differing - 1] = pair;
}

/* `found` lies within our buffer, and within one page of cells. */
static void compare_page(const struct ptx_check *check, const struct ptx_buffer *ours,
			 const struct ptx_buffer *found, struct ptx_comparison *comparison)
{
	const uint64_t end = found->address + found->bytes, offset = found->address - ours->address;

	if (check->writes_are_known)
		ptx_buffer_need(&check->outputs->buffers, ours, offset, found->bytes);
	if (!sparse_find(&check->outputs->cells, found->address / CELL_BYTES) &&
	    (!check->writes_are_known ||
	     memcmp(ours->data + offset, found->data, found->bytes) == 0))
		return;
	for (uint64_t address = found->address; address < end;) {
		struct ptx_output output = ptx_output_at(check, address);
		const uint64_t next = output.address + output.bytes;

		if (output.kind == OUTPUT_UNWRITTEN)
			output = (struct ptx_output){OUTPUT_UNWRITTEN, address,
						     (uint32_t)(smaller(next, end) - address)};
		address = next;
		if (output.address < found->address || output.address + output.bytes > end)
			continue;
		if (output.kind != OUTPUT_UNWRITTEN || check->writes_are_known)
			compare_value(check->outputs, output, ours, found, comparison);
	}
}

void ptx_check_compare(const struct ptx_check *check, const struct ptx_buffer *found,
		       struct ptx_comparison *comparison)
{
	const uint64_t page = (uint64_t)PAGE_ITEMS * CELL_BYTES;

	LIST_EACH(const struct ptx_buffer, ours, check->outputs->buffers) {
		const uint64_t end =
			smaller(found->address + found->bytes, ours->address + ours->bytes);

		for (uint64_t at = GREATER(found->address, ours->address); at < end;) {
			const struct ptx_buffer part = {at, smaller(page - at % page, end - at),
							found->data + (at - found->address)};

			compare_page(check, ours, &part, comparison);
			at += part.bytes;
		}
	}
}
