/* A GPU's readings and counters. */
#include "monitor.h"

enum { MEMORY_WARMER_BY = 6, SLOWDOWN_ABOVE_LIMIT = 2 };

/* Defines a function that answers with one expression in `gpu`. */
#define READING(function, type, parameter, expression) \
	READING_IF(true, function, type, parameter, expression)
#define READING_IF(supported, function, type, parameter, expression) \
	nvml_status function(nvml_device device, type parameter) \
	{ \
		const nvml_status status = enter_gpu(__func__, device); \
		if (status != MONITOR_OK) \
			return status; \
		const struct gpu_settings *gpu = device->gpu; \
		(void)gpu; \
		if (!(supported)) \
			return MONITOR_NOT_SUPPORTED; \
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
READING_IF(gpu->spares & SPARES_PAGES, nvmlDeviceGetRetiredPagesPendingStatus, unsigned int *,
	pending, gpu->retire_pending)
READING(nvmlDeviceGetPcieReplayCounter, unsigned int *, count, counted(gpu->replay_rate))
READING(nvmlDeviceGetCurrPcieLinkGeneration, unsigned int *, generation,
	gpu->shown_link_generation ? gpu->shown_link_generation : gpu->link_generation)
READING(nvmlDeviceGetCurrPcieLinkWidth, unsigned int *, lanes, gpu->link_width)
READING(nvmlDeviceGetMaxPcieLinkGeneration, unsigned int *, generation, gpu->top_link_generation)
READING(nvmlDeviceGetMaxPcieLinkWidth, unsigned int *, lanes, gpu->top_link_width)
READING(nvmlDeviceGetGpcClkVfOffset, int *, mhz, 0)
READING(nvmlDeviceGetMemClkVfOffset, int *, mhz, gpu->memory_offset_mhz)
READING(nvmlDeviceGetPowerUsage, unsigned int *, milliwatts,
	GREATER(gpu->power_limit_watts, 50) * (gpu->throttle == THROTTLE_POWER ? 1000 : 600))
READING_IF(gpu->power_limit_watts, nvmlDeviceGetEnforcedPowerLimit, unsigned int *, milliwatts,
	gpu->power_limit_watts * 1000)
READING_IF(gpu->default_power_limit_watts, nvmlDeviceGetPowerManagementDefaultLimit, unsigned int *,
	milliwatts, gpu->default_power_limit_watts * 1000)
READING(nvmlDeviceGetVirtualizationMode, unsigned int *, mode, gpu->vgpu ? MONITOR_MODE_VGPU : 0)
READING_IF(gpu->numa_node != NOT_SET, nvmlDeviceGetNumaNodeId, unsigned int *, node, gpu->numa_node)
READING(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long *, reasons,
	throttle_reasons[gpu->throttle])
/* clang-format on */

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
		*count = gpu->uncorrected + (monitor_seconds() >= gpu->uncorrected_after) +
			 (period == MONITOR_ECC_LIFETIME ? gpu->old_uncorrected : 0);
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetRemappedRows(nvml_device device, unsigned int *corrected,
				      unsigned int *uncorrected, unsigned int *pending,
				      unsigned int *failed)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK || !(device->gpu->spares & SPARES_ROWS))
		return status ? status : MONITOR_NOT_SUPPORTED;
	*corrected = (unsigned int)device->gpu->remapped;
	*uncorrected = (unsigned int)device->gpu->uncorrectable_rows;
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
	if (!(device->gpu->spares & SPARES_PAGES))
		return MONITOR_NOT_SUPPORTED;
	*count = cause == MONITOR_RETIRED_CORRECTED ? (unsigned int)device->gpu->retired : 0;
	if (*count > room)
		return MONITOR_TOO_SMALL;
	for (unsigned int i = 0; i < *count; i++)
		addresses[i] = 64 * KIB * i;
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetRepairStatus(nvml_device device, struct nvml_repairs *repairs)
{
	const nvml_status status = enter_newer(__func__, device);

	if (status != MONITOR_OK || repairs->version != MONITOR_VERSION(nvml_repairs, 1U))
		return status ? status : MONITOR_WRONG_VERSION;
	repairs->channel_pending = device->gpu->repair == REPAIR_CHANNEL;
	repairs->tpc_pending = device->gpu->repair == REPAIR_TPC;
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetUnrepairableMemoryFlag_v1(nvml_device device,
						   struct nvml_unrepairable *status)
{
	const nvml_status entered = enter_newer(__func__, device);

	if (entered == MONITOR_OK)
		status->flag = (unsigned int)device->gpu->unrepairable;
	return entered;
}

nvml_status nvmlDeviceGetSramEccErrorStatus(nvml_device device, struct nvml_sram *status)
{
	const nvml_status entered = enter_newer(__func__, device);

	if (entered != MONITOR_OK || status->version != MONITOR_VERSION(nvml_sram, 1U))
		return entered ? entered : MONITOR_WRONG_VERSION;
	*status = (struct nvml_sram){status->version, {0}, (unsigned int)device->gpu->worn_sram};
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetDriverModel(nvml_device device, unsigned int *current,
				     unsigned int *pending)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK || !device->gpu->wsl)
		return status ? status : MONITOR_NOT_SUPPORTED;
	*current = *pending = MONITOR_MODEL_WDDM;
	return MONITOR_OK;
}

