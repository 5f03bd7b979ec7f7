#include "interpreter/execute/access.h"

#include <inttypes.h>

#define POLLING (MOD(VOLATILE) | ORDERINGS | MOD(TEST_WAIT) | MOD(TRY_WAIT))

static void set_addresses(uint64_t *restrict addresses, const uint64_t *restrict bases,
			  uint64_t offset)
{
	UNROLLED
	for (size_t lane = 0; lane < LANES; lane++)
		addresses[lane] = bases[lane] + offset;
}

void request_open(struct access_request *request, const struct ptx_warp *warp,
		  const struct ptx_instruction *in, uint32_t lanes)
{
	request->access = (struct ptx_access){
		.in = in,
		.lanes = lanes,
		.element_bytes = in->type.bits / 8,
		.count = vector_length(in),
		.addresses = request->addresses,
	};
	request->space = space_of(in);
	request->reaches_cluster = !request->space || in->modifiers & MOD(CLUSTER_SHARED);
	request->same_address = false;
	set_addresses(request->addresses, warp_read(warp, in->inputs[0]), in->offset);
}

void request_second(struct access_request *request, const struct ptx_warp *warp)
{
	const struct ptx_instruction *in = request->access.in;

	request->space = MOD(GLOBAL);
	set_addresses(request->addresses, warp_read(warp, in->inputs[1]), in->second_offset);
}

static bool reject(struct ptx_warp *warp, const struct ptx_access *access, uint32_t lane,
		   enum ptx_stop_kind kind)
{
	struct ptx_stop *stop = &warp->block->stop;

	if (has_stopped(warp))
		return false;
	/* Only calls make accesses that the text does not. */
	if (!access->in->opcode && kind == PTX_OUT_OF_BOUNDS)
		ptx_stop_at(warp, access->in, lane, PTX_OUT_OF_MEMORY, "the stack is full");
	else if (kind == PTX_WRONG_SPACE)
		ptx_stop_at(warp, access->in, lane, kind,
			    access->space == PTX_LOCAL ? "atomic on local memory"
						       : "a kernel's parameters are read-only");
	else
		ptx_stop_at(warp, access->in, lane, kind,
			    "%s access of %" PRIu64 " bytes at %#" PRIx64 " by lane %u",
			    kind == PTX_MISALIGNED ? "misaligned" : "out-of-bounds",
			    access_bytes(access), access->addresses[lane], lane);
	stop->space = access->space;
	stop->address = access->addresses[lane];
	return false;
}

/* Narrows the access to the lanes that point into the same space as the first. */
static void resolve(const struct ptx_launch *launch, struct access_request *request, uint32_t lanes)
{
	uint64_t *addresses = request->addresses;
	const modifier_set space = request->space
					   ? request->space
					   : generic_space(launch, addresses[first_lane(lanes)]);

	request->access.space = (enum ptx_space)__builtin_ctz((uint32_t)space);
	request->access.lanes = lanes;
	if (!request->space) {
		EACH_LANE(lane, lanes)
		{
			if (generic_space(launch, addresses[lane]) == space)
				addresses[lane] =
					address_from_generic(launch, space, addresses[lane]);
			else
				request->access.lanes &= ~(UINT32_C(1) << lane);
		}
	} else if (space != MOD(GLOBAL)) {
		/* The small spaces have 32-bit addresses, which wrap. */
		UNROLLED
		for (size_t lane = 0; lane < LANES; lane++)
			addresses[lane] &= UINT32_MAX;
		EACH_LANE(lane, space == MOD(CONST) ? lanes : 0)
		{
			addresses[lane] = address_to_generic(launch, space, addresses[lane]);
		}
	}
}

uint64_t address_in_rank(const struct ptx_block *block, uint64_t address, uint64_t rank)
{
	return (address & low_bits(SHARED_OFFSET_BITS)) |
	       (rank == block->rank ? 0 : smaller(rank, PTX_MAX_CLUSTER) + 1) << SHARED_OFFSET_BITS;
}

