/* A GPU's readings, counters and processes. */
#include "monitor.h"

enum {
	POWER_MILLIWATTS = 150000,
	POWER_LIMIT_MILLIWATTS = 250000,
	MEMORY_WARMER_BY = 6,
	/* Above any process id that Linux hands out. */
	DESKTOP_PID = 5000000,
};

/* Defines a function that answers with one expression in `gpu`. */
#define READING(function, type, parameter, expression) \
	nvml_status function(nvml_device device, type parameter) \
	{ \
		const nvml_status status = enter_gpu(__func__, device); \
		if (status != MONITOR_OK) \
			return status; \
		const struct gpu_settings *gpu = device->gpu; \
		(void)gpu; \
		*(parameter) = (__typeof__(*(parameter)))(expression); \
		return MONITOR_OK; \
	}

static const uint64_t throttle_reasons[] = {
	[THROTTLE_POWER] = MONITOR_THROTTLE_POWER_CAP,
	[THROTTLE_THERMAL] = MONITOR_THROTTLE_SOFT_THERMAL,
	[THROTTLE_HARDWARE] = MONITOR_THROTTLE_HARDWARE,
	[THROTTLE_BRAKE] = MONITOR_THROTTLE_HARDWARE | MONITOR_THROTTLE_POWER_BRAKE,
};

static uint64_t counted(double per_second)
{
	return (uint64_t)(per_second * monitor_seconds());
}

/* clang-format off */
READING(nvmlDeviceGetDisplayActive, unsigned int *, active, gpu->display)
READING(nvmlDeviceGetRetiredPagesPendingStatus, unsigned int *, pending, gpu->retire_pending)
READING(nvmlDeviceGetPcieReplayCounter, unsigned int *, count, counted(gpu->replay_rate))
READING(nvmlDeviceGetCurrPcieLinkGeneration, unsigned int *, generation, gpu->link_generation)
READING(nvmlDeviceGetCurrPcieLinkWidth, unsigned int *, lanes, gpu->link_width)
READING(nvmlDeviceGetMaxPcieLinkGeneration, unsigned int *, generation, TOP_LINK_GENERATION)
READING(nvmlDeviceGetMaxPcieLinkWidth, unsigned int *, lanes, TOP_LINK_WIDTH)
READING(nvmlDeviceGetGpcClkVfOffset, int *, mhz, 0)
READING(nvmlDeviceGetMemClkVfOffset, int *, mhz, gpu->memory_offset_mhz)
READING(nvmlDeviceGetPowerUsage, unsigned int *, milliwatts,
	gpu->throttle == THROTTLE_POWER ? POWER_LIMIT_MILLIWATTS : POWER_MILLIWATTS)
READING(nvmlDeviceGetEnforcedPowerLimit, unsigned int *, milliwatts, POWER_LIMIT_MILLIWATTS)
READING(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long *, reasons,
	throttle_reasons[gpu->throttle])
/* clang-format on */

nvml_status nvmlDeviceGetMemoryInfo(nvml_device device, struct nvml_memory *memory)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK)
		return status;
	const struct gpu_settings *gpu = device->gpu;
	*memory = (struct nvml_memory){gpu->memory_bytes, gpu->memory_bytes - gpu->held_bytes,
				       gpu->held_bytes};
	return MONITOR_OK;
}

