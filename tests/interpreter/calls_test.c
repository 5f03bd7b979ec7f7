/* Calls with a stack, structs, generic addresses and the module's variables. */
#include "base/text.h"
#include "interpreter/harness.h"

/* clang-format off */
#define FIBONACCI \
	".func (.reg .b32 %y) fib(.reg .b32 %x) { .reg .pred %low; .reg .b32 %a, %b;" \
	"mov.b32 %y, %x; setp.lt.u32 %low, %x, 2; @%low ret; sub.u32 %a, %x, 1;" \
	"call (%a), fib, (%a); sub.u32 %b, %x, 2; call (%b), fib, (%b); add.u32 %y, %a, %b; }"
#define UNARY(name, operation) \
	".func (.param .b32 y) " name "(.param .b32 x) { .reg .b32 %v; ld.param.b32 %v, [x];" \
	operation "; st.param.b32 [y], %v; }"

static const struct known_answer answers[] = {
	/* Lanes recurse to different depths, and are together again afterwards. */
	{FIBONACCI, "rem.u32 %r1, %t, 13; call (%r0), fib, (%r1); activemask.b32 %r1;"
	 "and.b32 %r0, %r0, %r1;", 0, 89},
	{FIBONACCI, "rem.u32 %r1, %t, 13; call (%r0), fib, (%r1); activemask.b32 %r0;", ~0U, ~0U},
	/* Each level has a local variable of its own, to which the next one adds. */
	{".func down(.reg .b64 %up, .reg .b32 %n) { .local .u32 own; .reg .b64 %a; .reg .b32 %v, %w;"
	 ".reg .pred %more; st.local.u32 [own], %n; cvta.local.u64 %a, own; sub.u32 %v, %n, 1;"
	 "setp.ne.u32 %more, %n, 0; @%more call down, (%a, %v); ld.local.u32 %v, [own];"
	 "ld.u32 %w, [%up]; add.u32 %v, %v, %w; st.u32 [%up], %v; }",
	 "st.u32 [%slot], 0; call down, (%slot, %t); ld.u32 %r0, [%slot];", 0, 703},
	/* Two functions that call each other pass and return a struct. */
	{".func (.param .align 4 .b8 r[12]) even(.param .align 4 .b8 s[12]);"
	 ".func (.param .align 4 .b8 r[12]) odd(.param .align 4 .b8 s[12]) { call (r), even, (s); }"
	 ".func (.param .align 4 .b8 r[12]) even(.param .align 4 .b8 s[12]) { .reg .b32 %n, %v;"
	 ".reg .pred %more; .param .align 4 .b8 next[12]; ld.param.b32 %n, [s]; ld.param.b32 %v, [s+8];"
	 "st.param.b32 [r+4], %v; setp.ne.u32 %more, %n, 0; sub.u32 %n, %n, 1; add.u32 %v, %v, 2;"
	 "st.param.b32 [next], %n; st.param.b32 [next+8], %v; @%more call (r), odd, (next); }",
	 ".param .align 4 .b8 in[12], out[12]; st.param.b32 [in], %t; st.param.b32 [in+8], 5;"
	 "call (out), odd, (in); ld.param.b32 %r0, [out+4];", 5, 79},
	{UNARY("twice", "add.u32 %v, %v, %v") UNARY("next", "add.u32 %v, %v, 1")
	 ".const .u64 first = next;",
	 "ld.const.u64 %d0, [first]; setp.gt.u32 %p0, %t, 35; @%p0 mov.u64 %d0, twice;"
	 ".param .b32 in, out; st.param.b32 [in], %t; like: .callprototype (.param .b32 _) _ (.param .b32 _);"
	 "call (out), %d0, (in), like; ld.param.b32 %r0, [out];", 1, 74},
	{NULL, "rem.u32 %r1, %t, 3; list: .branchtargets a, b, c; brx.idx %r1, list;"
	 "a: mov.b32 %r0, 10; bra end; b: mov.b32 %r0, 20; bra end; c: mov.b32 %r0, 30; end:", 10, 20},
	/* One instruction, whose lanes point into different spaces. */
	{".const .u32 pad, five = 5; .shared .u32 six;",
	 "st.shared.u32 [six], 6; cvta.const.u64 %d0, five; setp.eq.u32 %p0, %t, 37;"
	 "@%p0 cvta.shared.u64 %d0, six; ld.u32 %r0, [%d0];", 5, 6},
	{NULL, "cvta.param.u64 %d0, data; ld.u32 %r0, [%d0+4];", 0x7f00, 0x7f00},
	{".global .u32 cells[2] = {3, 4}; .const .u32 nine = 9;"
	 ".global .u64 pointers[2] = {generic(cells)+4, nine};",
	 "ld.global.v2.u64 {%d0, %d1}, [pointers]; ld.u32 %r0, [%d0]; ld.const.u32 %r1, [%d1];"
	 "mad.lo.u32 %r0, %r0, 10, %r1;", 49, 49},
	/* The harness puts this variable at 2^31. */
	{".global .u32 cell; .global .u8 packed[2] = {0xFF(generic(cell)+5), 0xFF000000(cell)};",
	 "ld.global.u16 %r0, [packed];", 0x8005, 0x8005},
};
/* clang-format on */

START_TEST(threads_get_their_answers)
{
	assert_answer(&answers[_i]);
}
END_TEST

/* Inlined throughout, this would be 2^40 instructions. */
START_TEST(a_deep_tree_of_calls_stays_small)
{
	char *functions = text_copy(".func (.reg .b32 %y) f0(.reg .b32 %x) { mov.b32 %y, %x; }");

	for (int i = 1; i <= 40; i++)
		text_append(
			&functions,
			".func (.reg .b32 %%y) f%d(.reg .b32 %%x) { .reg .pred %%p; .reg .b32 %%a;"
			"add.u32 %%a, %%x, 1; setp.gt.u32 %%p, %%x, 20;"
			"@%%p call (%%y), f%d, (%%a); @!%%p call (%%y), f%d, (%%a); }",
			i, i - 1, i - 1);
	assert_answer(&(struct known_answer){keep(functions), "call (%r0), f40, (%t);", 40, 77});
}
END_TEST

TEST_MAIN(EACH(threads_get_their_answers, answers), ONCE(a_deep_tree_of_calls_stays_small))
