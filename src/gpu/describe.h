/* What can be learnt of the driver and a GPU without a context, so without disturbing it. */
#ifndef GPU_DESCRIBE_H
#define GPU_DESCRIBE_H

#include "driver/cuda.h"
#include "record/record.h"

/* Describes the driver even if loading fails. If `folder` is given, it must come from there. */
bool load_driver(struct cuda *cuda, const char *folder, struct driver *driver, struct error *error);

/* Works for a whole card only. Gives false after an error too. */
bool device_has_uuid(const struct cuda *cuda, cuda_device device, const char *uuid,
		     struct error *error);

/* Fills in the identity, the device section, the peak and the total memory. */
bool describe_gpu(const struct cuda *cuda, cuda_device device, struct gpu_record *gpu,
		  struct error *error);

#endif
