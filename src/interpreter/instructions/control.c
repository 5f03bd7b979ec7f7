/* Branches, calls, barriers and fences. */
#include "interpreter/execute/warp.h"
#include "interpreter/instructions/forms.h"

void do_nothing(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	(void)warp, (void)in, (void)lanes;
}

static void branch(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	warp_jump(warp, in, in->target, lanes);
}

static void call(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	warp_write_same(warp, in, in->number, lanes);
	warp_jump(warp, in, in->target, lanes);
}

/* The place of the call has been on the stack, where the kernel may have overwritten it. */
static void return_to_caller(struct ptx_warp *warp, const struct ptx_instruction *in,
			     uint32_t lanes)
{
	const struct ptx_kernel *kernel = warp->block->launch->kernel;
	const uint64_t *calls = warp_read(warp, in->inputs[0]);

	while (lanes && !has_stopped(warp)) {
		const uint64_t at = calls[first_lane(lanes)];
		uint32_t together = 0;

		EACH_LANE(lane, lanes)
		{
			together |= (uint32_t)(calls[lane] == at) << lane;
		}
		if (at < kernel->code.count && kernel->code.items[at].form->flow == FLOW_CALL)
			warp_jump(warp, in, (uint32_t)at + 1, together);
		else
			ptx_stop_at(warp, in, first_lane(lanes), PTX_ILLEGAL,
				    "the return address was overwritten");
		lanes &= ~together;
	}
}

static void trap(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	ptx_stop_at(warp, in, first_lane(lanes), PTX_TRAPPED, "lane %u traps", first_lane(lanes));
}

static void fail_assertion(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	ptx_stop_at(warp, in, first_lane(lanes), PTX_ASSERTION_FAILED, "an assertion fails");
}

static void miss_target(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	ptx_stop_at(warp, in, first_lane(lanes), PTX_ILLEGAL, "the index is past the last label");
}

/* It may be a good pointer that was taken on a card, where functions have other addresses. */
static void miss_function(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	ptx_stop_at(warp, in, first_lane(lanes), PTX_LACKING,
		    "a call through a pointer to no known function");
}

static void lack(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	ptx_stop_at(warp, in, first_lane(lanes), PTX_LACKING, "%s",
		    warp->block->launch->kernel->gaps.items[in->offset].text);
}

static void active_lanes(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	warp_write_same(warp, in, lanes, lanes);
}

static void nap(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	(void)in, (void)lanes;
	warp->polls++;
}

/* clang-format off */
const struct ptx_form call_form = {"call", .execute = call, .flow = FLOW_CALL};
const struct ptx_form return_form = {"ret", .execute = return_to_caller, .flow = FLOW_EXIT};
const struct ptx_form assertion_form = {"call", .execute = fail_assertion, .flow = FLOW_EXIT};
const struct ptx_form no_target_form = {"brx", .execute = miss_target, .flow = FLOW_EXIT};
const struct ptx_form unknown_function_form = {"call", .execute = miss_function, .flow = FLOW_EXIT};
const struct ptx_form lacking_form = {"", .execute = lack, .flow = FLOW_EXIT, .effect = EFFECT_LACKING};

#define BARRIER(name, ...) \
	{name, UNTYPED, "u?u", .needs = MOD(SYNC), .effect = EFFECT_BARRIER, __VA_ARGS__}, \
	{name, UNTYPED, "uu", .needs = MOD(ARRIVE), .effect = EFFECT_BARRIER, __VA_ARGS__}, \
	{name, U32, "du?up", .needs = MOD(RED) | MOD(POPC), .effect = EFFECT_BARRIER, __VA_ARGS__}, \
	{name, PRED, "du?up", .needs = MOD(RED), .one_of = MOD(AND) | MOD(OR), \
	 .effect = EFFECT_BARRIER, __VA_ARGS__}

const struct ptx_form control_forms[] = {
	{"bra", UNTYPED, "l", .execute = branch, .allows = MOD(UNI), .flow = FLOW_BRANCH},
	{"ret", UNTYPED, "", .execute = warp_exit, .allows = MOD(UNI), .flow = FLOW_EXIT},
	{"exit", UNTYPED, "", .execute = warp_exit, .flow = FLOW_EXIT},
	{"trap", UNTYPED, "", .execute = trap, .flow = FLOW_EXIT},
	{"membar", UNTYPED, "", .execute = do_nothing, .one_of = MOD(CTA) | MOD(GL) | MOD(SYS),
	 .effect = EFFECT_FENCE},
	{"fence", UNTYPED, "", .execute = do_nothing, .one_of = SCOPES,
	 .allows = MOD(SC) | MOD(ACQ_REL), .since = {70, 60}, .effect = EFFECT_FENCE},
	{"fence", UNTYPED, "", .execute = do_nothing, .one_of = SCOPES,
	 .other_of = MOD(ACQUIRE) | MOD(RELEASE), .since = {90, 86}, .effect = EFFECT_FENCE},
	BARRIER("bar", .allows = MOD(CTA)),
	BARRIER("barrier", .allows = MOD(CTA) | MOD(ALIGNED), .since = {30, 60}),
	{"bar", UNTYPED, "u", .needs = MOD(WARP) | MOD(SYNC), .since = {30, 60},
	 .effect = EFFECT_WARP_SYNC},
	{"activemask", B32, "d", .execute = active_lanes, .since = {30, 62}},
	{"nanosleep", U32, "s", .execute = nap, .since = {70, 63}},
	{"griddepcontrol", UNTYPED, "", .execute = do_nothing, .needs = MOD(DEPENDENCY),
	 .since = {90, 78}},
	{NULL},
};
/* clang-format on */
