#include <fnmatch.h>

/* The kinds of arithmetic, and the tests and benchmarks that run them. */
#include "workload/compute/compute.h"
#include "workload/compute/state.h"

/* The chips TU116 and TU117 run mma on other units, and only the card's name tells them apart. */
static const char *why_no_tensor_cores(const struct gpu_record *gpu)
{
	static const char *const names[] = {"*GTX*", "*MX[0-9]*", "* T[0-9][0-9][0-9]*",
					    "*CMP 30HX*"};

	for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
		if (device_capability(&gpu->device) == 75 &&
		    fnmatch(names[i], text_or(gpu->name, ""), 0) == 0)
			return "this model has no tensor cores";
	return NULL;
}

static const char *why_no_fp8(const struct gpu_record *gpu)
{
	return device_has_tcgen05(&gpu->device)
		       ? "this GPU runs FP8 mma as FP16, and its own FP8 needs tcgen05"
		       : NULL;
}

static const struct arithmetic_kind
	fp32_operations = {NULL, {&fp32_mix}},
	fp64_operations = {NULL, {&fp64_mix}}, fp16_operations = {NULL, {&fp16_mix}},
	int_operations = {NULL, {&int_mix}}, sfu_operations = {NULL, {&sfu_mix}},
	registers = {NULL, {&held_registers}}, fp32 = {"fp32", {&fp32_fma}, .not_if_brief = true},
	fp64 = {"fp64", {&fp64_fma}, .not_if_brief = true},
	tensor_fp16 = {"tensor-fp16",
		       {&hopper_fp16, &ampere_fp16, &turing_fp16, &volta_fp16},
		       .why_emulated = why_no_tensor_cores},
	tensor_bf16 = {"tensor-bf16", {&hopper_bf16, &ampere_bf16}},
	tensor_tf32 = {"tensor-tf32", {&hopper_tf32, &ampere_tf32}},
	tensor_int8 = {"tensor-int8",
		       {&hopper_int8, &ampere_int8, &turing_int8},
		       .why_emulated = why_no_tensor_cores},
	tensor_fp8 = {"tensor-fp8", {&hopper_fp8, &ada_fp8}, .why_emulated = why_no_fp8},
	tensor_fp64 = {"tensor-fp64", {&hopper_fp64, &ampere_fp64}};

/* A card without these instructions has nothing left untested, so no row lists them as skipped. */
static const struct arithmetic_kind uniform_operations = {NULL,
							  {&uniform_mix},
							  .not_if_brief = true},
				    branches = {NULL, {&branch_mix}, .not_if_brief = true},
				    bf16_operations = {NULL, {&bf16_mix}, .not_if_brief = true},
				    fp8_operations = {NULL, {&fp8_mix}, .not_if_brief = true};

#define WITH(...) \
	.kinds = (const struct arithmetic_kind *const[]){__VA_ARGS__, NULL}, \
	.skip_reason = compute_skip_reason, .open = compute_open, .close = compute_close

#define COMPUTE(id, name, summary, ...) \
	DEFINE_TEST(id, name, "compute", summary, .run = compute_run, .sweeps = 2, \
		    .needs_no_memory = true, WITH(__VA_ARGS__))

COMPUTE(compute_fp32, "fp32", "wrong single-precision fma, division, roots and conversions",
	&fp32_operations, &fp32);
COMPUTE(compute_fp64, "fp64", "the same in double precision", &fp64_operations, &fp64);
COMPUTE(compute_fp16, "fp16", "wrong half-precision arithmetic, and conversions to BF16 and FP8",
	&fp16_operations, &bf16_operations, &fp8_operations);
COMPUTE(compute_int, "int", "wrong integer and bit operations, shuffles, votes and branches",
	&int_operations, &uniform_operations, &branches);
COMPUTE(compute_sfu, "sfu", "wrong approximate functions: ex2, lg2, sin, cos, rcp and roots",
	&sfu_operations);
COMPUTE(compute_tensor, "tensor", "wrong matrix products, in each type that the tensor cores have",
	&tensor_fp16, &tensor_bf16, &tensor_tf32, &tensor_int8, &tensor_fp8, &tensor_fp64);
COMPUTE(compute_registers, "registers", "bad cells in any multiprocessor's register file",
	&registers);

COMPUTE(bench_fp32, "fp32", "single-precision fma", &fp32);
COMPUTE(bench_fp64, "fp64", "double-precision fma", &fp64);
COMPUTE(bench_tensor_fp16, "tensor-fp16", "tensor cores in FP16, summing in FP32", &tensor_fp16);
COMPUTE(bench_tensor_bf16, "tensor-bf16", "tensor cores in BF16", &tensor_bf16);
COMPUTE(bench_tensor_tf32, "tensor-tf32", "tensor cores in TF32", &tensor_tf32);
COMPUTE(bench_tensor_int8, "tensor-int8", "tensor cores in INT8", &tensor_int8);
COMPUTE(bench_tensor_fp8, "tensor-fp8", "tensor cores in FP8 (E4M3)", &tensor_fp8);
COMPUTE(bench_tensor_fp64, "tensor-fp64", "tensor cores in FP64", &tensor_fp64);

const struct test compute_full_load = {
	.name = "full-load",
	.group = "load",
	.summary = "faults that need the most power: memory and arithmetic at once",
	.run = full_load_run,
	.sweeps = 16,
	/* A kind that is too slow on this GPU to heat it loses its turn. */
	WITH(&tensor_bf16, &tensor_fp16, &tensor_tf32, &tensor_fp64, &fp32),
};

const struct test compute_load_steps = {
	.name = "load-steps",
	.group = "load",
	.summary = "faults on steps between idle and the most power, on all GPUs at once",
	.run = load_steps_run,
	.sweeps = 150,
	WITH(&tensor_fp16, &fp32),
};
