/* For programs that are linked to the driver, as a user's may be. */
#ifndef TESTS_CAPTURE_DRIVER_CALLS_H
#define TESTS_CAPTURE_DRIVER_CALLS_H

#include <stdio.h>
#include <stdlib.h>

#include "driver/cuda_replay_api.h"

#define DECLARE(ours, theirs, parameters) cuda_status theirs parameters;
CUDA_FUNCTIONS(DECLARE)
CUDA_REPLAY_FUNCTIONS(DECLARE)
CUDA_NEWER_FUNCTIONS(DECLARE)
#undef DECLARE
cuda_status cuMemAllocManaged(cuda_address *address, size_t bytes, unsigned int flags);

enum { EXIT_CALL_FAILED = 3 };

static inline void must_succeed(cuda_status status, const char *call)
{
	if (status == DRIVER_OK)
		return;
	(void)fprintf(stderr, "error %u from %s\n", status, call);
	exit(EXIT_CALL_FAILED);
}

#define MUST(call) must_succeed(call, #call)

#endif
