#include "kernel/textures.h"

#include <string.h>

/* ptx/datapath/texture_unit.m4 has the same. */
enum { CHANNELS = 4, ROW_TEXELS = 64, ROW_BYTES = 1024 };

static bool create(struct textures *textures, struct gpu *gpu, const struct cuda_resource *resource,
		   cuda_texture *texture)
{
	const struct cuda_sampling sampling = {
		{TEXTURE_CLAMP, TEXTURE_CLAMP, TEXTURE_CLAMP}, TEXTURE_POINT, TEXTURE_AS_INTEGER};
	const bool ok = GPU_CALL(gpu, texture_create, texture, resource, &sampling, NULL);

	textures->count += ok;
	return ok;
}

bool textures_create(struct textures *textures, struct gpu *gpu, cuda_address address,
		     uint64_t bytes)
{
	struct cuda_resource resource;

	memset(&resource, 0, sizeof(resource));
	resource.type = RESOURCE_LINEAR;
	resource.address = address;
	resource.format = TEXEL_U32;
	resource.channels = CHANNELS;
	resource.width = bytes;
	if (!create(textures, gpu, &resource, &textures->line))
		return false;
	resource.type = RESOURCE_PITCHED;
	resource.width = ROW_TEXELS;
	resource.height = bytes / ROW_BYTES;
	resource.pitch = ROW_BYTES;
	return create(textures, gpu, &resource, &textures->plane);
}

bool textures_destroy(struct textures *textures, struct gpu *gpu)
{
	const bool ok = (textures->count < 1 || GPU_CALL(gpu, texture_destroy, textures->line)) &&
			(textures->count < 2 || GPU_CALL(gpu, texture_destroy, textures->plane));

	*textures = (struct textures){0};
	return ok;
}