uint64_t rank_of_address(const struct ptx_block *block, uint64_t address)
{
	const uint64_t high = (address & UINT32_MAX) >> SHARED_OFFSET_BITS;

	return high ? high - 1 : block->rank;
}

/* Narrows it further, to the lanes that point into the same block as the first. */
static void resolve_block(struct ptx_block *own, struct access_request *request)
{
	struct ptx_access *access = &request->access;
	uint64_t *addresses = request->addresses;
	const uint64_t rank = rank_of_address(own, addresses[first_lane(access->lanes)]);

	EACH_LANE(lane, access->lanes)
	{
		if (rank_of_address(own, addresses[lane]) == rank) {
			addresses[lane] &= rank < own->cluster_size ? low_bits(SHARED_OFFSET_BITS)
								    : UINT32_MAX;
			continue;
		}
		access->lanes &= ~(UINT32_C(1) << lane);
		if (!request->space)
			addresses[lane] =
				address_to_generic(own->launch, MOD(SHARED), addresses[lane]);
	}
	access->block = rank < own->cluster_size ? own->cluster[rank] : own;
}

static uint32_t misaligned_lanes(const struct ptx_access *access)
{
	const uint64_t low = access_bytes(access) - 1;
	uint64_t any = 0;

	UNROLLED
	for (size_t lane = 0; lane < LANES; lane++)
		any |= access->addresses[lane];
	EACH_LANE(lane, any & low ? access->lanes : 0)
	{
		if (access->addresses[lane] & low)
			return UINT32_C(1) << lane;
	}
	return 0;
}

static uint32_t stray_lanes(const struct ptx_block *block, const struct access_request *request)
{
	const struct ptx_access *access = &request->access;
	const struct ptx_launch *launch = block->launch;
	const uint64_t bytes = access_bytes(access);
	const uint64_t size = access->space == PTX_SHARED  ? block->shared_bytes
			      : access->space == PTX_LOCAL ? block->local_bytes
							   : launch->kernel->parameter_bytes;

	if (is_lent(access->space))
		return launch->memory.check(launch->memory.context, access);
	EACH_LANE(lane, request->same_address ? access->lanes & -access->lanes : access->lanes)
	{
		if (access->addresses[lane] + bytes > size)
			return UINT32_C(1) << lane;
	}
	return 0;
}

/* Makes the access that of the next of these lanes that share a space, and takes them out. */
static bool admit(struct ptx_warp *warp, struct access_request *request, uint32_t *lanes)
{
	const struct ptx_access *access = &request->access;
	uint32_t bad;

	resolve(warp->block->launch, request, *lanes);
	request->access.block = warp->block;
	if (warp->block->cluster_size > 1 && access->space == PTX_SHARED &&
	    request->reaches_cluster)
		resolve_block(warp->block, request);
	*lanes &= ~access->lanes;
	if (!access->block->live_warps) {
		ptx_stop_at(warp, access->in, first_lane(access->lanes), PTX_ILLEGAL,
			    "the shared memory of block %u of the cluster is used after that block "
			    "has exited",
			    access->block->rank);
		return false;
	}
	if ((bad = misaligned_lanes(access)))
		return reject(warp, access, first_lane(bad), PTX_MISALIGNED);
	if ((bad = stray_lanes(warp->block, request)))
		return reject(warp, access, first_lane(bad), PTX_OUT_OF_BOUNDS);
	if ((access->space == PTX_PARAM && access->kind != PTX_LOAD) ||
	    (access->space == PTX_LOCAL && access->kind == PTX_UPDATE))
		return reject(warp, access, first_lane(access->lanes), PTX_WRONG_SPACE);
	return true;
}

static bool announce(struct ptx_warp *warp, const struct ptx_access *access)
{
	NOTIFY(warp->block, access, warp, access);
	return !has_stopped(warp);
}

