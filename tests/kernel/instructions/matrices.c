/* mma, wmma and wgmma in every shape, on numbers whose sums are exact in any order. */
#include <inttypes.h>

#include "base/text.h"
#include "kernel/instructions/cases.h"

enum { INT8 = S8 | U8, FP8 = E4M3 | E5M2, WMMA_STRIDE = 32, WGMMA_COLUMNS = 32 };

static const struct ptx_type_name *sum_of(uint32_t factor)
{
	return type_with_id(factor & INT8 ? S32 : factor == F64 ? F64 : F32);
}

/* Of 8-bit types, A has one and B the other. */
static const struct ptx_type_name *partner_of(uint32_t factor)
{
	return type_with_id(factor & INT8 ? INT8 ^ factor : factor & FP8 ? FP8 ^ factor : factor);
}

static uint32_t registers_for(struct ptx_type type, uint32_t elements)
{
	return elements / LANES / elements_per_register(type);
}

static const char *sources(struct instruction_case *one, struct ptx_type type, uint32_t elements)
{
	char *text = NULL;

	for (uint32_t i = 0; i < registers_for(type, elements); i++)
		text_append(&text, "%s%s", i ? ", " : "", case_source(one, type, true));
	return keep(text);
}

/* With `filled` they start with values. */
static const char *sums(struct instruction_case *one, struct ptx_type type, uint32_t elements,
			bool filled)
{
	char *text = NULL;

	for (uint32_t i = 0; i < elements / LANES; i++) {
		const char *name = case_result(one, type);

		if (filled)
			text_append(&one->body, "mov.b32 %s, %s;", name,
				    case_source(one, type, true));
		text_append(&text, "%s%s", i ? ", " : "", name);
	}
	return keep(text);
}

static void finish(struct case_set *set, struct instruction_case *one)
{
	const char *opcode = kept("%s", one->opcode);

	ck_assert_msg(case_finish(set, one), "the interpreter refuses %s", opcode);
}

static void add_mma(struct case_set *set, const struct ptx_mma_shape *shape, uint32_t id)
{
	const struct ptx_type_name *a = type_with_id(id), *b = partner_of(id), *sum = sum_of(id);
	const uint32_t products = id == F16 && shape->m == 8 ? 4 : 1;
	const uint32_t m = products * shape->m, k = shape->k;
	struct instruction_case one = case_begin(
		set, kept("mma.sync.aligned.m%un8k%u.row.col%s%s%s%s%s", shape->m, k,
			  id == S8 ? ".satfinite" : "", sum->text, a->text, b->text, sum->text));

	text_append(&one.body, "%s {%s}, ", one.opcode, sums(&one, sum->type, m * 8, false));
	text_append(&one.body, "{%s}, ", sources(&one, a->type, m * k));
	text_append(&one.body, "{%s}, ", sources(&one, b->type, products * k * 8));
	text_append(&one.body, "{%s};", sources(&one, sum->type, m * 8));
	finish(set, &one);
}

/* Declares the registers of a fragment, and loads them from the operands. */
static const char *load_fragment(struct instruction_case *one, char which, const char *words,
				 const struct ptx_type_name *of, uint32_t elements)
{
	const uint32_t count = of->type.id == F16 ? 8 : registers_for(of->type, elements);
	const uint32_t row = operand_row(of->type, true, (uint32_t)(which - 'a'));
	char *list = NULL;

	for (uint32_t i = 0; i < count; i++)
		text_append(&list, "%s%%f%c%u", i ? ", " : "", which, i);
	text_append(&one->body,
		    ".reg .b%d %%f%c<8>; add.u64 %%y0, %%base, %" PRIu64 ";\n"
		    "wmma.load.%c.sync.aligned%s.global%s {%s}, [%%y0], %d;\n",
		    of->type.id == F64 ? 64 : 32, which, row * one->row_bytes, which, words,
		    of->text, list, WMMA_STRIDE);
	return keep(list);
}

