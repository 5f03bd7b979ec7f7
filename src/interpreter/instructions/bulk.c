/* Bulk copies and reductions, st.async and red.async. All are complete at once. */
#include "interpreter/instructions/bulk.h"

#include "interpreter/instructions/forms.h"

bool bulk_refuse(const struct bulk_copy *copy, enum ptx_stop_kind kind, const char *why)
{
	ptx_stop_at(copy->warp, copy->in, copy->lane, kind, "%s", why);
	return false;
}

static struct access_request *aim(struct bulk_copy *copy, enum ptx_purpose purpose,
				  modifier_set space, uint64_t address, uint32_t bytes)
{
	struct access_request *request = &copy->request;
	struct ptx_access *access = &request->access;
	const bool is_typed = copy->type.bits && purpose != FOR_TENSOR_MAP;

	request->space = space;
	request->addresses[copy->lane] = address;
	access->lanes = UINT32_C(1) << copy->lane;
	access->purpose = purpose;
	access->element_bytes = LESSER((is_typed ? copy->type.bits : 64) / 8, bytes);
	access->count = bytes / access->element_bytes;
	return request;
}

bool bulk_load(struct bulk_copy *copy, enum ptx_purpose purpose, modifier_set space,
	       uint64_t address, uint32_t bytes)
{
	copy->request.reaches_cluster = false;
	return request_load(copy->warp, aim(copy, purpose, space, address, bytes), copy->part);
}

static uint64_t reduce(const struct ptx_warp *warp, const struct ptx_access *access,
		       uint32_t element, uint64_t old)
{
	const struct ptx_instruction typed = {.modifiers = access->in->modifiers,
					      .type = access->type};

	(void)warp;
	return atomic_result(&typed, access->space, old,
			     access->terms[element].lane[first_lane(access->lanes)]);
}

static bool store_once(struct bulk_copy *copy, enum ptx_purpose purpose, modifier_set space,
		       uint64_t address, uint32_t bytes)
{
	struct access_request *request = aim(copy, purpose, space, address, bytes);
	struct ptx_row old[MAX_OUTPUTS];

	request->reaches_cluster = true;
	request->access.type = copy->type;
	request->access.terms = copy->part;
	if (copy->in->modifiers & COMBINING)
		return request_update(copy->warp, request, reduce, old);
	for (uint32_t i = 0; i < request->access.count; i++)
		request->access.values[i] = copy->part[i].lane;
	return request_store(copy->warp, request);
}

bool bulk_store(struct bulk_copy *copy, enum ptx_purpose purpose, uint64_t address, uint32_t bytes)
{
	if (goes_to_global(copy->in))
		return store_once(copy, purpose, MOD(GLOBAL), address, bytes);
	EACH_LANE(rank, (uint32_t)copy->ranks)
	{
		if (!store_once(copy, purpose, MOD(SHARED),
				address_in_rank(copy->warp->block, address, rank), bytes))
			return false;
	}
	return true;
}

static void count_bytes(struct bulk_copy *copy)
{
	copy->request.access.operands = NULL;
	EACH_LANE(rank, (uint32_t)copy->ranks)
	{
		const uint64_t barrier = address_in_rank(copy->warp->block, copy->barrier, rank);

		if (!barrier_count_bytes(
			    copy->warp,
			    aim(copy, FOR_BYTE_COUNT, MOD(SHARED), barrier, sizeof(uint64_t)),
			    copy->bytes))
			return;
	}
}

