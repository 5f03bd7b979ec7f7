/* Special registers, shuffles and votes for random test programs, each with its CPU result. */
#include "generator/operation.h"

enum shuffle_mode { SHUFFLE_INDEX, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY };
static const char *const shuffle_modes[] = {"idx", "up", "down", "bfly", NULL};
static const char *const vote_modes[] = {"all", "any", "uni", NULL};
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

	return lane < 0 ? in->a : in->warp[lane];
}

FORMULA(shuffle_in_range, source_lane(in) >= 0)

static uint64_t ballot(struct evaluation *in)
{
	uint64_t votes = 0;

	for (unsigned int lane = 0; lane < PROGRAM_WARP; lane++)
		votes |= in->warp[lane] << lane;
	return votes;
}

static uint64_t vote(struct evaluation *in)
{
	const uint64_t votes = ballot(in);
	const bool outcomes[] = {votes == UINT32_MAX, votes != 0, votes == UINT32_MAX || !votes};

	return outcomes[in->mode];
}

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
	{0},
};
/* clang-format on */
