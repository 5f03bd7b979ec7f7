/* A module as the simulated driver holds it: the interpreter's, with what faults and clocks need.
 */
#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H

#include "../machine/settings.h"
#include "driver/cuda_api.h"
#include "interpreter/module.h"

enum { MESSAGE_SIZE = 256 };

/* What the simulator knows of one instruction. */
struct traits {
	double unit_ns;
	uint32_t units;	     /* a bit for each enum unit that makes its results */
	enum data_path path; /* by which it moves data */
	bool flips_result;   /* by a miscompile */
	bool has_rules;	     /* beyond that its registers must have been written */
	bool has_sequel;     /* there is more to do afterwards than to note what it wrote */
};

struct kernel {
	struct ptx_kernel *ptx;
	const struct ptx_module *module;
	struct traits *traits;
	/* For each register, its width if a fault can strike it, and else 0. */
	uint8_t *exposed_bits;
	bool has_wgmma, has_bulk;

	/* As the driver reports them. */
	const char *name;
	uint64_t max_threads, max_registers;
};

struct program {
	struct ptx_module *module;
	struct kernel *kernels;
	uint32_t kernel_count;
};

struct compiler {
	const struct gpu_settings *gpu;
	uint32_t newest_ptx, level;
	bool *holds_bad_code; /* whether a kernel has been loaded where bad-code= strikes */
	char message[MESSAGE_SIZE];
};

/* On failure the compiler's message says why, and there is nothing to free. */
cuda_status program_compile(struct program *program, const char *text, struct compiler *compiler);
void program_free(struct program *program);

/* For a module whose memory starts there. The caller frees both. */
uint64_t *variable_addresses(const struct ptx_module *module, uint64_t start);
uint8_t *program_image(const struct program *program, uint64_t start);

/* refusal.c: `error` is NULL if the text was parsed. */
cuda_status check_module(const struct ptx_module *module, const struct ptx_error *error,
			 struct compiler *compiler);

/* Whether its opcode begins with these whole words, such as "mad.lo". */
bool has_prefix(const struct ptx_instruction *in, const char *prefix);
void miscompile_kernel(struct kernel *kernel, const struct compiler *compiler);
void spare_steering_registers(struct kernel *kernel);

#endif
