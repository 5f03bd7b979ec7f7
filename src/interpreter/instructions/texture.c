/* Reading texture objects whose texels are 32-bit integers in linear memory, with no filter. */
#include <math.h>

#include "interpreter/execute/access.h"
#include "interpreter/instructions/forms.h"

enum { CHANNELS = 4, TEXEL_BYTES = 16 };

static double coordinate(const struct ptx_warp *warp, const struct ptx_instruction *in,
			 uint32_t axis, uint32_t lane)
{
	const uint32_t bits = (uint32_t)warp_read(warp, in->inputs[1 + axis])[lane];
	float real;

	if (in->source_type.kind != KIND_FLOAT)
		return (int32_t)bits;
	memcpy(&real, &bits, sizeof(real));
	return floor((double)real);
}

static uint64_t clamped(double place, uint64_t size)
{
	return (uint64_t)fmin(fmax(place, 0), (double)(size - 1));
}

/* False for a place outside a line, which reads as zeros. A plane repeats its edge. */
static bool find_texel(const struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lane,
		       const struct ptx_texture *texture, uint64_t *address)
{
	const double x = coordinate(warp, in, 0, lane);

	*address = texture->address + clamped(x, texture->width) * TEXEL_BYTES;
	if (texture->height == 0)
		return x >= 0 && x < (double)texture->width;
	*address += clamped(coordinate(warp, in, 1, lane), texture->height) * texture->pitch;
	return true;
}

static const struct ptx_texture *texture_of(struct ptx_warp *warp, const struct ptx_instruction *in,
					    uint32_t lane)
{
	const struct ptx_launch *launch = warp->block->launch;
	const uint64_t handle = warp_read(warp, in->inputs[0])[lane];

	if (launch->texture_count == 0)
		ptx_stop_at(warp, in, lane, PTX_LACKING, "the launch's textures are not known");
	else if (handle - 1 >= launch->texture_count || launch->textures[handle - 1].width == 0)
		ptx_stop_at(warp, in, lane, PTX_ILLEGAL, "that is no texture object");
	else if ((launch->textures[handle - 1].height > 0) != (in->variant == 2))
		ptx_stop_at(warp, in, lane, PTX_ILLEGAL, "the texture has other dimensions");
	else
		return &launch->textures[handle - 1];
	return NULL;
}

static void fetch(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	struct access_request request;
	struct ptx_row values[CHANNELS] = {0};

	request_open(&request, warp, in, lanes);
	request.space = MOD(GLOBAL);
	request.access.operands = in->outputs;
	EACH_LANE(lane, lanes)
	{
		const struct ptx_texture *texture = texture_of(warp, in, lane);

		if (!texture)
			return;
		if (!find_texel(warp, in, lane, texture, &request.addresses[lane]))
			request.access.lanes &= ~(UINT32_C(1) << lane);
	}
	if (!request_load(warp, &request, values))
		return;
	for (uint32_t i = 0; i < in->output_count; i++)
		warp_write(warp, in, i, values[i].lane, lanes);
}

const struct ptx_form texture_forms[] = {
	{"tex", U32 | S32, "DX", .execute = fetch, .source_types = S32 | F32,
	 .needs = MOD(RANK) | MOD(V4)},
	{NULL},
};
