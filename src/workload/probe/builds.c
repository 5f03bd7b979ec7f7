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
	struct contents cubin;

	schema_init(&probe_build_schema, &trial);
	trial.target = text_copy(target);

	const bool suits = build_compile(compilers, &trial, ptx, &cubin) && cubin.bytes;

	free(cubin.bytes);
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

static bool run_compiler(const struct compilers *compilers, struct probe_build *build,
			 const char *ptx, struct contents *cubin)
{
	struct session *session = compilers->session;

	if (build->compiler == COMPILER_JIT)
		return jit_compile(&session->gpu, ptx, build->level, cubin, &build->log);

	/* A target such as sm_90a is this device's too, and must be asked for by name. */
	char *architecture = architecture_of(build->target) == compilers->architecture
				     ? text_copy(build->target)
				     : own_target(compilers);
	const bool ok = ptxas_compile(session->job->probe.ptxas, ptx, architecture, build->level,
				      cubin, &build->log, &session->error);

	free(architecture);
	return ok;
}

/* The driver may turn down the code of a ptxas that is newer than itself. */
static bool try_loading(struct gpu *gpu, struct probe_build *build, struct contents *cubin)
{
	cuda_module module;
	const cuda_status status = gpu->cuda->module_load(&module, cubin->bytes);

	if (!jit_refused(status))
		return cuda_check(gpu->cuda, status, cuda_symbols.module_load, gpu->error) &&
		       GPU_CALL(gpu, module_unload, module);
	texts_add(&build->log, "the driver cannot load this machine code (error %u)", status);
	free(cubin->bytes);
	*cubin = (struct contents){0};
	return true;
}

bool build_compile(const struct compilers *compilers, struct probe_build *build, const char *ptx,
		   struct contents *cubin)
{
	char *written = ptx_target(ptx);
	char *text =
		text_equal(written, build->target)
			? text_copy(ptx)
			: ptx_retargeted(ptx, compilers->architecture, compilers->cuda_version);
	const bool ok = run_compiler(compilers, build, text, cubin) &&
			(!cubin->bytes || try_loading(&compilers->session->gpu, build, cubin));

	if (ok) {
		build->compiled = cubin->bytes ? ANSWER_YES : ANSWER_NO;
		build->code_hash = digest_of_code(cubin);
	}
	free(text);
	free(written);
	return ok;
}
