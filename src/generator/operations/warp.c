/* Special registers, shuffles, votes and reductions for random programs, each with its result. */
#include "generator/operation.h"

enum shuffle_mode { SHUFFLE_INDEX, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY };
static const char *const shuffle_modes[] = {"idx", "up", "down", "bfly", NULL};
static const char *const vote_modes[] = {"all", "any", "uni", NULL};
static const char *const arithmetic[] = {"add", "min", "max", NULL};
static const char *const logic[] = {"and", "or", "xor", NULL};
static const char *const places[] = {"tid.x",	    "laneid",	   "lanemask_eq", "lanemask_lt",
				     "lanemask_le", "lanemask_gt", "lanemask_ge", NULL};

static uint64_t place(struct evaluation *in)
{
	const unsigned int lane = in->thread % PROGRAM_WARP;
	const uint64_t below = low_bits(lane);
	const uint64_t up_to = low_bits(lane + 1);
	const uint64_t values[] = {in->thread, lane, up_to ^ below, below, up_to, ~up_to, ~below};

	return values[in->mode];
}

/* Negative if it is out of range. */
static int source_lane(const struct evaluation *in)
{
	const int lane = (int)(in->thread % PROGRAM_WARP);
	const int distance = (int)(in->b % PROGRAM_WARP);
	const int segments = (int)(in->c >> 8);
	const int first = lane & segments;
	const int limit = first | ((int)(in->c % PROGRAM_WARP) & ~segments);
	const int lanes[] = {first | (distance & ~segments), lane - distance, lane + distance,
			     lane ^ distance};
	const int source = lanes[in->mode];

	return (in->mode == SHUFFLE_UP ? source >= limit : source <= limit) ? source : -1;
}

static uint64_t shuffle(struct evaluation *in)
{
	const int lane = source_lane(in);

	return lane < 0 ? in->a : warp_source(in, 0, (unsigned int)lane);
}

FORMULA(shuffle_in_range, source_lane(in) >= 0)

static uint64_t ballot(struct evaluation *in)
{
	uint64_t votes = 0;

	for (unsigned int lane = 0; lane < PROGRAM_WARP; lane++)
		votes |= warp_source(in, 0, lane) << lane;
	return votes;
}

static uint64_t vote(struct evaluation *in)
{
	const uint64_t votes = ballot(in);
	const bool outcomes[] = {votes == UINT32_MAX, votes != 0, votes == UINT32_MAX || !votes};

	return outcomes[in->mode];
}

static uint64_t match_any(struct evaluation *in)
{
	uint64_t lanes = 0;

	for (unsigned int lane = 0; lane < PROGRAM_WARP; lane++)
		lanes |= (uint64_t)(warp_source(in, 0, lane) == in->a) << lane;
	return lanes;
}

FORMULA(all_match, match_any(in) == UINT32_MAX)
FORMULA(match_all, all_match(in) ? UINT32_MAX : 0)

/* Only the rows for logic have the type b32. */
static uint64_t reduce(struct evaluation *in)
{
	uint64_t result = warp_source(in, 0, 0);

	for (unsigned int lane = 1; lane < PROGRAM_WARP; lane++) {
		const uint64_t x = warp_source(in, 0, lane);

		if (in->type == TYPE_B32)
			result = in->mode == 0	 ? result & x
				 : in->mode == 1 ? result | x
						 : result ^ x;
		else if (in->mode == 0)
			result += x;
		else if (is_less(in->type, x, result) == (in->mode == 1))
			result = x;
	}
	return result;
}

#define REDUX "redux.sync.M.T $0, $1, 0xffffffff"

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation warp_operations[] = {
	{"place.M", "I", place, 0, 14, 0, FEATURE_WARP, .modes = places, .ptx = "mov.u32 $0, %M"},
	{"shfl.M", "IINg", shuffle, 0, 20, OP_WARP, FEATURE_WARP, .modes = shuffle_modes,
	 .ptx = "shfl.sync.M.b32 $0, $1, $2, $3, 0xffffffff"},
	{"shfl.valid.M", "PINg", shuffle_in_range, 0, 3, OP_WARP, FEATURE_WARP,
	 .modes = shuffle_modes, .ptx = "shfl.sync.M.b32 %spare_b32|$0, $1, $2, $3, 0xffffffff"},
	{"vote.M", "PP", vote, 0, 10, OP_WARP, FEATURE_WARP, .modes = vote_modes,
	 .ptx = "vote.sync.M.pred $0, $1, 0xffffffff"},
	{"vote.ballot", "IP", ballot, 0, 8, OP_WARP, FEATURE_WARP,
	 .ptx = "vote.sync.ballot.b32 $0, $1, 0xffffffff"},
	{"match.any.T", "IT", match_any, BITS_32_64, 6, OP_WARP, FEATURE_WARP,
	 .ptx = "match.any.sync.T $0, $1, 0xffffffff", .set = SET_SM70},
	{"match.all.T", "IT", match_all, BITS_32_64, 3, OP_WARP, FEATURE_WARP,
	 .ptx = "match.all.sync.T $0, $1, 0xffffffff", .set = SET_SM70},
	{"match.all.valid.T", "PT", all_match, BITS_32_64, 3, OP_WARP, FEATURE_WARP,
	 .ptx = "match.all.sync.T %spare_b32|$0, $1, 0xffffffff", .set = SET_SM70},
	{"redux.M.T", "TT", reduce, INTEGERS_32, 12, OP_WARP, FEATURE_WARP, .modes = arithmetic,
	 .ptx = REDUX, .set = SET_SM80},
	{"redux.M.T", "TT", reduce, ONLY(B32), 6, OP_WARP, FEATURE_WARP, .modes = logic,
	 .ptx = REDUX, .set = SET_SM80},
	{0},
};
/* clang-format on */
