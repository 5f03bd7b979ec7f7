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
SAME_LAYOUT(nvml_memory_2, used, nvmlMemory_v2_t, used)
SAME_LAYOUT(nvml_repairs, tpc_pending, nvmlRepairStatus_v1_t, bTpcRepairPending)
SAME_LAYOUT(nvml_unrepairable, flag, nvmlUnrepairableMemoryStatus_v1_t, bUnrepairableMemory)
SAME_LAYOUT(nvml_sram, threshold_exceeded, nvmlEccSramErrorStatus_v1_t, bThresholdExceeded)
SAME_LAYOUT(nvml_fabric, health, nvmlGpuFabricInfo_v2_t, healthMask)
SAME_LAYOUT(nvml_feature, enabled, nvmlGridLicensableFeature_t, featureEnabled)
SAME_LAYOUT(nvml_features, items, nvmlGridLicensableFeatures_t, gridLicensableFeatures)
SAME_LAYOUT(nvml_process, pid, nvmlProcessInfo_v2_t, pid)
SAME_LAYOUT(nvml_field, status, nvmlFieldValue_t, nvmlReturn)
SAME_LAYOUT(nvml_event, data, nvmlEventData_t, eventData)

SAME_VALUE(MONITOR_VERSION(nvml_memory_2, 2U), nvmlMemory_v2, 0)
SAME_VALUE(MONITOR_VERSION(nvml_repairs, 1U), nvmlRepairStatus_v1, 0)
SAME_VALUE(MONITOR_VERSION(nvml_fabric, 2U), nvmlGpuFabricInfo_v2, 0)
SAME_VALUE(MONITOR_VERSION(nvml_sram, 1U), nvmlEccSramErrorStatus_v1, 0)

/* Some of their structs have no tag, so `struct ours` has to become their typedef. */
#define struct
#define nvml_pci nvmlPciInfo_t
#define nvml_memory nvmlMemory_t
#define nvml_memory_2 nvmlMemory_v2_t
#define nvml_repairs nvmlRepairStatus_v1_t
#define nvml_unrepairable nvmlUnrepairableMemoryStatus_v1_t
#define nvml_sram nvmlEccSramErrorStatus_v1_t
#define nvml_fabric nvmlGpuFabricInfoV_t
#define nvml_features nvmlGridLicensableFeatures_t
#define nvml_process nvmlProcessInfo_v2_t
#define nvml_field nvmlFieldValue_t
#define nvml_event nvmlEventData_t

#define SAME_TYPE(ours, theirs, parameters) \
	_Static_assert(__builtin_types_compatible_p(__typeof__(theirs), nvml_status parameters), \
		       #theirs);
NVML_FUNCTIONS(SAME_TYPE)
#undef struct

#endif
