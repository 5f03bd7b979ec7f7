/* What observers are told, and that it is enough to keep a shadow of registers and memory. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "interpreter/harness.h"

static const struct ptx_variable *variable_at(const struct ptx_launch *launch, enum ptx_space space,
					      uint64_t address)
{
	LIST_EACH(const struct ptx_variable, variable, launch->kernel->variables) {
		const uint64_t start = is_lent(variable->space)
					       ? launch->variable_addresses[variable->number]
					       : variable->offset;

		if (variable->space == space && address - start < variable->bytes)
			return variable;
	}
	return NULL;
}

static void log_access(void *log, struct ptx_warp *warp, const struct ptx_access *access)
{
	const uint32_t lane = (uint32_t)__builtin_ctz(access->lanes);
	const struct ptx_variable *variable =
		variable_at(warp->block->launch, access->space, access->addresses[lane]);

	if (variable)
		text_append(log, "%c %s %#x %ux%u order %d scope %d; ", "LSU"[access->kind],
			    variable -> name, access -> lanes, access -> count,
			    access -> element_bytes, ptx_ordering_of(access->in),
			    ptx_scope_of(access->in));
}

static void log_meeting(void *log, struct ptx_warp *warp, const struct ptx_meeting *meeting)
{
	(void)warp;
	text_append(log, "meet %#x at %u", meeting->lanes, meeting->arrival_count);
	text_append(log, meeting->sources ? " from %u; " : "; ",
		    meeting->sources ? *meeting->sources : 0);
}

static void log_release(void *log, struct ptx_block *block, const struct ptx_release *release)
{
	(void)block;
	text_append(log, "release %u; ", release->barrier);
}

START_TEST(events_come_in_order)
{
	struct test_launch *test = launch_of(
		wrapped(".shared .b32 first, second[4]; .global .u32 total;",
			"cvta.shared.u64 %d0, second; st.volatile.v2.u32 [%d0], {%t, %t};"
			"setp.eq.u32 %p0, %t, 0; @%p0 bra one; shfl.sync.idx.b32 %r0, %t, 1, 31, 3;"
			"bra end; one: shfl.sync.idx.b32 %r0, %t, 1, 31, 3; end: bar.sync 2;"
			"red.release.cta.add.u32 [total], 1;"),
		1, 2);
	char *log = NULL;

	test->launch.observers = &(struct ptx_observer){
		&log, .access = log_access, .meet = log_meeting, .release = log_release};
	test->launch.observer_count = 1;
	assert_runs(test);
	ck_assert_str_eq(keep(log),
			 "S second 0x3 2x4 order 1 scope 4; "
			 "meet 0x3 at 2 from 1; meet 0x3 at 1; release 2; "
			 "U total 0x1 1x4 order 4 scope 1; U total 0x2 1x4 order 4 scope 1; ");
}
END_TEST

/* For blocks of one thread: whether each register and each local word has a value. */
struct shadow {
	bool registers[256], local[8192];
	bool loaded;
};

static void *open_shadow(void *open_count, struct ptx_block *block)
{
	(void)block;
	++*(int *)open_count;
	return allocate(1, sizeof(struct shadow));
}

static void close_shadow(void *shadow, struct ptx_block *block)
{
	--*(int *)block->launch->observers->context;
	free(shadow);
}

static bool is_set(const struct shadow *shadow, uint32_t operand)
{
	return operand & PTX_CONSTANT || shadow->registers[operand];
}

static void shadow_access(void *state, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct shadow *shadow = state;
	const bool is_local = access->space == PTX_LOCAL;

	if (access->kind == PTX_LOAD)
		shadow->loaded = !is_local || shadow->local[*access->addresses / 4];
	else if (is_local)
		shadow->local[*access->addresses / 4] = is_set(shadow, *access->operands);
	else if (!is_set(shadow, *access->operands))
		ptx_stop_at(warp, access->in, 0, PTX_OBSERVER_STOPPED, "unset");
}

static void shadow_results(void *state, struct ptx_warp *warp, const struct ptx_instruction *in,
			   uint32_t lanes)
{
	struct shadow *shadow = state;
	bool set = in->role != ROLE_MEMORY || shadow->loaded;

	(void)warp, (void)lanes;
	for (uint32_t i = 0; i < in->input_count; i++)
		set &= is_set(shadow, in->inputs[i]);
	for (uint32_t i = 0; i < in->output_count; i++)
		shadow->registers[in->outputs[i]] = set;
}

START_TEST(a_shadow_follows_a_value_through_recursion)
{
	struct test_launch *test = launch_of(
		wrapped(".func (.reg .b32 %y) pass(.reg .b32 %x, .reg .b32 %n) { .reg .pred %more;"
			".reg .b32 %m; setp.ne.u32 %more, %n, 0; sub.u32 %m, %n, 1; mov.b32 %y, 0;"
			"@%more call (%y), pass, (%x, %m); add.u32 %y, %y, %x; }",
			"setp.eq.u32 %p0, %b, 0; @%p0 mov.b32 %r1, 2; call (%r0), pass, (%r1, "
			"3);" STORE_R0),
		2, 1);
	int open_count = 0;

	test->launch.observers = &(struct ptx_observer){
		.context = &open_count,
		.block_bytes = sizeof(struct shadow),
		.start_block = open_shadow,
		.end_block = close_shadow,
		.after = shadow_results,
		.access = shadow_access,
	};
	test->launch.observer_count = 1;
	const struct ptx_result result = run_grid(test);
	ck_assert(result.stop.kind == PTX_OBSERVER_STOPPED && result.stop.block[0] == 1);
	ck_assert(text_starts(result.stop.in->opcode, "st.global"));
	ck_assert(result.finished_blocks == 1 && test->data[0] == 8 && open_count == 0);
}
END_TEST

TEST_MAIN(ONCE(events_come_in_order), ONCE(a_shadow_follows_a_value_through_recursion))
