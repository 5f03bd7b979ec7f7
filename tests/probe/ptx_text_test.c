/* Reading and rewriting PTX. */
#include "base/alloc.h"
#include "kernel/ptx_text.h"
#include "support/suite.h"
#include "workload/probe/rewrite.h"
#include "workload/probe/signature.h"
#include "workload/probe/traits.h"

#define HEAD "// .version 1.0 .target sm_10\n/* .target sm_11 */ .version %s\n.target %s, debug\n"

static const struct {
	const char *version;
	unsigned int architecture;
	const char *new_version;
} targets[] = {
	{"6.0", 61, "6.0"}, {"6.0", 75, "6.3"},	 {"6.0", 90, "7.8"},
	{"8.5", 90, "8.5"}, {"6.0", 120, "8.7"}, {"6.0", 130, "9.2"},
};

START_TEST(a_new_target_gets_a_version_that_knows_it)
{
	const unsigned int architecture = targets[_i].architecture;
	const char *ptx = kept(HEAD, targets[_i].version, "sm_50");

	ck_assert_str_eq(keep(ptx_target(ptx)), "sm_50");
	ck_assert_str_eq(keep(ptx_retargeted(ptx, architecture, 13020)),
			 kept(HEAD, targets[_i].new_version, kept("sm_%u", architecture)));
}
END_TEST

START_TEST(only_unrounded_float_arithmetic_is_kept_from_fusing)
{
	const char *left = "add.s32 a; mul.rz.f64 a; atom.add.f32 a; fma.rn.f32 a; // mul.f32\n"
			   ".pragma \"add.f32\"; mul.wide.u32 a;";

	ck_assert_ptr_null(ptx_of_control(left, false));
	ck_assert_str_eq(keep(ptx_unfused("@p mul.ftz.f32 a;add.f64 b; sub.bf16x2 c;")),
			 "@p mul.rn.ftz.f32 a;add.rn.f64 b; sub.rn.bf16x2 c;");
}
END_TEST

static const char *const signatures[][2] = {
	{".entry k(.param .u64 .ptr .global .align 16 p, .param .f32 f64)", "are u64 f32"},
	{".entry k (\n.param.b8 c, // .param .u32 gone\n.param.u64.ptr.global p\n)", "are b8 u64"},
	{".entry k(.param .align 8 .b8 s[24], .param .u32 v[ 3 ])", "are bytes[24] bytes[12]"},
	{".func k2(.param .u32 a) {} .entry k(.param .s16 a) .maxntid 1 {}", "are s16"},
	{".entry k(.param .b128 a, .param .b8 .align 8 s[8]) .new 1 {}", "are b128 bytes[8]"},
	{".extern .entry j(); .entry k(.param .u8 a); .entry k(.param .u8 a) {}", "are u8"},
	/* The compiler is left to find these mistakes. */
	{".func f() { { ret; } .entry k(.param .u8 a) {}", "are u8"},
	{".entry k(.param .u8 a; .param .s8 b) {}", "are u8 s8"},
	{".entry k(.param .u8 a) .local .b8 d[8]; ret; }", "are u8"},
	{"\" .global .u8 x\n.entry k(.param .u8, .param .f32 b); {", "are u8 f32"},
};

START_TEST(parameters_are_read_in_every_spelling)
{
	struct probe_request request = {.ptx.path = kept("k.ptx")};
	struct error error = {0};

	ck_assert(!signature_match(&request, signatures[_i][0], &error));
	assert_contains(error.reason, signatures[_i][1]);
	ck_assert_str_eq(keep(request.entry), "k");
}
END_TEST

