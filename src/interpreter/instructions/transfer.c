/* Loads and stores in every state space, and conversion between the spaces. */
#include "interpreter/execute/access.h"
#include "interpreter/instructions/forms.h"

static void load(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	struct access_request request;
	struct ptx_row values[MAX_OUTPUTS];

	request_open(&request, warp, in, lanes);
	request.access.operands = in->outputs;
	/* Every thread loads the kernel's parameters, so it pays to do that once per warp. */
	request.same_address = in->modifiers & MOD(PARAM) && in->inputs[0] & PTX_CONSTANT;
	if (!request_load(warp, &request, values))
		return;
	for (uint32_t i = 0; i < in->output_count; i++) {
		EACH_LANE(lane, in->type.kind == KIND_SIGNED ? lanes : 0)
		{
			values[i].lane[lane] = ptx_extend(values[i].lane[lane], in->type);
		}
		warp_write(warp, in, i, values[i].lane, lanes);
	}
}

static void store(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	struct access_request request;

	request_open(&request, warp, in, lanes);
	request.access.operands = in->inputs + 1;
	for (uint32_t i = 0; i < request.access.count; i++)
		request.access.values[i] = warp_read(warp, in->inputs[i + 1]);
	request_store(warp, &request);
}

static void convert_address(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const struct ptx_launch *launch = warp->block->launch;
	const uint64_t *addresses = warp_read(warp, in->inputs[0]);
	const modifier_set space = space_of(in);
	uint64_t (*const convert)(const struct ptx_launch *, modifier_set, uint64_t) =
		in->modifiers & MOD(TO) ? address_from_generic : address_to_generic;
	/* All spaces but one are moved as a whole. */
	const uint64_t shift = convert(launch, space, 0);
	uint64_t result[LANES];

	for (size_t lane = 0; lane < LANES; lane++)
		result[lane] = addresses[lane] + shift;
	EACH_LANE(lane, space == MOD(CONST) ? lanes : 0)
	{
		result[lane] = convert(launch, space, addresses[lane]);
	}
	warp_write(warp, in, 0, result, lanes);
}

/* The manual puts a kernel's parameters within the window of global memory. */
static void test_space(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const struct ptx_launch *launch = warp->block->launch;
	const uint64_t *addresses = warp_read(warp, in->inputs[0]);
	uint64_t result[LANES] = {0};

	EACH_LANE(lane, lanes)
	{
		modifier_set spaces = generic_space(launch, addresses[lane]);

		if (spaces == MOD(PARAM))
			spaces |= MOD(GLOBAL);
		else if (spaces == MOD(SHARED))
			spaces = rank_of_address(warp->block, addresses[lane]) == warp->block->rank
					 ? ANY_SHARED
					 : MOD(CLUSTER_SHARED);
		else if (constant_at(launch, addresses[lane]))
			spaces = MOD(CONST);
		result[lane] = (in->modifiers & spaces) != 0;
	}
	warp_write(warp, in, 0, result, lanes);
}

/* clang-format off */
LANEWISE(no_policy, 0)

#define WRITABLE (MOD(GLOBAL) | ANY_SHARED | MOD(LOCAL) | MOD(PARAM))
#define SHORT (MOD(V2) | MOD(V4))
#define HINTS (MOD(CACHE) | MOD(EVICT) | MOD(WEAK))
#define LOAD_HINTS (HINTS | MOD(CA) | MOD(NC) | MOD(PREFETCH))
#define LOAD(operands, ...) {"ld", VALUES | BYTES, operands, .execute = load, __VA_ARGS__}
#define STORE(operands, ...) {"st", VALUES | BYTES, operands, .execute = store, __VA_ARGS__}
#define ACQUIRING .one_of = MOD(RELAXED) | MOD(ACQUIRE), .other_of = SCOPES
#define RELEASING .one_of = MOD(RELAXED) | MOD(RELEASE), .other_of = SCOPES

const struct ptx_form transfer_forms[] = {
	LOAD("Da", .allows = ANY_SPACE | SHORT | LOAD_HINTS),
	LOAD("Da", .needs = MOD(VOLATILE), .allows = COHERENT | SHORT | MOD(PREFETCH)),
	LOAD("DaQ", .needs = MOD(HINT), .allows = MOD(GLOBAL) | SHORT | LOAD_HINTS),
	LOAD("Da", ACQUIRING, .allows = COHERENT | SHORT | MOD(EVICT) | MOD(PREFETCH)),
	LOAD("DaQ", ACQUIRING, .needs = MOD(HINT),
	     .allows = MOD(GLOBAL) | SHORT | MOD(EVICT) | MOD(PREFETCH)),
	STORE("aS", .allows = WRITABLE | SHORT | HINTS),
	STORE("aS", .needs = MOD(VOLATILE), .allows = COHERENT | SHORT),
	STORE("aSQ", .needs = MOD(HINT), .allows = MOD(GLOBAL) | SHORT | HINTS),
	STORE("aS", RELEASING, .allows = COHERENT | SHORT | MOD(EVICT)),
	STORE("aSQ", RELEASING, .needs = MOD(HINT), .allows = MOD(GLOBAL) | SHORT | MOD(EVICT)),
	{"ldu", VALUES | BYTES, "Da", .execute = load, .allows = MOD(GLOBAL) | SHORT},
	{"cvta", U64, "dm", .execute = convert_address, .one_of = ANY_SPACE,
	 .allows = MOD(TO)},
	{"isspacep", UNTYPED, "PQ", .execute = test_space, .one_of = ANY_SPACE},
	{"createpolicy", B64, "d?f", no_policy, .needs = MOD(FRACTIONAL) | MOD(EVICT)},
	{"applypriority", UNTYPED, "ai", .execute = do_nothing, .needs = MOD(GLOBAL) | MOD(EVICT)},
	{"prefetch", UNTYPED, "a", .execute = do_nothing, .needs = MOD(LEVEL),
	 .allows = MOD(GLOBAL) | MOD(LOCAL)},
	{"prefetch", UNTYPED, "a", .execute = do_nothing, .needs = MOD(GLOBAL) | MOD(EVICT)},
	{NULL},
};
/* clang-format on */
