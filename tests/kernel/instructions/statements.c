/*
 * What a case does with its opcode. Most follow from the letters of the form's operands. No case
 * has a loop without a bound, an address that depends on data, or a barrier that a thread can miss.
 */
#include "base/text.h"
#include "kernel/instructions/cases.h"

#define INIT(count) "mbarrier.init.shared.b64 [%s], " #count ";"
#define ARRIVE(count) "mbarrier.arrive.shared.b64 %y1, [%s], " #count ";"
#define TEST(state) "mbarrier.test_wait.shared.b64 $P, [%s], " state ";"
#define DONE "mbarrier.inval.shared.b64 [%s];"
#define COPY(sizes) "$i $o [%s], [%in16], " sizes "$h; cp.async.wait_all; $d"

/*
 * The first that fits counts: its words begin the opcode and occur in it.
 *   $o the opcode                $@ the operands by the form's letters
 *   $w, $p sources               $r, $P results, of 32 bits and predicates
 *   $a the slot, in the instruction's space or else in shared memory; $n the name of that space
 *   $i fills the slot, and $d makes it a result     $h the cache policy, if one is needed
 */
/* clang-format off */
static const struct {
	const char *start, *part, *text;
} recipes[] = {
	{"bra", "", "mov.b32 %x0, 1; @%odd $o over; mov.b32 %x0, 2; over: mov.b32 $r, %x0;"},
	{"ret", "", "@%never $o; mov.b32 $r, $w;"},
	{"exit", "", "@%never $o; mov.b32 $r, $w;"},
	{"trap", "", "@%never $o; mov.b32 $r, $w;"},
	{"nanosleep", "", "$o 10;"},
	{"bar", ".warp", "$o %half;"},
	{"bar", ".arrive", "$o 1, 128; bar.sync 0;"},
	{"bar", ".popc", "$o $r, 1, $p; $o $r, 2, 128, !$p;"},
	{"bar", ".red", "$o $P, 1, $p; $o $P, 2, 128, %odd;"},
	{"bar", "", "st.shared.b32 [%s], $w; $o 1; ld.shared.b32 $r, [%other]; $o 2, 128;"},
	{"elect", "", "$o %x0|%p0, -1; vote.sync.ballot.b32 %x1, %p0, -1; mov.b32 $r, %x1;"
	 "mov.b32 $r, %x0; mov.u32 %x1, %laneid; setp.gt.u32 %p0, %x1, 4;"
	 "@%p0 $o %x1|%p0, 0xffffffe0; mov.b32 $r, %x1;"},
	{"cvta", ".param", "cvta.param.u64 %y0, fixed; ld.b32 $r, [%y0+4];"
	 "cvta.to.param.u64 %y1, %y0; ld.param.b32 $r, [%y1+8];"},
	{"cvta", "", "$i cvta$n.u64 %y0, $a; ld.b32 $r, [%y0+4]; cvta.to$n.u64 %y1, %y0;"
	 "ld$n.b32 $r, [%y1+8];"},
	{"isspacep", "", "$o $P, %g; $o $P, %sg; cvta.local.u64 %y0, %l; $o $P, %y0;"
	 "cvta.const.u64 %y0, %c; $o $P, %y0; cvta.param.u64 %y0, fixed; $o $P, %y0;"},
	{"createpolicy", "", "$o %y0, 0.5; ld.global.L2::cache_hint.b32 $r, [%in16], %y0;"},
	{"applypriority", "", "$o [%base], 128;"},
	{"cp.async.mbarrier", "", INIT(2) "$o [$a];" ARRIVE(1) "mov.b32 %x0, 0;"
	 "again: mbarrier.test_wait.shared.b64 %p0, [%s], %y1; add.u32 %x0, %x0, 1;"
	 "setp.lt.and.u32 %p1, %x0, 100, !%p0; @%p1 bra again; mov.pred $P, %p0;" DONE},
	{"cp.async.wait_group", "", "$i cp.async.ca.shared.global [%s], [%in16], 8;"
	 "cp.async.commit_group; $o 0; $d"},
	{"cp", ".ca", COPY("4") COPY("8, 3") COPY("16, $p")},
	{"cp", ".cg", COPY("16") "rem.u32 %x0, %t, 17;" COPY("16, %x0")},
	{"mbarrier.init", "", "$o [$a], 2;" ARRIVE(1) TEST("%y1") ARRIVE(1) TEST("%y1") DONE},
	{"mbarrier.inval", "", INIT(1) "$o [$a];"},
	{"mbarrier.arrive", "", INIT(4) "$o %y0, [$a], 2;" TEST("%y0") ARRIVE(2) TEST("%y0")
	 ARRIVE(2) TEST("%y1") DONE},
	{"mbarrier.pending_count", "", INIT(5) "mbarrier.arrive.noComplete.shared.b64 %y0, [%s], 2;"
	 "$o $r, %y0;" DONE},
	{"mbarrier.test_wait", ".parity", INIT(1) "$o $P, [$a], 0;" ARRIVE(1) "$o $P, [$a], 0;" DONE},
	{"mbarrier.test_wait", "", INIT(2) ARRIVE(1) "$o $P, [$a], %y1;" ARRIVE(1)
	 "$o $P, [$a], %y1;" DONE},
	{"mbarrier.try_wait", ".parity", INIT(1) "$o $P, [$a], 0, 1;" ARRIVE(1) "$o $P, [$a], 0;" DONE},
	{"mbarrier.try_wait", "", INIT(2) ARRIVE(1) "$o $P, [$a], %y1, 1;" ARRIVE(1)
	 "$o $P, [$a], %y1;" DONE},
	{"ldmatrix", "", "$i bar.warp.sync -1; $o $@; bar.warp.sync -1;"},
	{"stmatrix", "", "$i bar.warp.sync -1; $o $@; bar.warp.sync -1; $d"},
	{"wgmma.wait_group", "", "$o 0;"},
	{"subc", "", "sub.cc.u32 %x0, $w, $w; $o $@; subc.u32 $r, 0, 0;"},
	{"addc", "", "add.cc.u32 %x0, $w, $w; $o $@; addc.u32 $r, 0, 0;"},
	{"madc", "", "add.cc.u32 %x0, $w, $w; $o $@; addc.u32 $r, 0, 0;"},
	{"sub.cc", "", "$o $@; subc.u32 $r, 0, 0;"},
	{"", ".cc", "$o $@; addc.u32 $r, 0, 0;"},
	{"", "", "$o $@;"},
};
/* clang-format on */

