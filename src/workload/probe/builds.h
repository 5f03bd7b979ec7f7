/* The ways in which a probe is compiled: by each compiler, for each target, at each level. */
#ifndef WORKLOAD_PROBE_BUILDS_H
#define WORKLOAD_PROBE_BUILDS_H

#include "workload/session.h"

struct compilers {
	struct session *session;
	unsigned int architecture; /* the device's, such as 90 */
	unsigned int cuda_version;
};

/* What a build runs. Zeroed, it is nothing. */
struct build_code {
	char *image;	    /* PTX for the JIT, or a cubin */
	uint64_t jit_level; /* UNKNOWN for a cubin */
	cuda_module module; /* NULL while it is not loaded */
};

/* Notes the ptxas in the record, if the job has one. Errors here are the session's. */
bool compilers_open(struct compilers *compilers, struct session *session);

/* Adds a build that has not run for each way. */
bool builds_list(const struct compilers *compilers, struct probe *probe, const char *ptx);

/* Adds a twin without float fusion for each build. */
void builds_list_unfused(struct probe *probe);

/* Notes the outcome in the build. One that is refused is no error, and is not loaded. */
bool build_compile(const struct compilers *compilers, struct probe_build *build, const char *ptx,
		   struct build_code *code);

/* Loads it anew, with its variables as they start. */
bool build_code_reload(struct gpu *gpu, struct build_code *code);
void build_code_unload(struct gpu *gpu, struct build_code *code);
void build_code_free(struct gpu *gpu, struct build_code *code);

#endif
