/* What describes a texture object to the driver. tests/source/cuda_header.h holds it to cuda.h. */
#ifndef DRIVER_CUDA_TEXTURE_H
#define DRIVER_CUDA_TEXTURE_H

#include <stddef.h>

typedef unsigned long long cuda_texture;

/* The driver wants zeros in all that is not used. */
struct cuda_resource {
	unsigned int type;
	unsigned long long address;
	unsigned int format, channels;
	size_t width; /* in bytes for RESOURCE_LINEAR, and else in texels */
	size_t height, pitch;
	unsigned int unused[22];
	unsigned int flags;
};

struct cuda_sampling {
	unsigned int address_modes[3];
	unsigned int filter;
	unsigned int flags;
	unsigned int unused[21];
};

struct cuda_view;

#endif
