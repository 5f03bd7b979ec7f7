/* Compiles only if src/driver/cuda_api.h agrees with cuda.h. See declarations.sh. */
#include "driver/cuda_api.h"

#ifdef THEIR_HEADER

/* This makes cuda.h declare every version of each function under its own name. */
#define __CUDA_API_VERSION_INTERNAL
#include THEIR_HEADER

#define SAME_VALUE(ours, theirs, value) _Static_assert((int)(ours) == (int)(theirs), #theirs);
CUDA_CONSTANTS(SAME_VALUE)

_Static_assert(sizeof(struct cuda_uuid) == sizeof(CUuuid), "CUuuid");
#define cuda_uuid CUuuid_st

#define SAME_TYPE(ours, theirs, parameters) \
	_Static_assert(__builtin_types_compatible_p(__typeof__(theirs), cuda_status parameters), \
		       #theirs);
CUDA_FUNCTIONS(SAME_TYPE)

#endif