static nvml_status list_processes(const char *function, nvml_device device, bool with_jobs,
				  unsigned int *count, struct nvml_process *processes)
{
	const nvml_status status = enter_gpu(function, device);

	if (status != MONITOR_OK)
		return status;
	const struct gpu_settings *gpu = device->gpu;
	const uint64_t jobs = gpu->jobs + (monitor_seconds() >= gpu->job_after);
	const unsigned int room = *count;

	*count = (unsigned int)(gpu->display + (with_jobs ? jobs : 0));
	if (*count > room)
		return MONITOR_TOO_SMALL;
	for (unsigned int i = 0; i < *count; i++)
		processes[i] = (struct nvml_process){DESKTOP_PID + i + (gpu->display ? 0U : 1U),
						     gpu->held_bytes / (gpu->display + jobs),
						     UINT32_MAX, UINT32_MAX};
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetComputeRunningProcesses_v2(nvml_device device, unsigned int *count,
						    struct nvml_process *processes)
{
	return list_processes(__func__, device, true, count, processes);
}

nvml_status nvmlDeviceGetGraphicsRunningProcesses_v2(nvml_device device, unsigned int *count,
						     struct nvml_process *processes)
{
	return list_processes(__func__, device, false, count, processes);
}

nvml_status nvmlDeviceGetTotalEccErrors(nvml_device device, unsigned int kind, unsigned int period,
					unsigned long long *count)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK || kind > MONITOR_ECC_UNCORRECTED || period > MONITOR_ECC_LIFETIME)
		return status ? status : MONITOR_INVALID_ARGUMENT;
	const struct gpu_settings *gpu = device->gpu;
	if (!gpu->ecc)
		return MONITOR_NOT_SUPPORTED;
	if (kind == MONITOR_ECC_CORRECTED)
		*count = gpu->corrected + counted(gpu->corrected_rate);
	else
		*count = gpu->uncorrected + (monitor_seconds() >= gpu->uncorrected_after);
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetRemappedRows(nvml_device device, unsigned int *corrected,
				      unsigned int *uncorrected, unsigned int *pending,
				      unsigned int *failed)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK)
		return status;
	*corrected = (unsigned int)device->gpu->remapped;
	*uncorrected = 0;
	*pending = device->gpu->remap == REMAP_PENDING;
	*failed = device->gpu->remap == REMAP_FAILED;
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetRetiredPages(nvml_device device, unsigned int cause, unsigned int *count,
				      unsigned long long *addresses)
{
	const nvml_status status = enter_gpu(__func__, device);
	const unsigned int room = *count;

	if (status != MONITOR_OK || cause > MONITOR_RETIRED_UNCORRECTED)
		return status ? status : MONITOR_INVALID_ARGUMENT;
	*count = cause == MONITOR_RETIRED_CORRECTED ? (unsigned int)device->gpu->retired : 0;
	if (*count > room)
		return MONITOR_TOO_SMALL;
	for (unsigned int i = 0; i < *count; i++)
		addresses[i] = 64 * KIB * i;
	return MONITOR_OK;
}

static nvml_status read_clock(const char *function, nvml_device device, unsigned int which,
			      bool top, unsigned int *mhz)
{
	const nvml_status status = enter_gpu(function, device);

	if (status != MONITOR_OK)
		return status;
	if (which != MONITOR_MEMORY_CLOCK)
		*mhz = CORE_MHZ;
	else
		*mhz = top ? TOP_MEMORY_MHZ : (unsigned int)device->gpu->memory_mhz;
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetClockInfo(nvml_device device, unsigned int which, unsigned int *mhz)
{
	return read_clock(__func__, device, which, false, mhz);
}

nvml_status nvmlDeviceGetMaxClockInfo(nvml_device device, unsigned int which, unsigned int *mhz)
{
	return read_clock(__func__, device, which, true, mhz);
}

nvml_status nvmlDeviceGetTemperature(nvml_device device, unsigned int sensor, unsigned int *celsius)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK || sensor != MONITOR_CORE_SENSOR)
		return status ? status : MONITOR_INVALID_ARGUMENT;
	*celsius = (unsigned int)device->gpu->celsius;
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetFieldValues(nvml_device device, int count, struct nvml_field *fields)
{
	const nvml_status status = enter_gpu(__func__, device);

	for (int i = 0; status == MONITOR_OK && i < count; i++) {
		const bool known = fields[i].id == MONITOR_MEMORY_SENSOR_FIELD;

		fields[i].status = known ? MONITOR_OK : MONITOR_NOT_SUPPORTED;
		fields[i].type = MONITOR_VALUE_NARROW;
		if (known)
			fields[i].value.narrow =
				(unsigned int)device->gpu->celsius + MEMORY_WARMER_BY;
	}
	return status;
}
