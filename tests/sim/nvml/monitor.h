/* The stand-in NVML. It shares nothing with libcuda but the settings. */
#ifndef SIM_MONITOR_H
#define SIM_MONITOR_H

#include "../machine/identity.h"
#include "driver/nvml_api.h"

#define DECLARE(ours, theirs, parameters) \
	__attribute__((visibility("default"))) nvml_status theirs parameters;
NVML_FUNCTIONS(DECLARE)
#undef DECLARE

struct nvmlDevice_st {
	struct gpu_settings *gpu;
	size_t index;
};

/* Every call about a GPU starts here; after MONITOR_OK the handle can be used. */
nvml_status enter_gpu(const char *function, nvml_device device);
/* Since nvmlInit first succeeded. */
double monitor_seconds(void);

#endif
