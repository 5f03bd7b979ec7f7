/* The program with one instruction of its embedded PTX changed must fail, on a real GPU too. */
#include <stdlib.h>

#include "base/text.h"
#include "support/program.h"

/* Each edit keeps the text's length. */
static const struct {
	const char *edit;
	const char *test;
} mutants[] = {
	{"s/fma.rn.f32 %result32, %a/fma.rz.f32 %result32, %a/", "fp32"},
	{"s/div.rn.f64 %result64, %c/div.rz.f64 %result64, %c/", "fp64"},
	{"s/cvt.rn.f16.f32 %lower/cvt.rz.f16.f32 %lower/", "fp16"},
	{"s/fma.rn.f32 %sum17,/fma.rz.f32 %sum17,/", "fp32"},
	{"0,/fma.rn.f64 %sum5,/s|fma.rn.f64 %sum5,|//a.rn.f64 %sum5,|", "fp64"},
	{"s|add.rn.f32 %result32, %tiny|//d.rn.f32 %result32, %tiny|", "fp32"},
	{"s|brev.b32 %result32|//ev.b32 %result32|", "int"},
	{"s|abs.s32 %result32|neg.s32 %result32|", "int"},
	{"s|xor.pred %choice8,|and.pred %choice8,|", "int"},
	{"s|@%leaves bra|//leaves bra|", "int"},
	{"s/cvt.rn.bf16x2.f32 %result32, %tiny/cvt.rz.bf16x2.f32 %result32, %tiny/", "fp16"},
	{"s/fma.rn.f64 %sum15,/fma.rz.f64 %sum15,/", "fp64"},
	{"s/cos.approx/sin.approx/", "sfu"},
	{"s|not.b32 %held100,|//t.b32 %held100,|", "registers"},
	{"/mma.sync.*{%sum0,/s|mma|//a|; /wgmma.mma_async.*%descriptor1/s|wgmma|//mma|", "tensor"},
};

START_TEST(a_changed_kernel_fails_and_the_card_is_not_blamed)
{
	const bool is_real = text_equal(getenv("TEST_GPU"), "real");
	const struct run run = run_shell(
		is_real ? REAL_GPU : "",
		"LC_ALL=C sed '%s' \"$(command -v gpumemstress)\" >mutant && chmod +x mutant && "
		"CUDA_CACHE_DISABLE=1 ./mutant check -d 0 --level standard -t %s -f json",
		mutants[_i].edit, mutants[_i].test);

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "unknown");
}
END_TEST

TEST_MAIN(EACH(a_changed_kernel_fails_and_the_card_is_not_blamed, mutants))
