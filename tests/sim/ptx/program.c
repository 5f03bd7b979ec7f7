#include "program.h"

#include <stdlib.h>
#include <string.h>

#include "../exec/clock.h"
#include "../exec/running.h"

static uint32_t units_of(const struct ptx_instruction *in)
{
	const uint32_t types = in->type.id | in->source_type.id;
	const uint32_t doubles = types & F64 ? 1 << UNIT_FP64 : 0;
	const uint32_t halves = types & (HALVES | BFLOATS) ? 1 << UNIT_FP16 : 0;

	if (in->matrix && in->role != ROLE_MEMORY)
		return 1 << UNIT_TENSOR;
	if (in->role != ROLE_ARITHMETIC && in->role != ROLE_EXCHANGE)
		return 0;
	if (in->modifiers & (MOD(APPROX) | MOD(FULL)))
		return 1 << UNIT_SFU;
	if (doubles || halves)
		return doubles | halves;
	return types & F32 ? 1 << UNIT_FP32 : 1 << UNIT_INT;
}

static enum data_path path_of(const struct ptx_instruction *in)
{
	const char *name = in->form->name;
	const modifier_set space = in->modifiers & SPACES;

	if (is_bulk(in))
		return in->modifiers & MOD(GLOBAL) ? PATH_TMA : PATH_CLUSTER;
	if (in->modifiers & MOD(CLUSTER_SHARED) &&
	    (strcmp(name, "ld") == 0 || strcmp(name, "st") == 0 || strcmp(name, "atom") == 0))
		return PATH_CLUSTER;
	if (strcmp(name, "cp") == 0 && in->modifiers & (MOD(CA) | MOD(CACHE)))
		return PATH_ASYNC_COPY;
	if (strcmp(name, "ldmatrix") == 0 || strcmp(name, "stmatrix") == 0)
		return PATH_MATRIX_LOAD;
	if (strcmp(name, "tex") == 0)
		return PATH_TEXTURE;
	if (strcmp(name, "ld") == 0 && space == MOD(CONST))
		return PATH_CONSTANT;
	if (strcmp(name, "ld") == 0 && (!space || space == MOD(LOCAL)))
		return PATH_LOCAL_MEMORY;
	if (strcmp(name, "atom") == 0 && (space == MOD(SHARED) || in->type.kind == KIND_FLOAT))
		return PATH_SHARED_ATOMICS;
	return PATH_NONE;
}

static void find_traits(struct kernel *kernel)
{
	LIST_EACH(const struct ptx_instruction, in, kernel->ptx->code) {
		struct traits *traits = &kernel->traits[in->number];

		traits->units = units_of(in);
		traits->path = path_of(in);
		traits->unit_ns = clock_cost(in, traits->units);
		traits->has_rules = kernel->has_wgmma || has_rules(in);
		traits->has_sequel = traits->flips_result || in->matrix ||
				     in->role == ROLE_MEMORY || in->form->effect == EFFECT_SPECIAL;
	}
}

static void add_kernel(struct program *program, struct ptx_kernel *ptx,
		       const struct compiler *compiler)
{
	struct kernel *kernel = APPEND(program->kernels, program->kernel_count);

	*kernel = (struct kernel){
		.ptx = ptx,
		.module = program->module,
		.traits = allocate(ptx->code.count, sizeof(*kernel->traits)),
		.exposed_bits = allocate(ptx->registers.count, 1),
		.name = ptx->name,
		.max_threads = ptx->max_threads ? LESSER(ptx->max_threads, THREADS_PER_BLOCK)
						: THREADS_PER_BLOCK,
		.max_registers = ptx->max_registers ? ptx->max_registers : UINT32_MAX,
	};
	for (uint32_t i = 0; i < ptx->registers.count; i++) {
		const struct ptx_register *declared = &ptx->registers.items[i];

		if (declared->stem && declared->type.kind != KIND_PREDICATE)
			kernel->exposed_bits[i] = (uint8_t)declared->type.bits;
	}
	LIST_EACH(const struct ptx_instruction, in, ptx->code) {
		kernel->has_wgmma |= in->role == ROLE_WARPGROUP;
		kernel->has_bulk |= is_bulk(in);
	}
	spare_steering_registers(kernel);
	miscompile_kernel(kernel, compiler);
	find_traits(kernel);
}

/* A .func is decoded by itself too, so that its errors are found even if nothing calls it. */
cuda_status program_compile(struct program *program, const char *text, struct compiler *compiler)
{
	struct ptx_module *module = allocate(1, sizeof(*module));
	struct ptx_error error;
	const bool parsed = ptx_module_parse(
		module, text, (struct ptx_parse_options){.with_functions = true}, &error);
	const cuda_status status = check_module(module, parsed ? NULL : &error, compiler);

	*program = (struct program){.module = module};
	if (status != DRIVER_OK) {
		program_free(program);
		return status;
	}
	LIST_EACH(struct ptx_kernel, kernel, module->kernels)
		if (kernel->is_entry)
			add_kernel(program, kernel, compiler);
	return DRIVER_OK;
}

void program_free(struct program *program)
{
	for (uint32_t i = 0; i < program->kernel_count; i++) {
		free(program->kernels[i].traits);
		free(program->kernels[i].exposed_bits);
	}
	free(program->kernels);
	ptx_module_free(program->module);
	free(program->module);
	*program = (struct program){0};
}

uint64_t *variable_addresses(const struct ptx_module *module, uint64_t start)
{
	uint64_t *addresses = allocate(module->variables.count, sizeof(*addresses));

	for (uint64_t i = 0; i < module->variables.count; i++)
		addresses[i] = start + module->variables.items[i].offset;
	return addresses;
}

uint8_t *program_image(const struct program *program, uint64_t start)
{
	uint64_t *addresses = variable_addresses(program->module, start);
	uint8_t *image = allocate(program->module->variable_bytes, 1);

	for (uint32_t i = 0; i < program->module->variables.count; i++)
		ptx_variable_fill(program->module, i, addresses,
				  image + program->module->variables.items[i].offset);
	free(addresses);
	return image;
}