START_TEST(a_plain_name_beats_a_mangled_one_and_overloads_are_refused)
{
	const char *overloads = ".entry _Z1fv() {} .entry _Z1fi() {} .entry _ZN2ns1gEv {}";
	struct probe_request request = {.ptx.path = kept("k.ptx"), .entry = text_copy("f")};
	struct error error = {0};

	ck_assert(signature_match(&request, kept("%s .entry f() {}", overloads), &error));
	ck_assert_str_eq(request.entry, "f");
	ck_assert(!signature_match(&request, overloads, &error));
	assert_contains(error.reason, "several kernels called f");
	text_set(&request.entry, "g");
	ck_assert(signature_match(&request, overloads, &error));
	ck_assert_str_eq(keep(request.entry), "_ZN2ns1gEv");
}
END_TEST

/* The letters stand for fusion, approximations, float sums and open order. */
static const char *const traits[][2] = {
	{"tcgen05.new.f32 {a, b}, [c]; mul.f32 a, b, c; call f;", "f..."},
	{"mul.f32 a, b, c; mov.u64 d, table;", "f..."},
	{"mul.f32 a, b, c; /* call f; */ add .rn .f32 a, a, c;", "...."},
	{"new.approx.f32 a, b;", ".a.."},
	{".loc 1 2 3, function_name g, inlined_at 1 4 5 atom.add.f64 a, [b], c;", "..s."},
	{"@p atom.add.v2.f32 {a, b}, [c], {d, e};", "..s."},
	{"atom.add.v2.f32 {a, b}, [c], {d, e}; st.f32 [c], b;", "..so"},
	{"atom.inc.u32 a, [c], 9; L: new.store [a], 1;", "...o"},
	{"mov.u32 a, // the time\r%clock;", "...o"},
};

START_TEST(traits_need_no_instruction_to_be_known)
{
	const struct ptx_freedoms found =
		traits_of_kernel(kept(".func f(.reg .f32 a) { add.f32 a, a, a; } "
				      ".global .u64 table[1][1] = {{f}}; "
				      ".entry j() { activemask.b32 a; } .entry k() { %s }",
				      traits[_i][0]),
				 "k")
			.freedoms;

	ck_assert_str_eq(kept("%c%c%c%c", found.fusion ? 'f' : '.',
			      found.approximations ? 'a' : '.', found.float_sums ? 's' : '.',
			      found.open_order ? 'o' : '.'),
			 traits[_i][1]);
}
END_TEST

START_TEST(only_line_information_and_other_kernels_are_blanked)
{
	char *ptx = kept(".file 1 \"}\" .entry j(); // a\r.weak .entry j() .pragma \"x\"; {{}}\r\n"
			 ".entry k() { .loc 1 2 3 ret; } .section .debug_info { L: .b8 1 }");

	ptx_make_ascii(ptx);
	ptx_drop_line_information(ptx);
	ck_assert(ptx_keep_only(ptx, "k"));
	ck_assert_str_eq(ptx, kept("%28s\n%34s\n.entry k() { %10s ret; }%34s", "// a", "", "", ""));
	ck_assert(!ptx_keep_only(ptx, "j"));
}
END_TEST

START_TEST(big_endian_utf16_is_text_and_a_stray_nul_is_not)
{
	struct contents wide = {memcpy(allocate(13, 1), "\xfe\xff\0a\0\r\0\n\0\xe9\0b", 12), 12};
	struct error error = {0};
	char binary[] = "a\0b";

	ck_assert(contents_decode(&wide, &error));
	ptx_make_ascii(wide.bytes);
	ck_assert_str_eq(keep(wide.bytes), "a\n  b");
	ck_assert(!contents_decode(&(struct contents){binary, sizeof(binary) - 1}, &error));
}
END_TEST

TEST_MAIN(EACH(a_new_target_gets_a_version_that_knows_it, targets),
	  ONCE(only_unrounded_float_arithmetic_is_kept_from_fusing),
	  EACH(parameters_are_read_in_every_spelling, signatures),
	  ONCE(a_plain_name_beats_a_mangled_one_and_overloads_are_refused),
	  EACH(traits_need_no_instruction_to_be_known, traits),
	  ONCE(only_line_information_and_other_kernels_are_blanked),
	  ONCE(big_endian_utf16_is_text_and_a_stray_nul_is_not))