nvml_status nvmlDeviceValidateInforom(nvml_device device)
{
	const nvml_status status = enter_gpu(__func__, device);

	return status == MONITOR_OK && device->gpu->bad_inforom ? MONITOR_BAD_INFOROM : status;
}

nvml_status nvmlDeviceGetGridLicensableFeatures_v4(nvml_device device,
						   struct nvml_features *features)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK)
		return status;
	*features = (struct nvml_features){0};
	if (device->gpu->vgpu)
		*features = (struct nvml_features){
			.can_be_licensed = 1,
			.count = 1,
			.items = {
				{.licensed = device->gpu->licence == LICENCE_HELD, .enabled = 1}}};
	return MONITOR_OK;
}

static nvml_status read_clock(const char *function, nvml_device device, unsigned int which,
			      bool top, unsigned int *mhz)
{
	const nvml_status status = enter_gpu(function, device);

	if (status != MONITOR_OK)
		return status;
	if (which != MONITOR_MEMORY_CLOCK)
		*mhz = (unsigned int)(top ? CORE_MHZ : device->gpu->core_mhz);
	else
		*mhz = (unsigned int)(top ? device->gpu->top_memory_mhz : device->gpu->memory_mhz);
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

nvml_status nvmlDeviceGetTemperatureThreshold(nvml_device device, unsigned int which,
					      unsigned int *celsius)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK)
		return status;
	const uint64_t limit =
		which == MONITOR_LIMIT_MEMORY ? device->gpu->memory_limit : device->gpu->core_limit;
	if (!limit || which < MONITOR_LIMIT_SLOWDOWN || which > MONITOR_LIMIT_CORE)
		return MONITOR_NOT_SUPPORTED;
	*celsius =
		(unsigned int)limit + (which == MONITOR_LIMIT_SLOWDOWN ? SLOWDOWN_ABOVE_LIMIT : 0);
	return MONITOR_OK;
}

/* A card with no limit for its memory has no sensor there either, and answers 0. */
static bool read_field(const struct gpu_settings *gpu, unsigned int id, unsigned int *value)
{
	if (id == MONITOR_MEMORY_SENSOR_FIELD)
		*value = gpu->memory_limit ? (unsigned int)gpu->celsius + MEMORY_WARMER_BY : 0;
	else if (id == MONITOR_RECOVERY_FIELD && !monitor_is_old())
		*value = (unsigned int)gpu->recovery;
	else
		return false;
	return true;
}

nvml_status nvmlDeviceGetFieldValues(nvml_device device, int count, struct nvml_field *fields)
{
	const nvml_status status = enter_gpu(__func__, device);

	for (int i = 0; status == MONITOR_OK && i < count; i++) {
		fields[i].type = MONITOR_VALUE_NARROW;
		fields[i].status = read_field(device->gpu, fields[i].id, &fields[i].value.narrow)
					   ? MONITOR_OK
					   : read_link_field(device, &fields[i]);
	}
	return status;
}
