/* The matrix product at its full size, on a real GPU. */
#include "support/program.h"

static const char *const commands[] = {"check -t gemm", "check -t gemm --jit-opt 0",
				       "bench -t gemm-bf16 --passes 3",
				       "stress -t gemm --duration 2s"};

START_TEST(products_are_right)
{
	const struct run run = run_program(REAL_GPU, "%s --device 0 -f json", commands[_i]);

	if (at(run.json, "gpus.0.skipped.gemm") || at(run.json, "gpus.0.skipped.gemm-bf16")) {
		skip_case("this GPU is too old for a matrix product");
		return;
	}
	assert_code(&run, NULL);
	ck_assert_uint_eq(length_at(run.json, "gpus.0.skipped"), 0);
	ck_assert(number_at(run.json, "gpus.0.results.gemm-bf16.tflops.median") > 0);
}
END_TEST

TEST_MAIN(EACH(products_are_right, commands))
