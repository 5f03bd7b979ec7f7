/* Compiles only if src/driver/nvml_api.h agrees with nvml.h. See declarations.sh. */
#include <stddef.h>

#include "driver/nvml_api.h"

#ifdef THEIR_HEADER

/* This makes nvml.h declare every version of each function under its own name. */
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include THEIR_HEADER

#define SAME_VALUE(ours, theirs, value) _Static_assert((long)(ours) == (long)(theirs), #theirs);
NVML_CONSTANTS(SAME_VALUE)

#define SAME_LAYOUT(ours, our_member, theirs, their_member) \
	_Static_assert(sizeof(struct ours) == sizeof(theirs) && \
			       offsetof(struct ours, our_member) == \
				       offsetof(theirs, their_member), \
		       #theirs);
SAME_LAYOUT(nvml_pci, subsystem_id, nvmlPciInfo_t, pciSubSystemId)
SAME_LAYOUT(nvml_memory, free, nvmlMemory_t, free)
SAME_LAYOUT(nvml_process, pid, nvmlProcessInfo_v2_t, pid)
SAME_LAYOUT(nvml_field, status, nvmlFieldValue_t, nvmlReturn)
SAME_LAYOUT(nvml_event, data, nvmlEventData_t, eventData)

#define nvml_pci nvmlPciInfo_st
#define nvml_memory nvmlMemory_st
#define nvml_process nvmlProcessInfo_v2_st
#define nvml_field nvmlFieldValue_st
#define nvml_event nvmlEventData_st

#define SAME_TYPE(ours, theirs, parameters) \
	_Static_assert(__builtin_types_compatible_p(__typeof__(theirs), nvml_status parameters), \
		       #theirs);
NVML_FUNCTIONS(SAME_TYPE)

#endif
