#include "workload/probe/builds.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/jit.h"
#include "workload/probe/digest.h"
#include "workload/probe/ptx_text.h"
#include "workload/probe/ptxas.h"

static const uint64_t top_levels[COMPILER_COUNT] = {[COMPILER_JIT] = 4, [COMPILER_PTXAS] = 3};

bool compilers_open(struct compilers *compilers, struct session *session)
{
	struct probes *probes = session->record->probes;
	struct gpu *gpu = &session->gpu;
	uint64_t major;
	uint64_t minor;
	int version;

	if (!gpu_attribute(gpu, DEVICE_CAPABILITY_MAJOR, &major) ||
	    !gpu_attribute(gpu, DEVICE_CAPABILITY_MINOR, &minor) ||
	    !GPU_CALL(gpu, version, &version))
		return false;
	*compilers = (struct compilers){session, (unsigned int)(10 * major + minor),
					(unsigned int)version};
	probes->ptxas = text_copy(session->job->probe.ptxas);
	if (probes->ptxas)
		probes->ptxas_version = ptxas_version(probes->ptxas, &session->error);
	return session->error.code == CODE_NONE;
}

static char *own_target(const struct compilers *compilers)
{
	return text_format("sm_%u", compilers->architecture);
}

static unsigned long architecture_of(const char *target)
{
	return text_starts(target, "sm_") ? strtoul(target + strlen("sm_"), NULL, 10) : 0;
}

static struct probe_build *add_build(struct probe *probe, enum compiler compiler,
				     const char *target, uint64_t level)
{
	struct probe_build *build = schema_init(&probe_build_schema, LIST_ADD(probe->builds));

	build->compiler = compiler;
	build->target = text_copy(target);
	build->level = level;
	return build;
}

/* With --jit-opt, only that level, or the compiler's highest. */
static void add_levels(const struct job *job, struct probe *probe, enum compiler compiler,
		       const char *target)
{
	const uint64_t last = smaller(job->jit_level, top_levels[compiler]);

	for (uint64_t level = job->jit_level == UNKNOWN ? 0 : last; level <= last; level++)
		add_build(probe, compiler, target, level);
}

/* A user's PTX may hold what only its own target allows, such as a shfl without .sync. */
static bool suits_target(const struct compilers *compilers, const char *ptx, const char *target)
{
	struct probe_build trial;
	struct build_code code;

	schema_init(&probe_build_schema, &trial);
	trial.target = text_copy(target);

	const bool suits = build_compile(compilers, &trial, ptx, &code) && code.module;

	build_code_free(&compilers->session->gpu, &code);
	schema_clear(&probe_build_schema, &trial);
	return suits;
}

bool builds_list(const struct compilers *compilers, struct probe *probe, const char *ptx)
{
	const struct job *job = compilers->session->job;
	const enum compiler last = job->probe.ptxas ? COMPILER_PTXAS : COMPILER_JIT;
	char *written = ptx_target(ptx);
	char *own = own_target(compilers);
	const bool has_two = architecture_of(written) < compilers->architecture &&
			     (!probe->file || suits_target(compilers, ptx, own));

	for (enum compiler compiler = COMPILER_JIT; compiler <= last; compiler++) {
		add_levels(job, probe, compiler, written);
		if (has_two)
			add_levels(job, probe, compiler, own);
	}
	free(own);
	free(written);
	return compilers->session->error.code == CODE_NONE;
}

void builds_list_unfused(struct probe *probe)
{
	const uint64_t count = probe->builds.count;

	for (uint64_t i = 0; i < count; i++) {
		const struct probe_build twin = probe->builds.items[i];

		add_build(probe, twin.compiler, twin.target, twin.level)->unfused = true;
	}
}

static bool compile_by_jit(struct gpu *gpu, struct probe_build *build, const char *ptx,
			   struct build_code *code)
{
	struct contents cubin = {0};

	*code = (struct build_code){text_copy(ptx), build->level};

	const bool ok = jit_load(gpu, ptx, build->level, &code->module, &build->log) &&
			(!code->module || jit_link(gpu, ptx, build->level, &cubin));

	build->code_hash = digest_of_code(&cubin);
	free(cubin.bytes);
	return ok;
}

static bool compile_by_ptxas(const struct compilers *compilers, struct probe_build *build,
			     const char *ptx, struct build_code *code)
{
	struct session *session = compilers->session;
	struct contents cubin;
	/* A target such as sm_90a is this device's too, and must be asked for by name. */
	char *architecture = architecture_of(build->target) == compilers->architecture
				     ? text_copy(build->target)
				     : own_target(compilers);
	const bool ok = ptxas_compile(session->job->probe.ptxas, ptx, architecture, build->level,
				      &cubin, &build->log, &session->error);

	free(architecture);
	*code = (struct build_code){cubin.bytes, UNKNOWN};
	build->code_hash = digest_of_code(&cubin);
	return ok && (!code->image ||
		      jit_load(&session->gpu, code->image, UNKNOWN, &code->module, &build->log));
}

bool build_compile(const struct compilers *compilers, struct probe_build *build, const char *ptx,
		   struct build_code *code)
{
	char *written = ptx_target(ptx);
	char *text =
		text_equal(written, build->target)
			? text_copy(ptx)
			: ptx_retargeted(ptx, compilers->architecture, compilers->cuda_version);
	const bool ok = build->compiler == COMPILER_JIT
				? compile_by_jit(&compilers->session->gpu, build, text, code)
				: compile_by_ptxas(compilers, build, text, code);

	if (ok)
		build->compiled = code->module ? ANSWER_YES : ANSWER_NO;
	free(text);
	free(written);
	return ok;
}

bool build_code_reload(struct gpu *gpu, struct build_code *code)
{
	text_list log = {0};
	const bool ok = jit_load(gpu, code->image, code->jit_level, &code->module, &log);

	texts_free(&log);
	return ok && (code->module || fail(gpu->error, CODE_DRIVER_ERROR,
					   "the driver refused code that it had taken before"));
}

void build_code_unload(struct gpu *gpu, struct build_code *code)
{
	/* A failure stays in the GPU's error, which ends the job. */
	if (code->module)
		(void)GPU_CALL(gpu, module_unload, code->module);
	code->module = NULL;
}

void build_code_free(struct gpu *gpu, struct build_code *code)
{
	build_code_unload(gpu, code);
	free(code->image);
	*code = (struct build_code){0};
}