struct writer {
	struct instruction_case *one;
	const struct ptx_form *form;
	const struct ptx_instruction *in;
	const char *space, *slot;
	char *afterwards;
};

static struct ptx_type type_of(uint32_t id)
{
	return type_with_id(id)->type;
}

static void find_slot(struct writer *writer)
{
	static const char *const spaces[][2] = {
		[PTX_GLOBAL] = {".global", "%g"},  [PTX_SHARED] = {".shared", "%s"},
		[PTX_LOCAL] = {".local", "%l"},	   [PTX_CONST] = {".const", "%c"},
		[PTX_PARAM] = {".param", "fixed"},
	};
	const uint32_t named = (uint32_t)(writer->in->modifiers & SPACES);
	const uint32_t space =
		named & MOD(SHARED) || !named ? PTX_SHARED : (uint32_t)__builtin_ctz(named);

	writer->space = spaces[space][0];
	writer->slot = named ? spaces[space][1] : "%sg";
}

/* A store or an atomic finds operands in its slot, and what it leaves there is a result. */
static const char *address(struct writer *writer)
{
	const struct ptx_instruction *in = writer->in;
	const char *name = writer->form->name;
	const bool in_global = !(in->modifiers & SPACES & ~MOD(GLOBAL));
	const char *space = in_global ? ".global" : writer->space;
	const char *slot = in_global ? "%g" : writer->slot;

	if (writer->form->effect == EFFECT_ALIGNED || in->modifiers & (MOD(CONST) | MOD(PARAM)))
		return kept("[%s]", writer->slot);
	if (in_global && (*name == 'l' || *name == 'p'))
		return text_equal(name, "ldu") ? "[%base+8192]" : "[%in16]";
	for (uint32_t i = 0; in->type.bits && i < vector_length(in); i++) {
		const uint32_t bits = in->type.bits, offset = i * bits / 8;
		const char *source = case_source(writer->one, in->type, false);

		text_append(&writer->one->loads, "st%s.b%u [%s+%u], %s;\n", space, bits, slot,
			    offset, source);
		text_append(&writer->afterwards, "ld%s.b%u %s, [%s+%u];", space, bits,
			    case_result(writer->one, in->type), slot, offset);
	}
	return kept("[%s]", slot);
}

static const char *vector(struct writer *writer, struct ptx_type type, uint64_t length,
			  bool results)
{
	char *text = NULL;

	for (uint64_t i = 0; i < length; i++)
		text_append(&text, "%s%s", i ? ", " : "",
			    results ? case_result(writer->one, type)
				    : case_source(writer->one, type, false));
	return keep(text);
}

