/* Hands a launch to the driver. */
#ifndef WORKLOAD_REPLAY_SUBMIT_H
#define WORKLOAD_REPLAY_SUBMIT_H

#include "capture/launch.h"
#include "gpu/gpu.h"

/* Queues it on the GPU's stream, with parameters in the launch's layout, and does not wait. */
cuda_status submit_kernel(const struct gpu *gpu, const struct kernel_launch *launch,
			  cuda_function function, char *parameters);

#endif
