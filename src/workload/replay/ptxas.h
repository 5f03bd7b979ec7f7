/* A toolkit's ptxas, run as a program. */
#ifndef WORKLOAD_REPLAY_PTXAS_H
#define WORKLOAD_REPLAY_PTXAS_H

#include "base/file.h"

/* Such as "13.0.88". The caller frees it. NULL, with the error, if the program is no ptxas. */
char *ptxas_version(const char *program, struct error *error);

/* The caller frees both. */
struct ptxas_result {
	struct contents cubin; /* its bytes are NULL if the PTX was refused */
	text_list log;
	bool crashed;
};

/* False if it could not be run, or was killed. */
bool ptxas_compile(const char *program, const char *ptx, const char *architecture, uint64_t level,
		   struct ptxas_result *result, struct error *error);

#endif
