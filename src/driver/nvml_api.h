/*
 * Our own declarations of the read-only part of NVML that we use. Each list gives our name and
 * NVIDIA's; tests/source/nvml_header.h holds them to nvml.h.
 */
#ifndef DRIVER_NVML_API_H
#define DRIVER_NVML_API_H

typedef unsigned int nvml_status;
typedef struct nvmlDevice_st *nvml_device;
typedef struct nvmlEventSet_st *nvml_events;

struct nvml_pci {
	char short_bus_id[16];
	unsigned int domain;
	unsigned int bus;
	unsigned int device;
	unsigned int device_id;
	unsigned int subsystem_id;
	char bus_id[32];
};

struct nvml_memory {
	unsigned long long total;
	unsigned long long free;
	unsigned long long used;
};

/* The version of a struct that carries its own. */
#define MONITOR_VERSION(type, number) ((unsigned int)sizeof(struct type) | (number) << 24)

/* Unlike the first, it does not count what the driver reserves as used. */
struct nvml_memory_2 {
	unsigned int version;
	unsigned long long total;
	unsigned long long reserved;
	unsigned long long free;
	unsigned long long used;
};

struct nvml_repairs {
	unsigned int version;
	unsigned int channel_pending;
	unsigned int tpc_pending;
};

struct nvml_unrepairable {
	unsigned int flag;
};

struct nvml_sram {
	unsigned int version;
	unsigned long long counts[11];
	unsigned int threshold_exceeded;
};

struct nvml_fabric {
	unsigned int version;
	unsigned char cluster[16];
	nvml_status status; /* once the state is "completed" */
	unsigned int clique;
	unsigned char state;
	unsigned int health;
};

struct nvml_feature {
	unsigned int code;
	unsigned int licensed;
	char licence[128];
	char product[128];
	unsigned int enabled;
	unsigned int expiry[4];
};

struct nvml_features {
	int can_be_licensed;
	unsigned int count;
	struct nvml_feature items[3];
};

struct nvml_process {
	unsigned int pid;
	unsigned long long used_bytes;
	unsigned int gpu_instance;
	unsigned int compute_instance;
};

struct nvml_field {
	unsigned int id;
	unsigned int scope;
	long long timestamp;
	long long latency;
	unsigned int type;
	nvml_status status;
	union {
		double real;
		unsigned int narrow;
		unsigned long long wide;
	} value;
};

struct nvml_event {
	nvml_device device;
	unsigned long long type;
	unsigned long long data;
	unsigned int gpu_instance;
	unsigned int compute_instance;
};