/* Which thread holds which element is open, so the sums are compared in memory. */
static void add_wmma(struct case_set *set, const struct ptx_wmma_shape *shape, uint32_t id,
		     bool by_rows)
{
	const struct ptx_type_name *factor = type_with_id(id), *sum = sum_of(id);
	const uint32_t m = shape->m, n = shape->n, k = shape->k;
	const char *size = kept(".m%un%uk%u", m, n, k);
	const char *first = by_rows ? ".row" : ".col", *second = by_rows ? ".col" : ".row";
	struct instruction_case one = case_begin(
		set, kept("wmma.mma.sync.aligned%s%s%s%s%s%s", first, second, size, sum->text,
			  id == F16 ? "" : kept("%s%s", factor->text, factor->text), sum->text));
	const char *a = load_fragment(&one, 'a', kept("%s%s", first, size), factor, m * k);
	const char *b = load_fragment(&one, 'b', kept("%s%s", second, size), factor, k * n);
	const char *c = load_fragment(&one, 'c', kept("%s%s", first, size), sum, m * n);

	text_append(
		&one.body,
		"%s {%s}, {%s}, {%s}, {%s};\nbar.sync 0; shr.u32 %%x0, %%t, 5; mov.u64 %%y0, tile;"
		"mad.wide.u32 %%y0, %%x0, 1024, %%y0;\n"
		"wmma.store.d.sync.aligned%s%s.shared%s [%%y0], {%s};\nbar.sync 0;"
		"and.b32 %%x0, %%t, 31; mad.wide.u32 %%y0, %%x0, %u, %%y0;",
		one.opcode, c, a, b, c, second, size, sum->text, c, sum->type.bits / 8);
	for (uint32_t i = 0; i < m * n / LANES; i++)
		text_append(&one.body, "ld.shared%s %s, [%%y0+%u];", sum->text,
			    case_result(&one, sum->type), i * LANES * sum->type.bits / 8);
	text_append(&one.body, "bar.sync 0;");
	finish(set, &one);
}

static void fill_tile(struct instruction_case *one, struct ptx_type type)
{
	text_append(&one->body, "bar.sync 0; mov.u64 %%y0, tile; mad.wide.u32 %%y1, %%t, 4, %%y0;");
	for (uint32_t at = 0; at < TILE_BYTES; at += 4 * CASE_THREADS)
		text_append(&one->body, "st.shared.b32 [%%y1+%u], %s;", at,
			    case_source(one, type, true));
	text_append(&one->body, "fence.proxy.async; bar.sync 0;\n");
}

/* The variant's bits choose the swizzle (two), A in registers, and transposition. */
static void add_wgmma(struct case_set *set, uint32_t id, uint64_t variant)
{
	static const uint64_t pitches[] = {16, 128, 64, 32};
	const struct ptx_type_name *factor = type_with_id(id), *sum = sum_of(id);
	const uint64_t swizzle = variant % 4, pitch = pitches[swizzle];
	const uint64_t leading = swizzle ? 16 * pitch : 128, stride = swizzle ? 8 * pitch : 256;
	const bool in_registers = variant & 4, transposed = variant & 8;
	const uint32_t k = 256 / factor->type.bits;
	struct instruction_case one =
		case_begin(set, kept("wgmma.mma_async.sync.aligned.m64n%dk%u%s%s%s", WGMMA_COLUMNS,
				     k, sum->text, factor->text, factor->text));

	fill_tile(&one, factor->type);
	const char *d = sums(&one, sum->type, 16 * WGMMA_COLUMNS, true);
	const char *a = in_registers ? kept("{%s}", sources(&one, factor->type, 16 * k)) : "%y0";
	text_append(
		&one.body,
		"shr.u64 %%y0, %%y0, 4; and.b64 %%y0, %%y0, 0x3fff; or.b64 %%y0, %%y0, %#" PRIx64
		";\nwgmma.fence.sync.aligned;\n%s {%s}, %s, %%y0, %%odd%s",
		leading >> 4 << 16 | stride >> 4 << 32 | swizzle << 62, one.opcode, d, a,
		id & INT8     ? ""
		: swizzle % 2 ? ", -1, 1"
			      : ", 1, 1");
	for (int i = in_registers; factor->type.bits == 16 && i < 2; i++)
		text_append(&one.body, ", %d", transposed);
	text_append(&one.body,
		    ";\nwgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
		    "bar.sync 0;");
	finish(set, &one);
}

void add_matrix_products(struct case_set *set)
{
	for (size_t t = 0; ptx_type_name(t); t++) {
		const uint32_t id = ptx_type_name(t)->type.id;
		const uint64_t variants = id & (F16 | BF16) ? 16 : id & (TF32 | INT8 | FP8) ? 8 : 0;

		for (size_t i = 0; ptx_mma_shape(i); i++)
			if (ptx_mma_shape(i)->types & id)
				add_mma(set, ptx_mma_shape(i), id);
		for (size_t i = 0; ptx_wmma_shape(i / 2); i++)
			if (ptx_wmma_shape(i / 2)->types & id)
				add_wmma(set, ptx_wmma_shape(i / 2), id, i % 2);
		for (uint64_t variant = 0; variant < variants; variant++)
			add_wgmma(set, id, variant);
	}
}
