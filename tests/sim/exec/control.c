/* Branches, barriers, and the instructions in which a warp's lanes work together. */
#include "warp.h"

enum { BARRIERS = 16 };

static void nothing(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	(void)warp, (void)in, (void)lanes;
}

static void check_uniform(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	if (in->modifiers & MOD(UNI) && lanes != warp->onward)
		warp_fail(warp, in, DRIVER_ILLEGAL_INSTRUCTION, "the lanes diverge at a .uni");
}

static void leave(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	check_uniform(warp, in, lanes);
	warp->onward &= ~lanes;
}

static void branch(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	leave(warp, in, lanes);
	warp_branch(warp, in, in->target, lanes);
}

static void trap(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	warp_fail(warp, in, DRIVER_LAUNCH_FAILED, "lane %d traps", __builtin_ctz(lanes));
}

static void barrier(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	if (lanes != warp->present)
		warp_fail(warp, in, DRIVER_ILLEGAL_INSTRUCTION,
			  "divergent barrier: lanes %#x never reach it", warp->present & ~lanes);
	if (warp_read(warp, in->inputs[0])[0] >= BARRIERS)
		warp_fail(warp, in, DRIVER_ILLEGAL_INSTRUCTION, "there is no such barrier");
	warp->barrier = in;
}

/* The lanes that the mask names, which is the last operand of every .sync instruction. */
static uint32_t members(const struct warp *warp, const struct instruction *in, uint32_t lane)
{
	return (uint32_t)warp_read(warp, in->inputs[in->input_count - 1])[lane] & warp->present;
}

/* Paths are scheduled so that every lane that can arrive here already has. */
static void converge(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	EACH_LANE(lane, lanes)
	{
		const uint32_t named = members(warp, in, lane);

		if (!(named >> lane & 1))
			warp_fail(warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				  "lane %u is not in its own mask", lane);
		if (named & ~lanes)
			warp_fail(warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				  "the mask names lanes %#x, which never arrive", named & ~lanes);
	}
}

static void vote(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	const uint32_t in_favour = warp_true_lanes(warp, in->inputs[0]);
	uint64_t result[LANES];

	converge(warp, in, lanes);
	for (uint32_t lane = 0; lane < LANES; lane++) {
		const uint32_t voters = members(warp, in, lane), ballot = in_favour & voters;

		if (in->modifiers & MOD(BALLOT))
			result[lane] = ballot;
		else
			result[lane] = in->modifiers & MOD(ALL) ? ballot == voters : ballot != 0;
	}
	warp_write(warp, in, 0, result, lanes);
}

/* Returns the lane to read from, or -1 if it lies outside the lane's segment. */
static int shuffle_source(uint64_t modifiers, int lane, int distance, int control)
{
	const int segment = control >> 8 & (LANES - 1);
	const int bound = (lane & segment) | (control & (LANES - 1) & ~segment);
	int source;

	if (modifiers & MOD(UP))
		return lane - distance >= bound ? lane - distance : -1;
	if (modifiers & MOD(DOWN))
		source = lane + distance;
	else if (modifiers & MOD(BFLY))
		source = lane ^ distance;
	else
		source = (lane & segment) | (distance & ~segment);
	return source <= bound ? source : -1;
}

static void shuffle(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	const uint64_t *values = warp_read(warp, in->inputs[0]);
	const uint64_t *distances = warp_read(warp, in->inputs[1]);
	const uint64_t *controls = warp_read(warp, in->inputs[2]);
	uint64_t result[LANES] = {0}, in_range[LANES] = {0};

	converge(warp, in, lanes);
	EACH_LANE(lane, lanes)
	{
		const int found =
			shuffle_source(in->modifiers, (int)lane, (int)(distances[lane] % LANES),
				       (int)(controls[lane] & 0xffff));
		const uint32_t source = found < 0 ? lane : (uint32_t)found;

		if (!(members(warp, in, lane) >> source & 1))
			warp_fail(warp, in, DRIVER_ILLEGAL_INSTRUCTION,
				  "lane %u reads from lane %u, which takes no part", lane, source);
		if (!warp_check_written(warp, in, in->inputs[0], UINT32_C(1) << source))
			return;
		result[lane] = values[source];
		in_range[lane] = found >= 0;
	}
	warp_write(warp, in, 0, result, lanes);
	if (in->output_count > 1)
		warp_write(warp, in, 1, in_range, lanes);
}

/* clang-format off */
const struct form control_forms[] = {
	{"bra", UNTYPED, "l", .execute = branch, .allows = MOD(UNI), .flow = FLOW_BRANCH},
	{"ret", UNTYPED, "", .execute = leave, .allows = MOD(UNI), .flow = FLOW_EXIT},
	{"exit", UNTYPED, "", .execute = leave, .flow = FLOW_EXIT},
	{"trap", UNTYPED, "", .execute = trap, .flow = FLOW_EXIT},
	{"membar", UNTYPED, "", .execute = nothing, .needs = MOD(SCOPE)},
	{"bar", UNTYPED, "u", .execute = barrier, .needs = MOD(SYNC)},
	{"bar", U32, "dup", .execute = barrier, .needs = MOD(RED) | MOD(POPC)},
	{"bar", PRED, "dup", .execute = barrier, .needs = MOD(RED), .one_of = MOD(AND) | MOD(OR)},
	{"bar", UNTYPED, "u", .execute = converge, .needs = MOD(WARP) | MOD(SYNC)},
	{"vote", PRED, "dpu", .execute = vote, .needs = MOD(SYNC), .one_of = MOD(ALL) | MOD(ANY)},
	{"vote", B32, "dpu", .execute = vote, .needs = MOD(SYNC) | MOD(BALLOT)},
	{"shfl", B32, "oxuuu", .execute = shuffle, .needs = MOD(SYNC),
	 .one_of = MOD(IDX) | MOD(BFLY) | MOD(UP) | MOD(DOWN)},
	{NULL},
};
/* clang-format on */