/* clang-format off */
#define NVML_CONSTANTS(X) \
	X(MONITOR_OK, NVML_SUCCESS, 0) \
	X(MONITOR_UNINITIALIZED, NVML_ERROR_UNINITIALIZED, 1) \
	X(MONITOR_INVALID_ARGUMENT, NVML_ERROR_INVALID_ARGUMENT, 2) \
	X(MONITOR_NOT_SUPPORTED, NVML_ERROR_NOT_SUPPORTED, 3) \
	X(MONITOR_NO_PERMISSION, NVML_ERROR_NO_PERMISSION, 4) \
	X(MONITOR_TOO_SMALL, NVML_ERROR_INSUFFICIENT_SIZE, 7) \
	X(MONITOR_NO_DRIVER, NVML_ERROR_DRIVER_NOT_LOADED, 9) \
	X(MONITOR_TIMEOUT, NVML_ERROR_TIMEOUT, 10) \
	X(MONITOR_BAD_INFOROM, NVML_ERROR_CORRUPTED_INFOROM, 14) \
	X(MONITOR_GPU_LOST, NVML_ERROR_GPU_IS_LOST, 15) \
	X(MONITOR_RESET_REQUIRED, NVML_ERROR_RESET_REQUIRED, 16) \
	X(MONITOR_WRONG_VERSION, NVML_ERROR_ARGUMENT_VERSION_MISMATCH, 25) \
	X(MONITOR_UNKNOWN, NVML_ERROR_UNKNOWN, 999) \
	X(MONITOR_CORE_CLOCK, NVML_CLOCK_SM, 1) \
	X(MONITOR_MEMORY_CLOCK, NVML_CLOCK_MEM, 2) \
	X(MONITOR_CORE_SENSOR, NVML_TEMPERATURE_GPU, 0) \
	X(MONITOR_MEMORY_SENSOR_FIELD, NVML_FI_DEV_MEMORY_TEMP, 82) \
	X(MONITOR_RECOVERY_FIELD, NVML_FI_DEV_GET_GPU_RECOVERY_ACTION, 230) \
	X(MONITOR_NVLINK_COMMON_SPEED, NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON, 90) \
	X(MONITOR_NVLINK_REPLAYS, NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY, 161) \
	X(MONITOR_NVLINK_RECOVERIES, NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY, 162) \
	X(MONITOR_NVLINK_CRC_ERRORS, NVML_FI_DEV_NVLINK_ERROR_DL_CRC, 163) \
	X(MONITOR_NVLINK_SPEED, NVML_FI_DEV_NVLINK_GET_SPEED, 164) \
	X(MONITOR_NVLINK_STATE, NVML_FI_DEV_NVLINK_GET_STATE, 165) \
	X(MONITOR_NVLINK_ASLEEP, NVML_NVLINK_STATE_SLEEP, 2) \
	X(MONITOR_NVLINK5_BAD_PACKETS, NVML_FI_DEV_NVLINK_COUNT_RCV_ERRORS, 208) \
	X(MONITOR_NVLINK5_RECOVERIES, NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS, 215) \
	X(MONITOR_NVLINK5_BAD_SYMBOLS, NVML_FI_DEV_NVLINK_COUNT_SYMBOL_ERRORS, 221) \
	X(MONITOR_COUNTER_REPLAYS, NVML_NVLINK_ERROR_DL_REPLAY, 0) \
	X(MONITOR_COUNTER_RECOVERIES, NVML_NVLINK_ERROR_DL_RECOVERY, 1) \
	X(MONITOR_COUNTER_FLIT_CRC, NVML_NVLINK_ERROR_DL_CRC_FLIT, 2) \
	X(MONITOR_COUNTER_DATA_CRC, NVML_NVLINK_ERROR_DL_CRC_DATA, 3) \
	X(MONITOR_END_GPU, NVML_NVLINK_DEVICE_TYPE_GPU, 0) \
	X(MONITOR_END_CPU, NVML_NVLINK_DEVICE_TYPE_IBMNPU, 1) \
	X(MONITOR_END_SWITCH, NVML_NVLINK_DEVICE_TYPE_SWITCH, 2) \
	X(MONITOR_MEET_ON_BOARD, NVML_TOPOLOGY_INTERNAL, 0) \
	X(MONITOR_MEET_AT_SWITCH, NVML_TOPOLOGY_SINGLE, 10) \
	X(MONITOR_MEET_BY_SWITCHES, NVML_TOPOLOGY_MULTIPLE, 20) \
	X(MONITOR_MEET_AT_BRIDGE, NVML_TOPOLOGY_HOSTBRIDGE, 30) \
	X(MONITOR_MEET_IN_NODE, NVML_TOPOLOGY_NODE, 40) \
	X(MONITOR_MEET_IN_SYSTEM, NVML_TOPOLOGY_SYSTEM, 50) \
	X(MONITOR_PEER_READS, NVML_P2P_CAPS_INDEX_READ, 0) \
	X(MONITOR_PEER_OK, NVML_P2P_STATUS_OK, 0) \
	X(MONITOR_PEER_UNSUPPORTED, NVML_P2P_STATUS_NOT_SUPPORTED, 5) \
	X(MONITOR_PEER_UNKNOWN, NVML_P2P_STATUS_UNKNOWN, 6) \
	X(MONITOR_FABRIC_NONE, NVML_GPU_FABRIC_STATE_NOT_SUPPORTED, 0) \
	X(MONITOR_FABRIC_NOT_STARTED, NVML_GPU_FABRIC_STATE_NOT_STARTED, 1) \
	X(MONITOR_FABRIC_STARTING, NVML_GPU_FABRIC_STATE_IN_PROGRESS, 2) \
	X(MONITOR_FABRIC_COMPLETED, NVML_GPU_FABRIC_STATE_COMPLETED, 3) \
	X(MONITOR_FABRIC_FLAG_MASK, NVML_GPU_FABRIC_HEALTH_MASK_WIDTH_DEGRADED_BW, 3) \
	X(MONITOR_FABRIC_FLAG_SET, NVML_GPU_FABRIC_HEALTH_MASK_DEGRADED_BW_TRUE, 1) \
	X(MONITOR_FABRIC_DEGRADED_AT, NVML_GPU_FABRIC_HEALTH_MASK_SHIFT_DEGRADED_BW, 0) \
	X(MONITOR_FABRIC_UNHEALTHY_AT, NVML_GPU_FABRIC_HEALTH_MASK_SHIFT_ROUTE_UNHEALTHY, 4) \
	X(MONITOR_FABRIC_REROUTING_AT, NVML_GPU_FABRIC_HEALTH_MASK_SHIFT_ROUTE_RECOVERY, 2) \
	X(MONITOR_FABRIC_TIMEOUT_AT, NVML_GPU_FABRIC_HEALTH_MASK_SHIFT_ACCESS_TIMEOUT_RECOVERY, 6) \
	X(MONITOR_FABRIC_SETUP_AT, NVML_GPU_FABRIC_HEALTH_MASK_SHIFT_INCORRECT_CONFIGURATION, 8) \
	X(MONITOR_FABRIC_SETUP_MASK, NVML_GPU_FABRIC_HEALTH_MASK_WIDTH_INCORRECT_CONFIGURATION, 0xf) \
	X(MONITOR_FABRIC_SETUP_RIGHT, NVML_GPU_FABRIC_HEALTH_MASK_INCORRECT_CONFIGURATION_NONE, 1) \
	X(MONITOR_RECOVERY_NONE, NVML_GPU_RECOVERY_ACTION_NONE, 0) \
	X(MONITOR_RECOVERY_RESET, NVML_GPU_RECOVERY_ACTION_GPU_RESET, 1) \
	X(MONITOR_RECOVERY_REBOOT, NVML_GPU_RECOVERY_ACTION_NODE_REBOOT, 2) \
	X(MONITOR_RECOVERY_DRAIN, NVML_GPU_RECOVERY_ACTION_DRAIN_P2P, 3) \
	X(MONITOR_RECOVERY_DRAIN_AND_RESET, NVML_GPU_RECOVERY_ACTION_DRAIN_AND_RESET, 4) \
	X(MONITOR_LIMIT_SLOWDOWN, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN, 1) \
	X(MONITOR_LIMIT_MEMORY, NVML_TEMPERATURE_THRESHOLD_MEM_MAX, 2) \
	X(MONITOR_LIMIT_CORE, NVML_TEMPERATURE_THRESHOLD_GPU_MAX, 3) \
	X(MONITOR_MODE_VGPU, NVML_GPU_VIRTUALIZATION_MODE_VGPU, 2) \
	X(MONITOR_MODEL_WDDM, NVML_DRIVER_WDDM, 0) \
	X(MONITOR_VALUE_REAL, NVML_VALUE_TYPE_DOUBLE, 0) \
	X(MONITOR_VALUE_NARROW, NVML_VALUE_TYPE_UNSIGNED_INT, 1) \
	X(MONITOR_VALUE_WIDE, NVML_VALUE_TYPE_UNSIGNED_LONG_LONG, 3) \
	X(MONITOR_ECC_CORRECTED, NVML_MEMORY_ERROR_TYPE_CORRECTED, 0) \
	X(MONITOR_ECC_UNCORRECTED, NVML_MEMORY_ERROR_TYPE_UNCORRECTED, 1) \
	X(MONITOR_ECC_SINCE_LOAD, NVML_VOLATILE_ECC, 0) \
	X(MONITOR_ECC_LIFETIME, NVML_AGGREGATE_ECC, 1) \
	X(MONITOR_RETIRED_CORRECTED, NVML_PAGE_RETIREMENT_CAUSE_MULTIPLE_SINGLE_BIT_ECC_ERRORS, 0) \
	X(MONITOR_RETIRED_UNCORRECTED, NVML_PAGE_RETIREMENT_CAUSE_DOUBLE_BIT_ECC_ERROR, 1) \
	X(MONITOR_EVENT_XID, nvmlEventTypeXidCriticalError, 0x8) \
	X(MONITOR_THROTTLE_POWER_CAP, nvmlClocksThrottleReasonSwPowerCap, 0x4) \
	X(MONITOR_THROTTLE_HARDWARE, nvmlClocksThrottleReasonHwSlowdown, 0x8) \
	X(MONITOR_THROTTLE_SOFT_THERMAL, nvmlClocksThrottleReasonSwThermalSlowdown, 0x20) \
	X(MONITOR_THROTTLE_HARD_THERMAL, nvmlClocksThrottleReasonHwThermalSlowdown, 0x40) \
	X(MONITOR_THROTTLE_POWER_BRAKE, nvmlClocksThrottleReasonHwPowerBrakeSlowdown, 0x80)

