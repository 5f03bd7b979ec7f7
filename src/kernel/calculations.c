#include "kernel/calculations.h"

#define SCALAR(name, module) \
	const struct calculation name = {{&module_##module, #name, COMPUTE_THREADS}, \
					 &reference_##name}

/* FP8 sums have few bits, so many layers would round the products away. */
#define MATRIX(name, module, operand, sum, ...) \
	static const struct reference reference_##name = {SM_UNIT_TENSOR, NULL, &number_##operand, \
							  &number_##sum, __VA_ARGS__}; \
	SCALAR(name, module)
#define DEEP 256, false
#define SHALLOW 16, false

COMPUTE_MODULE(scalar, &int_mix.kernel, &sfu_mix.kernel, &fp32_mix.kernel, &fp64_mix.kernel,
	       &held_registers.kernel);
SCALAR(int_mix, scalar);
SCALAR(sfu_mix, scalar);
SCALAR(fp32_mix, scalar);
SCALAR(fp64_mix, scalar);
SCALAR(held_registers, scalar);

COMPUTE_MODULE(products, &fp32_fma.kernel, &fp64_fma.kernel);
SCALAR(fp32_fma, products);
SCALAR(fp64_fma, products);

COMPUTE_MODULE(half, &fp16_mix.kernel);
SCALAR(fp16_mix, half);

COMPUTE_MODULE(control, &uniform_mix.kernel, &branch_mix.kernel);
SCALAR(uniform_mix, control);
SCALAR(branch_mix, control);

COMPUTE_MODULE(bfloat, &bf16_mix.kernel);
SCALAR(bf16_mix, bfloat);

COMPUTE_MODULE(fp8, &fp8_mix.kernel);
SCALAR(fp8_mix, fp8);

COMPUTE_MODULE(volta, &volta_fp16.kernel);
MATRIX(volta_fp16, volta, fp16, fp32, DEEP, "mma.m8n8k4.f16", 2, 2, 8, LAYOUT_QUADS);

COMPUTE_MODULE(turing, &turing_fp16.kernel, &turing_int8.kernel);
MATRIX(turing_fp16, turing, fp16, fp32, DEEP, "mma.m16n8k8.f16", 2, 1, 4);
MATRIX(turing_int8, turing, int8, int32, DEEP, "mma.m8n8k16.s8", 1, 1, 2);

COMPUTE_MODULE(ampere, &ampere_fp16.kernel, &ampere_bf16.kernel, &ampere_tf32.kernel,
	       &ampere_int8.kernel, &ampere_fp64.kernel);
MATRIX(ampere_fp16, ampere, fp16, fp32, DEEP, "mma.m16n8k16.f16", 4, 2, 4);
MATRIX(ampere_bf16, ampere, bf16, fp32, DEEP, "mma.m16n8k16.bf16", 4, 2, 4);
MATRIX(ampere_tf32, ampere, tf32, fp32, DEEP, "mma.m16n8k8.tf32", 4, 2, 4);
MATRIX(ampere_int8, ampere, int8, int32, DEEP, "mma.m16n8k32.s8", 4, 2, 4);
MATRIX(ampere_fp64, ampere, fp64, fp64, DEEP, "mma.m8n8k4.f64", 1, 1, 2);

COMPUTE_MODULE(ada, &ada_fp8.kernel);
MATRIX(ada_fp8, ada, fp8, fp32, SHALLOW, "mma.m16n8k32.e4m3", 4, 2, 4);

COMPUTE_MODULE(hopper, &hopper_fp16.kernel, &hopper_bf16.kernel, &hopper_tf32.kernel,
	       &hopper_int8.kernel, &hopper_fp8.kernel, &hopper_fp64.kernel);
MATRIX(hopper_fp16, hopper, fp16, fp32, DEEP, "wgmma.m64n128k16.f16", 4, 2, 64, LAYOUT_WARP_GROUP);
MATRIX(hopper_bf16, hopper, bf16, fp32, DEEP, "wgmma.m64n128k16.bf16", 4, 2, 64, LAYOUT_WARP_GROUP);
MATRIX(hopper_tf32, hopper, tf32, fp32, DEEP, "wgmma.m64n128k8.tf32", 4, 2, 64, LAYOUT_WARP_GROUP);
MATRIX(hopper_int8, hopper, int8, int32, DEEP, "wgmma.m64n128k32.s8", 4, 2, 64, LAYOUT_WARP_GROUP);
MATRIX(hopper_fp8, hopper, fp8, fp32, SHALLOW, "wgmma.m64n128k32.e4m3", 4, 2, 64,
       LAYOUT_WARP_GROUP);
MATRIX(hopper_fp64, hopper, fp64, fp64, DEEP, "mma.m16n8k8.f64", 4, 2, 4);

const struct calculation *const all_calculations[] = {
	&held_registers, &int_mix,     &sfu_mix,     &fp32_mix,	   &fp32_fma,	 &fp64_mix,
	&fp64_fma,	 &fp16_mix,    &uniform_mix, &branch_mix,  &bf16_mix,	 &fp8_mix,
	&volta_fp16,	 &turing_fp16, &turing_int8, &ampere_fp16, &ampere_bf16, &ampere_tf32,
	&ampere_int8,	 &ampere_fp64, &ada_fp8,     &hopper_fp16, &hopper_bf16, &hopper_tf32,
	&hopper_int8,	 &hopper_fp8,  &hopper_fp64, NULL,
};