static struct ptx_type type_for(char letter, const struct ptx_instruction *in)
{
	if (strchr("wW", letter))
		return (struct ptx_type){in->type.kind, 2 * in->type.bits};
	if (strchr("eE", letter))
		return (struct ptx_type){KIND_BITS, in->type.bits / (in->type.bits == 32   ? 2
								     : in->type.bits == 64 ? 4
											   : 2)};
	if (strchr("PpO", letter))
		return type_of(PRED);
	if (strchr("nuorR", letter))
		return type_of(U32);
	return strchr("ct", letter) ? in->source_type : in->type;
}

static const char *operand(struct writer *writer, const char *letter)
{
	const struct ptx_instruction *in = writer->in;
	const struct ptx_type type = type_for(*letter, in);
	const bool is_result = strchr("dwnPDeroO", *letter);

	if (writer->form->effect == EFFECT_WARP_SYNC && !letter[1])
		return text_equal(writer->form->name, "shfl") ? "-1" : "%half";
	switch (*letter) {
	case 'a':
		return address(writer);
	case 'i':
		return "0xb4";
	case 'Q':
		return "%y3";
	case 'o':
	case 'O':
		return kept("%s|%s", case_result(writer->one, type),
			    case_result(writer->one, type_of(PRED)));
	case 'e':
	case 'E':
		return kept("{%s}", vector(writer, type, in->type.bits / type.bits, is_result));
	case 'r':
	case 'R':
		return kept("{%s}", vector(writer, type, in->variant, is_result));
	default:
		ck_assert_msg(strchr("dwnPDsWupSmctx", *letter), "%s needs a recipe",
			      writer->one->opcode);
		if (strchr("DS", *letter) && in->modifiers & VECTORS)
			return kept("{%s}", vector(writer, type, vector_length(in), is_result));
		return vector(writer, type, 1, is_result);
	}
}

static const char *operands(struct writer *writer)
{
	char *text = text_copy("");

	for (const char *letter = writer->form->operands; *letter && *letter != 'k'; letter++)
		text_append(&text, "%s%s", *text ? ", " : "", operand(writer, letter));
	return keep(text);
}

static const char *filling(struct writer *writer)
{
	if (writer->in->modifiers & MOD(CONST))
		return "";
	return kept("st%s.v2.b64 [%s], {%s};", writer->space,
		    text_equal(writer->slot, "%sg") ? "%s" : writer->slot,
		    vector(writer, type_of(B64), 2, false));
}

static const char *expansion(struct writer *writer, char key)
{
	switch (key) {
	case 'o':
		return writer->one->opcode;
	case '@':
		return operands(writer);
	case 'a':
		return writer->slot;
	case 'n':
		return writer->space;
	case 'h':
		return writer->in->modifiers & MOD(HINT) ? ", %y3" : "";
	case 'i':
		return filling(writer);
	case 'd':
		return kept("ld.shared.v2.b64 {%s}, [%%s];", vector(writer, type_of(B64), 2, true));
	default:
		return vector(writer, type_of(strchr("pP", key) ? PRED : U32), 1,
			      strchr("rP", key));
	}
}

static void expand(struct writer *writer, const char *recipe)
{
	for (const char *mark; (mark = strchr(recipe, '$')); recipe = mark + 2)
		text_append(&writer->one->body, "%.*s%s", (int)(mark - recipe), recipe,
			    expansion(writer, mark[1]));
	text_append(&writer->one->body, "%s%s", recipe,
		    keep(writer->afterwards) ? writer->afterwards : "");
}

void write_statements(struct instruction_case *one, const struct ptx_form *form,
		      const struct ptx_instruction *in)
{
	struct writer writer = {one, form, in};
	size_t i = 0;

	find_slot(&writer);
	if (in->modifiers & MOD(HINT))
		text_append(&one->loads, "createpolicy.fractional.L2::evict_last.b64 %%y3;\n");
	while (!text_starts(one->opcode, recipes[i].start) || !strstr(one->opcode, recipes[i].part))
		i++;
	expand(&writer, recipes[i].text);
}

void add_special_registers(struct case_set *set)
{
	static const char *const names[] = {
		"tid.x",       "tid.y",	      "ntid.x",	     "ntid.z",	    "ctaid.x",
		"ctaid.z",     "nctaid.x",    "nctaid.y",    "laneid",	    "lanemask_eq",
		"lanemask_lt", "lanemask_le", "lanemask_ge", "lanemask_gt", "dynamic_smem_size",
	};
	struct instruction_case one = case_begin(set, "mov.b32");

	for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
		text_append(&one.body, "mov.b32 %s, %%%s;", case_result(&one, type_of(U32)),
			    names[i]);
	ck_assert(case_finish(set, &one));
}
