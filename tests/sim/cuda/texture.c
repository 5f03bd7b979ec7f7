/* Texture objects, of the one kind that the interpreter reads. */
#include "driver.h"

enum { TEXEL_WORDS = 4, TEXEL_BYTES = 16, ADDRESS_ALIGNMENT = 512, PITCH_ALIGNMENT = 32 };

static bool is_modelled(const struct cuda_resource *resource, const struct cuda_sampling *sampling)
{
	return (resource->type == RESOURCE_LINEAR || resource->type == RESOURCE_PITCHED) &&
	       resource->format == TEXEL_U32 && resource->channels == TEXEL_WORDS &&
	       sampling->address_modes[0] == TEXTURE_CLAMP &&
	       sampling->address_modes[1] == TEXTURE_CLAMP && sampling->filter == TEXTURE_POINT &&
	       sampling->flags == TEXTURE_AS_INTEGER;
}

static bool is_valid(cuda_context context, const struct cuda_resource *resource,
		     const struct ptx_texture *texture)
{
	const uint64_t row_bytes = texture->width * TEXEL_BYTES;

	if (resource->flags || !row_bytes || texture->address % ADDRESS_ALIGNMENT)
		return false;
	if (resource->type == RESOURCE_LINEAR)
		return memory_find(&context->memory, texture->address, row_bytes);
	return texture->height && texture->pitch >= row_bytes &&
	       texture->pitch % PITCH_ALIGNMENT == 0 &&
	       memory_find(&context->memory, texture->address, texture->height * texture->pitch);
}

cuda_status cuTexObjectCreate(cuda_texture *handle, const struct cuda_resource *resource,
			      const struct cuda_sampling *sampling, const struct cuda_view *view)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	if (status != DRIVER_OK)
		return status;
	if (view || !is_modelled(resource, sampling))
		return misuse(DRIVER_NOT_SUPPORTED, "such a texture is not modelled");
	const struct ptx_texture texture =
		resource->type == RESOURCE_LINEAR
			? (struct ptx_texture){resource->address, resource->width / TEXEL_BYTES}
			: (struct ptx_texture){resource->address, resource->width, resource->height,
					       resource->pitch};
	if (!is_valid(context, resource, &texture))
		return misuse(DRIVER_INVALID_VALUE, "a texture's memory, size or pitch is bad");
	*APPEND(context->memory.textures, context->memory.texture_count) = texture;
	*handle = context->memory.texture_count;
	return DRIVER_OK;
}

cuda_status cuTexObjectDestroy(cuda_texture handle)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	if (status != DRIVER_OK)
		return status;
	if (handle - 1 >= context->memory.texture_count ||
	    !context->memory.textures[handle - 1].width)
		return misuse(DRIVER_INVALID_VALUE, "that is no texture object");
	context->memory.textures[handle - 1].width = 0;
	return DRIVER_OK;
}
