#include "kernel/instructions/cases.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"

/*
 * Each thread has a slot of 16 bytes in every space: %g, %s, %l and %c, and %sg as a generic
 * address of %s. %in16 is one among the operands, and %other is the shared slot of a thread in
 * another warp.
 */
static const char prologue[] =
	"(.param .u64 operands, .param .u64 slots, .param .u64 results,\n"
	" .param .align 16 .b8 fixed[16]) {\n"
	".reg .b64 %base, %in, %in16, %out, %g, %s, %sg, %other, %l, %c, %y<4>;\n"
	".reg .b32 %t, %n, %half, %x<4>; .reg .pred %odd, %never, %p<2>;\n"
	".local .align 16 .b8 own[16];\n"
	"mov.u32 %t, %tid.x; mov.u32 %x0, %ctaid.x; mad.lo.u32 %n, %x0, 128, %t;\n"
	"and.b32 %x1, %x0, 1; setp.ne.u32 %odd, %x1, 0;\n"
	"mov.u32 %x1, %nctaid.x; setp.ge.u32 %never, %x0, %x1;\n"
	"and.b32 %x1, %t, 16; shl.b32 %half, 0xffff, %x1;\n"
	"ld.param.u64 %base, [operands]; mad.wide.u32 %in, %n, 8, %base;\n"
	"ld.param.u64 %out, [results]; mad.wide.u32 %out, %n, 8, %out;\n"
	"ld.param.u64 %g, [slots]; mad.wide.u32 %g, %n, 16, %g;\n"
	"mov.u64 %s, tile; xor.b32 %x1, %t, 33; mad.wide.u32 %other, %x1, 16, %s;\n"
	"mad.wide.u32 %s, %t, 16, %s; cvta.shared.u64 %sg, %s; mov.u64 %l, own;\n"
	"and.b32 %x1, %t, 1; mov.u64 %c, table; mad.wide.u32 %c, %x1, 16, %c;\n";

const struct ptx_type_name *type_with_id(uint32_t id)
{
	for (size_t i = 0; ptx_type_name(i); i++)
		if (ptx_type_name(i)->type.id == id)
			return ptx_type_name(i);
	return NULL;
}

struct instruction_case case_begin(const struct case_set *set, const char *opcode)
{
	return (struct instruction_case){
		.opcode = text_copy(opcode),
		.loads = text_copy(""),
		.stores = text_copy(""),
		.row_bytes = set->threads * sizeof(uint64_t),
	};
}

/* Only the parts of a mov, which have no named type, are in registers of 8 bits. */
static uint32_t register_bits(struct ptx_type type)
{
	return type.bits == 8 && type.id ? 16 : type.bits;
}

const char *case_source(struct instruction_case *one, struct ptx_type type, bool small)
{
	const uint32_t number = one->source_count++,
		       bits = small ? (uint32_t)larger(type.bits, 32) : register_bits(type);
	const uint32_t row = operand_row(type, small, number % POSITIONS);
	const char *name = kept("%%a%u", number);

	if (number < POSITIONS)
		one->source_rows[number] = row;
	if (type.kind == KIND_PREDICATE)
		text_append(&one->loads,
			    ".reg .pred %s; ld.global.b32 %%x3, [%%in+%" PRIu64
			    "]; setp.ne.b32 %s, %%x3, 0;\n",
			    name, row * one->row_bytes, name);
	else
		text_append(&one->loads, ".reg .b%u %s; ld.global.b%u %s, [%%in+%" PRIu64 "];\n",
			    bits, name, bits, name, row * one->row_bytes);
	return name;
}

const char *case_result(struct instruction_case *one, struct ptx_type type)
{
	const uint32_t number = one->result_count++, bits = register_bits(type);
	const char *name = kept("%%d%u", number);

	ck_assert_uint_lt(number, MOST_RESULTS);
	one->result_types[number] = type;
	if (type.kind == KIND_PREDICATE) {
		text_append(&one->loads, ".reg .pred %s;\n", name);
		text_append(&one->stores, "selp.b32 %%x3, 1, 0, %s; st.global.b32 [%%out], %%x3;",
			    name);
	} else {
		text_append(&one->loads, ".reg .b%u %s;\n", bits, name);
		text_append(&one->stores, "st.global.b%u [%%out], %s;", bits, name);
	}
	text_append(&one->stores, " add.u64 %%out, %%out, %" PRIu64 ";\n", one->row_bytes);
	return name;
}

char *cases_module(const struct case_set *set, const struct instruction_case *first, uint64_t count,
		   uint64_t per_kernel)
{
	const uint64_t words = operand_row(type_with_id(B64)->type, false, 0) * first->row_bytes;
	char *text = text_format("%s\n.address_size 64\n.shared .align 1024 .b8 tile[%d];\n"
				 ".const .align 16 .b64 table[4] = {0x8192a3b4c5d6e7f8, "
				 "0x1122334455667788, 0xfedcba9876543210, 0x7f80ff017f80ff01};\n",
				 set->header, TILE_BYTES);

	for (uint64_t i = 0; i < count; i++) {
		if (i % per_kernel == 0)
			text_append(&text,
				    ".visible .entry k%" PRIu64
				    "%smad.wide.u32 %%in16, %%n, 16, %%base;"
				    " add.u64 %%in16, %%in16, %" PRIu64 ";\n",
				    i / per_kernel, prologue, words);
		text_append(&text, "{\n%s%s\n%s}\n%s", first[i].loads, first[i].body,
			    first[i].stores,
			    (i + 1) % per_kernel == 0 || i + 1 == count ? "ret;\n}\n" : "");
	}
	return text;
}

static void case_free(struct instruction_case *one)
{
	free(one->opcode);
	free(one->loads);
	free(one->body);
	free(one->stores);
}

bool case_finish(struct case_set *set, struct instruction_case *one)
{
	char *text = cases_module(set, one, 1, 1);
	struct ptx_module module;
	struct ptx_error error;
	bool too_new = false;

	ck_assert_msg(ptx_module_parse(&module, text, (struct ptx_parse_options){0}, &error),
		      "%s: %s", one->opcode, error.text);
	const bool accepted = !module.kernels.items->gaps.count;
	LIST_EACH(const struct ptx_instruction, in, module.kernels.items->code) {
		too_new |= in->too_new;
		if (in->opcode_length == strlen(one->opcode) &&
		    text_starts(in->opcode, one->opcode)) {
			one->in = *in;
			one->accuracy = ptx_accuracy_of(in);
		}
	}
	if (accepted && !too_new)
		*LIST_ADD(set->cases) = *one;
	else
		case_free(one);
	ptx_module_free(&module);
	free(text);
	return accepted;
}

void cases_free(struct case_set *set)
{
	LIST_EACH(struct instruction_case, one, set->cases)
		case_free(one);
	free(set->cases.items);
}
