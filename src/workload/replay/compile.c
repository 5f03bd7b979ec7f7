#include "workload/replay/compile.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "kernel/jit.h"
#include "kernel/ptx_text.h"
#include "workload/replay/hash.h"
#include "workload/replay/ptxas.h"

static bool compile_by_jit(struct gpu *gpu, const char *ptx, struct compile_options options,
			   struct compiled *code)
{
	struct contents cubin = {0};

	*code = (struct compiled){.image = text_copy(ptx), .jit_level = options.level};

	const bool ok =
		jit_load(gpu, ptx, options.level, &code->module, &code->log) &&
		(!code->module || !options.wants_hash || jit_link(gpu, ptx, options.level, &cubin));

	code->hash = hash_of_code(&cubin);
	free(cubin.bytes);
	return ok;
}

static bool compile_by_ptxas(struct gpu *gpu, const char *ptx, struct compile_options options,
			     struct compiled *code)
{
	struct ptxas_result result;
	/* A target such as sm_90a is this device's too, and must be asked for by name. */
	char *architecture = ptx_architecture(ptx) == gpu->architecture
				     ? ptx_target(ptx)
				     : text_format("sm_%" PRIu64, gpu->architecture);
	const bool ok =
		ptxas_compile(options.ptxas, ptx, architecture, options.level, &result, gpu->error);

	free(architecture);
	*code = (struct compiled){.image = result.cubin.bytes,
				  .jit_level = UNKNOWN,
				  .log = result.log,
				  .hash = hash_of_code(&result.cubin),
				  .crashed = result.crashed};
	return ok &&
	       (!code->image || jit_load(gpu, code->image, UNKNOWN, &code->module, &code->log));
}

bool code_compile(struct gpu *gpu, const char *ptx, struct compile_options options,
		  struct compiled *code)
{
	char *retargeted = NULL;
	int version;

	*code = (struct compiled){0};
	if (options.for_own_target) {
		if (!GPU_CALL(gpu, version, &version))
			return false;
		ptx = retargeted =
			ptx_retargeted(ptx, (unsigned int)gpu->architecture, (unsigned int)version);
	}

	const bool ok =
		(options.ptxas ? compile_by_ptxas : compile_by_jit)(gpu, ptx, options, code);

	free(retargeted);
	return ok;
}

bool code_reload(struct gpu *gpu, struct compiled *code)
{
	text_list log = {0};
	const bool ok = jit_load(gpu, code->image, code->jit_level, &code->module, &log);

	texts_free(&log);
	return ok && (code->module || fail(gpu->error, CODE_DRIVER_ERROR,
					   "the driver refused code that it had taken before"));
}

void code_unload(struct gpu *gpu, struct compiled *code)
{
	/* A failure stays in the GPU's error, which ends the job. */
	if (code->module)
		(void)GPU_CALL(gpu, module_unload, code->module);
	code->module = NULL;
}

void code_free(struct gpu *gpu, struct compiled *code)
{
	code_unload(gpu, code);
	free(code->image);
	free(code->hash);
	texts_free(&code->log);
	*code = (struct compiled){0};
}