static void read_values(const struct ptx_warp *warp, const struct ptx_access *access,
			uint32_t lanes, struct ptx_row values[])
{
	const struct ptx_block *block = access->block;
	const struct ptx_launch *launch = block->launch;
	const size_t stride = access->space == PTX_LOCAL ? block->local_bytes : 0;
	const uint32_t bytes = access->element_bytes;
	const uint8_t *base = access->space == PTX_SHARED  ? block->shared
			      : access->space == PTX_LOCAL ? warp->local
							   : launch->parameters;

	if (is_lent(access->space)) {
		launch->memory.load(launch->memory.context, access, values);
		return;
	}
	for (uint32_t i = 0; i < access->count; i++, base += bytes) {
		EACH_LANE(lane, lanes)
		{
			values[i].lane[lane] =
				element_read(base + lane * stride + access->addresses[lane], bytes);
		}
	}
}

static void write_values(const struct ptx_warp *warp, const struct ptx_access *access)
{
	const struct ptx_block *block = access->block;
	const size_t stride = access->space == PTX_LOCAL ? block->local_bytes : 0;
	const uint32_t bytes = access->element_bytes;
	uint8_t *base = access->space == PTX_LOCAL ? warp->local : block->shared;

	if (is_lent(access->space)) {
		block->launch->memory.store(block->launch->memory.context, access);
		return;
	}
	for (uint32_t i = 0; i < access->count; i++, base += bytes) {
		EACH_LANE(lane, access->lanes)
		{
			element_write(base + lane * stride + access->addresses[lane], bytes,
				      access->values[i][lane]);
		}
	}
}

static void note_change(struct ptx_warp *warp)
{
	warp->polls = 0;
	warp->block->changes++;
}

bool request_load(struct ptx_warp *warp, struct access_request *request, struct ptx_row values[])
{
	struct ptx_access *access = &request->access;

	access->kind = PTX_LOAD;
	warp->polls += (access->in->modifiers & POLLING) != 0;
	for (uint32_t lanes = access->lanes; lanes;) {
		if (!admit(warp, request, &lanes) || !announce(warp, access))
			return false;
		const uint32_t first = first_lane(access->lanes);
		read_values(warp, access,
			    request->same_address ? UINT32_C(1) << first : access->lanes, values);
		for (uint32_t i = 0; request->same_address && i < access->count; i++) {
			const uint64_t value = values[i].lane[first];

			UNROLLED
			for (size_t lane = 0; lane < LANES; lane++)
				values[i].lane[lane] = value;
		}
	}
	return true;
}

bool request_store(struct ptx_warp *warp, struct access_request *request)
{
	struct ptx_access *access = &request->access;

	access->kind = PTX_STORE;
	for (uint32_t lanes = access->lanes; lanes;) {
		if (!admit(warp, request, &lanes) || !announce(warp, access))
			return false;
		write_values(warp, access);
		if (access->space != PTX_LOCAL)
			note_change(warp);
	}
	return true;
}

bool request_update(struct ptx_warp *warp, struct access_request *request, element_update *update,
		    struct ptx_row old[])
{
	struct ptx_access *access = &request->access;
	struct ptx_row updated[MAX_OUTPUTS];
	uint64_t changed = 0;

	access->kind = PTX_UPDATE;
	for (uint32_t i = 0; i < access->count; i++)
		access->values[i] = updated[i].lane;
	for (uint32_t lanes = access->lanes; lanes;) {
		if (!admit(warp, request, &lanes))
			return false;
		EACH_LANE(lane, access->lanes)
		{
			access->lanes = UINT32_C(1) << lane;
			if (!announce(warp, access))
				return false;
			read_values(warp, access, access->lanes, old);
			for (uint32_t i = 0; i < access->count; i++) {
				updated[i].lane[lane] = update(warp, access, i, old[i].lane[lane]);
				changed |= updated[i].lane[lane] ^ old[i].lane[lane];
			}
			write_values(warp, access);
		}
	}
	warp->polls++;
	if (changed & low_bits(UINT64_C(8) * access->element_bytes))
		note_change(warp);
	return true;
}