#define NVML_FUNCTIONS(X) \
	X(init, nvmlInit_v2, (void)) \
	X(driver_version, nvmlSystemGetDriverVersion, (char *text, unsigned int size)) \
	X(device_count, nvmlDeviceGetCount_v2, (unsigned int *count)) \
	X(device_get, nvmlDeviceGetHandleByIndex_v2, (unsigned int index, nvml_device *device)) \
	X(uuid, nvmlDeviceGetUUID, (nvml_device device, char *text, unsigned int size)) \
	X(name, nvmlDeviceGetName, (nvml_device device, char *text, unsigned int size)) \
	X(serial, nvmlDeviceGetSerial, (nvml_device device, char *text, unsigned int size)) \
	X(part_number, nvmlDeviceGetBoardPartNumber, \
	  (nvml_device device, char *text, unsigned int size)) \
	X(vbios, nvmlDeviceGetVbiosVersion, (nvml_device device, char *text, unsigned int size)) \
	X(pci, nvmlDeviceGetPciInfo_v3, (nvml_device device, struct nvml_pci *pci)) \
	X(memory, nvmlDeviceGetMemoryInfo, (nvml_device device, struct nvml_memory *memory)) \
	X(memory_2, nvmlDeviceGetMemoryInfo_v2, (nvml_device device, struct nvml_memory_2 *memory)) \
	X(numa_node, nvmlDeviceGetNumaNodeId, (nvml_device device, unsigned int *node)) \
	X(virtualization, nvmlDeviceGetVirtualizationMode, (nvml_device device, unsigned int *mode)) \
	X(features, nvmlDeviceGetGridLicensableFeatures_v4, \
	  (nvml_device device, struct nvml_features *features)) \
	X(validate_inforom, nvmlDeviceValidateInforom, (nvml_device device)) \
	X(driver_model, nvmlDeviceGetDriverModel, \
	  (nvml_device device, unsigned int *current, unsigned int *pending)) \
	X(display_active, nvmlDeviceGetDisplayActive, (nvml_device device, unsigned int *active)) \
	X(compute_processes, nvmlDeviceGetComputeRunningProcesses_v2, \
	  (nvml_device device, unsigned int *count, struct nvml_process *processes)) \
	X(graphics_processes, nvmlDeviceGetGraphicsRunningProcesses_v2, \
	  (nvml_device device, unsigned int *count, struct nvml_process *processes)) \
	X(mps_processes, nvmlDeviceGetMPSComputeRunningProcesses_v2, \
	  (nvml_device device, unsigned int *count, struct nvml_process *processes)) \
	X(process_name, nvmlSystemGetProcessName, (unsigned int pid, char *text, unsigned int size)) \
	X(ecc_errors, nvmlDeviceGetTotalEccErrors, (nvml_device device, unsigned int kind, \
	  unsigned int period, unsigned long long *count)) \
	X(remapped_rows, nvmlDeviceGetRemappedRows, (nvml_device device, unsigned int *corrected, \
	  unsigned int *uncorrected, unsigned int *pending, unsigned int *failed)) \
	X(retired_pages, nvmlDeviceGetRetiredPages, (nvml_device device, unsigned int cause, \
	  unsigned int *count, unsigned long long *addresses)) \
	X(retirement_pending, nvmlDeviceGetRetiredPagesPendingStatus, \
	  (nvml_device device, unsigned int *pending)) \
	X(repairs, nvmlDeviceGetRepairStatus, (nvml_device device, struct nvml_repairs *repairs)) \
	X(unrepairable, nvmlDeviceGetUnrepairableMemoryFlag_v1, \
	  (nvml_device device, struct nvml_unrepairable *status)) \
	X(sram, nvmlDeviceGetSramEccErrorStatus, (nvml_device device, struct nvml_sram *status)) \
	X(nvlink_state, nvmlDeviceGetNvLinkState, \
	  (nvml_device device, unsigned int link, unsigned int *up)) \
	X(nvlink_end, nvmlDeviceGetNvLinkRemoteDeviceType, \
	  (nvml_device device, unsigned int link, unsigned int *kind)) \
	X(nvlink_end_pci, nvmlDeviceGetNvLinkRemotePciInfo_v2, \
	  (nvml_device device, unsigned int link, struct nvml_pci *pci)) \
	X(nvlink_errors, nvmlDeviceGetNvLinkErrorCounter, (nvml_device device, unsigned int link, \
	  unsigned int which, unsigned long long *count)) \
	X(fabric, nvmlDeviceGetGpuFabricInfoV, (nvml_device device, struct nvml_fabric *fabric)) \
	X(meeting_point, nvmlDeviceGetTopologyCommonAncestor, \
	  (nvml_device device, nvml_device other, unsigned int *level)) \
	X(peer_status, nvmlDeviceGetP2PStatus, \
	  (nvml_device device, nvml_device other, unsigned int which, unsigned int *status)) \
	X(link_replays, nvmlDeviceGetPcieReplayCounter, (nvml_device device, unsigned int *count)) \
	X(link_generation, nvmlDeviceGetCurrPcieLinkGeneration, \
	  (nvml_device device, unsigned int *generation)) \
	X(link_width, nvmlDeviceGetCurrPcieLinkWidth, (nvml_device device, unsigned int *lanes)) \
	X(max_link_generation, nvmlDeviceGetMaxPcieLinkGeneration, \
	  (nvml_device device, unsigned int *generation)) \
	X(max_link_width, nvmlDeviceGetMaxPcieLinkWidth, (nvml_device device, unsigned int *lanes)) \
	X(clock, nvmlDeviceGetClockInfo, (nvml_device device, unsigned int which, unsigned int *mhz)) \
	X(max_clock, nvmlDeviceGetMaxClockInfo, \
	  (nvml_device device, unsigned int which, unsigned int *mhz)) \
	X(core_offset, nvmlDeviceGetGpcClkVfOffset, (nvml_device device, int *mhz)) \
	X(memory_offset, nvmlDeviceGetMemClkVfOffset, (nvml_device device, int *mhz)) \
	X(temperature, nvmlDeviceGetTemperature, \
	  (nvml_device device, unsigned int sensor, unsigned int *celsius)) \
	X(temperature_limit, nvmlDeviceGetTemperatureThreshold, \
	  (nvml_device device, unsigned int which, unsigned int *celsius)) \
	X(fields, nvmlDeviceGetFieldValues, (nvml_device device, int count, struct nvml_field *fields)) \
	X(power, nvmlDeviceGetPowerUsage, (nvml_device device, unsigned int *milliwatts)) \
	X(default_power_limit, nvmlDeviceGetPowerManagementDefaultLimit, (nvml_device device, unsigned int *milliwatts)) \
	X(power_limit, nvmlDeviceGetEnforcedPowerLimit, (nvml_device device, unsigned int *milliwatts)) \
	X(throttle_reasons, nvmlDeviceGetCurrentClocksThrottleReasons, \
	  (nvml_device device, unsigned long long *reasons)) \
	X(events_create, nvmlEventSetCreate, (nvml_events *events)) \
	X(events_register, nvmlDeviceRegisterEvents, \
	  (nvml_device device, unsigned long long types, nvml_events events)) \
	X(events_wait, nvmlEventSetWait_v2, \
	  (nvml_events events, struct nvml_event *event, unsigned int milliseconds)) \
	X(events_free, nvmlEventSetFree, (nvml_events events))
/* clang-format on */

/* NVML_GPU_RECOVERY_ACTION_RECOVER_IMEX_DOMAIN, which only the newest nvml.h names. */
enum { MONITOR_RECOVERY_IMEX = 5 };

#define NVML_CONSTANT(ours, theirs, value) ours = (value),
enum nvml_constant { NVML_CONSTANTS(NVML_CONSTANT) };
#undef NVML_CONSTANT

#endif
