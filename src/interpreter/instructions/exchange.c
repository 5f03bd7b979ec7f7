/* The instructions in which a warp's lanes exchange values. */
#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/integer.h"

static void vote(struct lane_exchange *exchange)
{
	const modifier_set modifiers = exchange->in->modifiers;
	const uint32_t in_favour = true_lanes(exchange->sources[0]);
	uint64_t *result = exchange->results[0];

	EACH_LANE(lane, exchange->lanes)
	{
		const uint32_t voters = exchange->members[lane], ballot = in_favour & voters;

		if (modifiers & MOD(BALLOT))
			result[lane] = ballot;
		else if (modifiers & MOD(UNI))
			result[lane] = ballot == voters || ballot == 0;
		else
			result[lane] = modifiers & MOD(ALL) ? ballot == voters : ballot != 0;
	}
}

/* Returns the lane to read from, or -1 if it lies outside the lane's segment. */
static int shuffle_source(modifier_set modifiers, int lane, int distance, int control)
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

/* What comes from a lane that takes no part is undefined, for an observer to note; cards give 0. */
static void shuffle(struct lane_exchange *exchange)
{
	const uint64_t *values = exchange->sources[0], *distances = exchange->sources[1];
	const uint64_t *controls = exchange->sources[2];
	const modifier_set modifiers = exchange->in->modifiers;

	EACH_LANE(lane, exchange->lanes)
	{
		const int found =
			shuffle_source(modifiers, (int)lane, (int)(distances[lane] % LANES),
				       (int)(controls[lane] & 0xffff));
		const uint32_t source = found < 0 ? lane : (uint32_t)found;

		exchange->read_from[lane] = (uint8_t)source;
		exchange->results[0][lane] = exchange->lanes >> source & 1 ? values[source] : 0;
		exchange->results[1][lane] = found >= 0;
	}
}

static void match(struct lane_exchange *exchange)
{
	const uint64_t *values = exchange->sources[0];

	EACH_LANE(lane, exchange->lanes)
	{
		uint64_t alike = 0;

		EACH_LANE(other, exchange->members[lane])
		{
			alike |= (uint64_t)(values[other] == values[lane]) << other;
		}
		const bool all_alike = alike == exchange->members[lane];
		exchange->results[0][lane] =
			exchange->in->modifiers & MOD(ALL) && !all_alike ? 0 : alike;
		exchange->results[1][lane] = all_alike;
	}
}

static void reduce(struct lane_exchange *exchange)
{
	const uint64_t *values = exchange->sources[0];
	uint64_t total = 0;
	uint32_t reduced = 0;

	EACH_LANE(lane, exchange->lanes)
	{
		if (exchange->members[lane] != reduced) {
			reduced = exchange->members[lane];
			total = values[lane];
			EACH_LANE(other, reduced & ~(UINT32_C(1) << lane))
			{
				total = integer_combine(exchange->in, total, values[other], 0);
			}
		}
		exchange->results[0][lane] = total;
	}
}

static void elect(struct lane_exchange *exchange)
{
	EACH_LANE(lane, exchange->lanes)
	{
		exchange->results[0][lane] = first_lane(exchange->members[lane]);
		exchange->results[1][lane] = exchange->results[0][lane] == lane;
	}
}

/* clang-format off */
#define SYNCED(name, types, operands, function, ...) \
	{name, types, operands, .exchange = (function), .effect = EFFECT_WARP_SYNC, __VA_ARGS__}

const struct ptx_form exchange_forms[] = {
	SYNCED("vote", PRED, "dpu", vote, .needs = MOD(SYNC),
	       .one_of = MOD(ALL) | MOD(ANY) | MOD(UNI), .since = {30, 60}),
	SYNCED("vote", B32, "dpu", vote, .needs = MOD(SYNC) | MOD(BALLOT), .since = {30, 60}),
	SYNCED("shfl", B32, "oxuuu", shuffle, .needs = MOD(SYNC),
	       .one_of = MOD(IDX) | MOD(BFLY) | MOD(UP) | MOD(DOWN), .since = {30, 60}),
	SYNCED("match", B32 | B64, "nsu", match, .needs = MOD(SYNC) | MOD(ANY), .since = {70, 60}),
	SYNCED("match", B32 | B64, "osu", match, .needs = MOD(SYNC) | MOD(ALL), .since = {70, 60}),
	SYNCED("redux", U32 | S32, "dsu", reduce, .needs = MOD(SYNC),
	       .one_of = MOD(ADD) | MOD(MIN) | MOD(MAX), .since = {80, 70}),
	SYNCED("redux", B32, "dsu", reduce, .needs = MOD(SYNC), .one_of = LOGIC, .since = {80, 70}),
	SYNCED("elect", UNTYPED, "ou", elect, .needs = MOD(SYNC), .since = {90, 80}),
	{NULL},
};
/* clang-format on */