static void read_operands(struct bulk_copy *copy)
{
	const struct ptx_instruction *in = copy->in;
	const uint32_t *input = in->inputs;

	for (const char *letter = in->form->operands; *letter && *letter != 'H'; letter++) {
		const uint64_t value = warp_read(copy->warp, *input)[copy->lane];

		if (letter == in->form->operands)
			copy->target = value + in->offset;
		else if (strchr("BGT", *letter))
			copy->source = value + in->second_offset;
		else if (*letter == 'M')
			copy->barrier = value + in->barrier_offset;
		else if (*letter == 'u')
			copy->bytes = value;
		else if (*letter == 'h')
			copy->ranks = value;
		input += *letter == 'S' ? vector_length(in) : 1;
		for (uint32_t i = 0; *letter == 'T' && i < in->variant; i++)
			copy->corner[i] = (int32_t)warp_read(copy->warp, *input++)[copy->lane];
	}
}

static bool find_receivers(struct bulk_copy *copy)
{
	const struct ptx_block *block = copy->warp->block;
	const uint64_t rank = rank_of_address(block, copy->target);
	const uint64_t barrier = copy->barrier & low_bits(SHARED_OFFSET_BITS);

	if (goes_to_global(copy->in)) {
		copy->ranks = 0;
		return true;
	}
	if (barrier + sizeof(uint64_t) > block->shared_bytes || rank >= block->cluster_size)
		return bulk_refuse(copy, PTX_ILLEGAL,
				   "the target or its mbarrier lies outside shared memory");
	copy->request.access.barrier = (uint32_t)barrier;
	if (copy->in->modifiers & MOD(MULTICAST))
		return (copy->ranks && !(copy->ranks >> block->cluster_size)) ||
		       bulk_refuse(copy, PTX_LACKING,
				   "a multicast names no block, or one that its cluster lacks");
	copy->ranks = UINT64_C(1) << rank;
	return rank == rank_of_address(block, copy->barrier) ||
	       bulk_refuse(copy, PTX_ILLEGAL, "the mbarrier lies in another block than the target");
}

static bool copy_range(struct bulk_copy *copy)
{
	const modifier_set space = copy->in->form->operands[1] == 'G' ? MOD(GLOBAL) : MOD(SHARED);

	if (copy->bytes % BULK_UNIT)
		return bulk_refuse(copy, PTX_ILLEGAL, "a bulk copy has a multiple of 16 bytes");
	for (uint64_t at = 0; at < copy->bytes; at += BULK_UNIT)
		if (!bulk_load(copy, FOR_DATA, space, copy->source + at, BULK_UNIT) ||
		    !bulk_store(copy, FOR_DATA, copy->target + at, BULK_UNIT))
			return false;
	return true;
}

static bool copy_registers(struct bulk_copy *copy)
{
	const struct ptx_instruction *in = copy->in;

	copy->request.access.operands = in->inputs + 1;
	for (uint32_t i = 0; i < vector_length(in); i++)
		copy->part[i].lane[copy->lane] =
			warp_read(copy->warp, in->inputs[i + 1])[copy->lane];
	copy->bytes = vector_length(in) * in->type.bits / 8;
	return bulk_store(copy, FOR_DATA, copy->target, (uint32_t)copy->bytes);
}

static void transfer(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	bool (*const move)(struct bulk_copy *) = in->modifiers & MOD(RANK) ? tensor_copy
						 : sends_registers(in)	   ? copy_registers
									   : copy_range;

	EACH_LANE(lane, lanes)
	{
		struct bulk_copy copy = {warp, in, lane, .type = in->type};

		copy.request.access = (struct ptx_access){in, .addresses = copy.request.addresses};
		read_operands(&copy);
		if (!find_receivers(&copy) || !move(&copy))
			return;
		count_bytes(&copy);
		warp->block->instructions += copy.bytes / BULK_UNIT;
	}
}

/* clang-format off */
#define HOPPER .since = {90, 80}
#define INWARD (MOD(GLOBAL) | MOD(COUNTS_BYTES))
#define OUTWARD (MOD(GLOBAL) | MOD(SHARED) | MOD(BULK_GROUP))
#define ACROSS (ANY_SHARED | MOD(COUNTS_BYTES))
#define BULK(name, types, operands, needed, ...) \
	{name, types, operands, .execute = transfer, .needs = (needed), __VA_ARGS__}
