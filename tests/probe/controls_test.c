/* The controls for float fusion and the order of sums must not hide a miscompile. */
#include "base/text.h"
#include "support/beyond_cpu.h"
#include "support/program.h"
#include "workload/probe/fused.h"

static void write_kernel(const char *ptx)
{
	(void)run_shell("", "echo '%s' >k.ptx", ptx);
}

static char *kernel_of(const char *body)
{
	return keep(text_format(
		".version 7.0 .target sm_80 .address_size 64 .entry k(.param .u64 out) { "
		".reg .f32 %%a, %%b, %%c; .reg .b32 %%r; .reg .b64 %%at; .reg .pred %%p; "
		"ld.param.u64 %%at, [out]; %s ret; }",
		body));
}

/* The square of 1 + 2^-12 loses its last term, 2^-24, when it is rounded. */
static const struct {
	const char *body;
	enum fused_side side;
	const char *result;
} fusions[] = {
	{"mul.f32 %b, %a, %a; sub.f32 %c, %b, 0f3F801000;", FUSE_NONE, "0"},
	{"mul.f32 %a, %a, %a; sub.f32 %c, %a, 0f3F801000;", FUSE_RIGHT, "0x33800000"},
	{"mul.f32 %b, %a, %a; sub.f32 %c, %b, %b;", FUSE_LEFT, "0x33800000"},
	{"mul.f32 %b, %a, %a; sub.f32 %c, %b, %b;", FUSE_RIGHT, "0xb3800000"},
	{"mul.f32 %b, %a, %a; neg.f32 %a, %b; L: add.f32 %c, %b, %a;", FUSE_LEFT, "0x33800000"},
	{"mul.f32 %b, %a, %a; neg.f32 %c, %b; add.f32 %c, %c, 0f3F801000;", FUSE_LEFT,
	 "0xb3800000"},
	{"mul.rn.f32 %b, %a, %a; sub.f32 %c, %b, %b;", FUSE_LEFT, "0"},
	{"mul.f32 %b, %a, %a; mov.f32 %b, %a; sub.f32 %c, %b, %a;", FUSE_LEFT, "0"},
	{"mov.f32 %b, %a; bra L; mul.f32 %b, %a, %a; L: sub.f32 %c, %b, %a;", FUSE_LEFT, "0"},
};

START_TEST(fusions_are_written_out_as_a_compiler_may_make_them)
{
	const char *body = keep(text_format(
		"mov.f32 %%a, 0f3F800800; %s st.global.f32 [%%at], %%c;", fusions[_i].body));

	write_kernel(keep(ptx_fused(kernel_of(body), "k", fusions[_i].side)));

	const struct run run = run_program(
		"", "probe --ptx k.ptx --block 1 --arg list:u32:1 --expect 1=list:u32:%s -f json",
		fusions[_i].result);

	assert_code(&run, NULL);
}
END_TEST

START_TEST(wrong_signs_do_not_cancel_in_a_sum)
{
	write_kernel(kernel_of(BEYOND_THE_CPU
			       "mov.u32 %r, %tid.x; cvt.rn.f32.u32 %a, %r; neg.f32 %b, %a; "
			       "red.global.add.f32 [%at], %b;"));

	const struct run run = run_program("miscompile=2-4:neg.f32:k",
					   "probe --ptx k.ptx --block 64 --arg zero:4:f32 -f json");

	assert_code(&run, "wrong-data");
	ck_assert_uint_gt(count_at(run.json, "gpus.0.probes.kernels.0.builds.7.wrong_runs"), 0);
}
END_TEST

TEST_MAIN(EACH(fusions_are_written_out_as_a_compiler_may_make_them, fusions),
	  ONCE(wrong_signs_do_not_cancel_in_a_sum))
