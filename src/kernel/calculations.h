/* The kernels of ptx/compute, each with its C reference. */
#ifndef KERNEL_CALCULATIONS_H
#define KERNEL_CALCULATIONS_H

#include "kernel/path.h"
#include "reference/arithmetic.h"

struct calculation {
	struct kernel kernel;
	const struct reference *ref;
	const struct path *path; /* NULL but for a kernel of ptx/datapath */
};

/* Defines module_NAME for the embedded PTX of that name, with these kernels. */
#define COMPUTE_MODULE(name, ...) \
	extern const char ptx_##name[]; \
	static const struct module module_##name = {ptx_##name, KERNELS(__VA_ARGS__), \
						    .has_no_sink = true}

extern const struct calculation int_mix, sfu_mix, fp32_mix, fp32_fma, fp64_mix, fp64_fma, fp16_mix,
	held_registers, uniform_mix, branch_mix, bf16_mix, fp8_mix;
extern const struct calculation volta_fp16, turing_fp16, turing_int8, ampere_fp16, ampere_bf16,
	ampere_tf32, ampere_int8, ampere_fp64, ada_fp8, hopper_fp16, hopper_bf16, hopper_tf32,
	hopper_int8, hopper_fp8, hopper_fp64;

/* Ends with NULL. Kernels for the functional units that all others rely on come first. */
extern const struct calculation *const all_calculations[];

#endif