#define LOADS(name, operands, needed, allowed) \
	BULK(name, UNTYPED, operands, INWARD | MOD(CLUSTER_SHARED) | (needed), \
	     .allows = MOD(MULTICAST) | MOD(HINT) | (allowed), HOPPER), \
	BULK(name, UNTYPED, operands, INWARD | MOD(SHARED) | (needed), \
	     .allows = MOD(HINT) | (allowed), .since = {90, 86})
#define REDUCTIONS(types, operations) \
	BULK("cp.reduce.async.bulk", types, "GBuH", OUTWARD, .one_of = (operations), \
	     .allows = MOD(HINT) | MOD(NOFTZ), HOPPER)
#define REMOTE_REDUCTIONS(types, operations) \
	BULK("cp.reduce.async.bulk", types, "BBuM", ACROSS, .one_of = (operations), HOPPER), \
	BULK("red.async", types, "aSM", MOD(CLUSTER_SHARED) | MOD(COUNTS_BYTES), .one_of = (operations), \
	     .allows = MOD(RELAXED) | MOD(CLUSTER), .since = {90, 81})
#define PREFETCH(name, operands, ...) {name, UNTYPED, operands, .execute = do_nothing, HOPPER, __VA_ARGS__}

const struct ptx_form bulk_forms[] = {
	LOADS("cp.async.bulk", "BGuMhH", 0, 0),
	BULK("cp.async.bulk", UNTYPED, "BBuM", ACROSS, HOPPER),
	BULK("cp.async.bulk", UNTYPED, "GBuH", OUTWARD, .allows = MOD(HINT), HOPPER),
	LOADS("cp.async.bulk.tensor", "BTMhH", MOD(RANK), MOD(TILE)),
	BULK("cp.async.bulk.tensor", UNTYPED, "TBH", OUTWARD | MOD(RANK), .allows = MOD(TILE) | MOD(HINT),
	     HOPPER),
	BULK("cp.reduce.async.bulk.tensor", UNTYPED, "TBH", OUTWARD | MOD(RANK), .one_of = COMBINING,
	     .allows = MOD(TILE) | MOD(HINT), HOPPER),
	REDUCTIONS(U32 | S32 | U64 | F16 | BF16 | ANY_FLOAT, MOD(ADD)),
	REDUCTIONS(LONG_INTEGERS | F16 | BF16, MOD(MIN) | MOD(MAX)),
	REDUCTIONS(U32, MOD(INC) | MOD(DEC)),
	REDUCTIONS(B32 | B64, LOGIC),
	REMOTE_REDUCTIONS(U32 | S32 | U64, MOD(ADD)),
	REMOTE_REDUCTIONS(U32 | S32, MOD(MIN) | MOD(MAX)),
	REMOTE_REDUCTIONS(U32, MOD(INC) | MOD(DEC)),
	REMOTE_REDUCTIONS(B32, LOGIC),
	BULK("st.async", B32 | B64 | LONG_INTEGERS | ANY_FLOAT, "aSM",
	     MOD(CLUSTER_SHARED) | MOD(COUNTS_BYTES),
	     .allows = MOD(WEAK) | MOD(CLUSTER) | MOD(V2) | MOD(V4), .since = {90, 81}),
	PREFETCH("cp.async.bulk.prefetch", "GuH", .needs = MOD(LEVEL) | MOD(GLOBAL), .allows = MOD(HINT)),
	PREFETCH("cp.async.bulk.prefetch.tensor", "TH", .needs = MOD(LEVEL) | MOD(GLOBAL) | MOD(RANK),
		 .allows = MOD(TILE) | MOD(HINT)),
	PREFETCH("prefetch", "G", .needs = MOD(TENSORMAP), .allows = MOD(CONST) | MOD(PARAM)),
	{NULL},
};
/* clang-format on */
