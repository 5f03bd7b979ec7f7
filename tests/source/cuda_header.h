/* Compiles only if src/driver/cuda_api.h agrees with cuda.h. See declarations.sh. */
#include "driver/cuda_replay_api.h"

#ifdef THEIR_HEADER

/* This makes cuda.h declare every version of each function under its own name. */
#define __CUDA_API_VERSION_INTERNAL
#include THEIR_HEADER

#define SAME_VALUE(ours, theirs, value) _Static_assert((int)(ours) == (int)(theirs), #theirs);
CUDA_CONSTANTS(SAME_VALUE)
CUDA_REPLAY_CONSTANTS(SAME_VALUE)

_Static_assert(sizeof(struct cuda_uuid) == sizeof(CUuuid), "CUuuid");
#define cuda_uuid CUuuid_st

#define SAME_SHAPE(ours, our_member, theirs, their_member) \
	_Static_assert(sizeof(struct ours) == sizeof(theirs) && \
			       offsetof(struct ours, our_member) == \
				       offsetof(theirs, their_member), \
		       #theirs);
SAME_SHAPE(cuda_resource, address, CUDA_RESOURCE_DESC, res.linear.devPtr)
SAME_SHAPE(cuda_resource, format, CUDA_RESOURCE_DESC, res.linear.format)
SAME_SHAPE(cuda_resource, channels, CUDA_RESOURCE_DESC, res.linear.numChannels)
SAME_SHAPE(cuda_resource, width, CUDA_RESOURCE_DESC, res.linear.sizeInBytes)
SAME_SHAPE(cuda_resource, width, CUDA_RESOURCE_DESC, res.pitch2D.width)
SAME_SHAPE(cuda_resource, height, CUDA_RESOURCE_DESC, res.pitch2D.height)
SAME_SHAPE(cuda_resource, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes)
SAME_SHAPE(cuda_resource, flags, CUDA_RESOURCE_DESC, flags)
SAME_SHAPE(cuda_sampling, filter, CUDA_TEXTURE_DESC, filterMode)
SAME_SHAPE(cuda_sampling, flags, CUDA_TEXTURE_DESC, flags)
#define cuda_resource CUDA_RESOURCE_DESC_st
#define cuda_sampling CUDA_TEXTURE_DESC_st
#define cuda_view CUDA_RESOURCE_VIEW_DESC_st

#define SAME_TYPE(ours, theirs, parameters) \
	_Static_assert(__builtin_types_compatible_p(__typeof__(theirs), cuda_status parameters), \
		       #theirs);
CUDA_FUNCTIONS(SAME_TYPE)

SAME_SHAPE(cuda_launch_attribute, value, CUlaunchAttribute, value)
SAME_SHAPE(cuda_launch_config, attribute_count, CUlaunchConfig, numAttrs)
SAME_SHAPE(cuda_backing_properties, flags, CUmemAllocationProp, allocFlags)
SAME_SHAPE(cuda_access, flags, CUmemAccessDesc, flags)
SAME_SHAPE(cuda_tensor_map, opaque, CUtensorMap, opaque)
#define cuda_tensor_map CUtensorMap_st
#define cuda_launch_config CUlaunchConfig_st
#define cuda_backing_properties CUmemAllocationProp_st
#define cuda_access CUmemAccessDesc_st
#define cuda_location CUmemLocation_st
CUDA_REPLAY_FUNCTIONS(SAME_TYPE)
CUDA_NEWER_FUNCTIONS(SAME_TYPE)

#endif
