/* Two texture objects over the same memory, each with four 32-bit words to a texel. */
#ifndef KERNEL_TEXTURES_H
#define KERNEL_TEXTURES_H

#include "gpu/gpu.h"

struct textures {
	cuda_texture line;
	cuda_texture plane;
	uint32_t count; /* of those that were made */
};

/* The address and the size are multiples of 1 KiB. */
bool textures_create(struct textures *textures, struct gpu *gpu, cuda_address address,
		     uint64_t bytes);
bool textures_destroy(struct textures *textures, struct gpu *gpu);

#endif
