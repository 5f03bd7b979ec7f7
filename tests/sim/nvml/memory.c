/* A GPU's memory, and the processes that hold it. */
#include "monitor.h"

/* What the driver reserves lies outside `mem`, as it lies outside CUDA's total. */
static struct nvml_memory_2 memory_of(const struct gpu_settings *gpu)
{
	const uint64_t reserved =
		(uint64_t)((double)gpu->memory_bytes * gpu->reserved_percent / 100);
	const uint64_t held = gpu->held_bytes + gpu->unseen_bytes;
	const uint64_t used = gpu->shown_used_bytes
				      ? gpu->shown_used_bytes
				      : held + page_cache_bytes(gpu, gpu->memory_bytes - held);

	return (struct nvml_memory_2){MONITOR_VERSION(nvml_memory_2, 2U),
				      gpu->memory_bytes + reserved, reserved,
				      gpu->memory_bytes - LESSER(used, gpu->memory_bytes), used};
}

nvml_status nvmlDeviceGetMemoryInfo(nvml_device device, struct nvml_memory *memory)
{
	const nvml_status status = enter_gpu(__func__, device);

	if (status != MONITOR_OK)
		return status;
	const struct nvml_memory_2 all = memory_of(device->gpu);
	*memory = (struct nvml_memory){all.total, all.free, all.used + all.reserved};
	return MONITOR_OK;
}

nvml_status nvmlDeviceGetMemoryInfo_v2(nvml_device device, struct nvml_memory_2 *memory)
{
	const nvml_status status = enter_newer(__func__, device);

	if (status != MONITOR_OK || memory->version != MONITOR_VERSION(nvml_memory_2, 2U))
		return status ? status : MONITOR_WRONG_VERSION;
	*memory = memory_of(device->gpu);
	return MONITOR_OK;
}

enum list { COMPUTING, DRAWING, MPS_CLIENTS };

/* Processes with neighbouring ids. */
struct family {
	unsigned int first_pid;
	uint64_t count;
	uint64_t bytes_each;
};

static nvml_status list_processes(const char *function, nvml_device device, enum list list,
				  unsigned int *count, struct nvml_process *processes)
{
	const nvml_status status = enter_gpu(function, device);

	if (status != MONITOR_OK)
		return status;
	const struct gpu_settings *gpu = device->gpu;
	const uint64_t jobs = gpu->jobs + (monitor_seconds() >= gpu->job_after);
	const uint64_t share = gpu->held_bytes / GREATER(gpu->display + jobs, 1);
	const bool has_mps = gpu->mps_clients != NOT_SET;
	const struct family families[] = {
		{DESKTOP_PID, list != MPS_CLIENTS ? gpu->display : 0, share},
		{DESKTOP_PID + 1, list == COMPUTING ? jobs : 0, share},
		{0, list == COMPUTING && gpu->lists_pid_0},
		{MPS_SERVER_PID, list == COMPUTING && has_mps},
		{MPS_CLIENT_PID, list == MPS_CLIENTS && has_mps ? gpu->mps_clients : 0},
	};
	const unsigned int room = *count;

	*count = 0;
	for (size_t f = 0; f < COUNT(families) && !gpu->container; f++)
		for (unsigned int i = 0; i < families[f].count; i++, ++*count)
			if (*count < room)
				processes[*count] = (struct nvml_process){families[f].first_pid + i,
									  families[f].bytes_each,
									  UINT32_MAX, UINT32_MAX};
	return *count > room ? MONITOR_TOO_SMALL : MONITOR_OK;
}

nvml_status nvmlDeviceGetComputeRunningProcesses_v2(nvml_device device, unsigned int *count,
						    struct nvml_process *processes)
{
	return list_processes(__func__, device, COMPUTING, count, processes);
}

nvml_status nvmlDeviceGetGraphicsRunningProcesses_v2(nvml_device device, unsigned int *count,
						     struct nvml_process *processes)
{
	return list_processes(__func__, device, DRAWING, count, processes);
}

nvml_status nvmlDeviceGetMPSComputeRunningProcesses_v2(nvml_device device, unsigned int *count,
						       struct nvml_process *processes)
{
	return list_processes(__func__, device, MPS_CLIENTS, count, processes);
}
