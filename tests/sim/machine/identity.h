/* What CUDA and NVML must agree on although they share no state. GPUs count in PCI order. */
#ifndef SIM_IDENTITY_H
#define SIM_IDENTITY_H

#include "settings.h"

enum { UUID_BYTES = 16, UUID_TEXT_SIZE = 41, NAME_SIZE = 256, WHOLE_CARD = 0 };

struct driver_release {
	uint32_t branch;
	uint32_t cuda; /* as cuDriverGetVersion gives it */
	uint32_t ptx;  /* 10 x major + minor */
};

/* MIG slices count from 1. */
void identity_uuid(const struct settings *settings, size_t gpu, uint64_t slice,
		   uint8_t uuid[UUID_BYTES]);
void identity_uuid_text(const struct settings *settings, size_t gpu, uint64_t slice,
			char text[UUID_TEXT_SIZE]);
void identity_name(const struct gpu_settings *gpu, uint64_t slice, char name[NAME_SIZE]);
uint32_t identity_pci_bus(size_t gpu);
struct driver_release identity_driver(const struct settings *settings);

#endif
