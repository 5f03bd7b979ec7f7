/* Threads and blocks that wait for each other, and all the ways in which a run can end. */
#include "interpreter/harness.h"

/* clang-format off */
#define ODD "and.b32 %r1, %t, 1; setp.ne.u32 %p0, %r1, 0;"
#define FIRST_WARP "setp.lt.u32 %p0, %t, 32;"
#define CELL ".shared .u32 cell, lock;"
#define CLEARED "st.shared.u32 [cell], 0; st.shared.u32 [lock], 0; bar.sync 0;"

static const struct known_answer answers[] = {
	/* Lanes meet at two different shuffles, and each gives the register that its own names. */
	{NULL, ODD "add.u32 %r2, %t, 100; @%p0 bra odd; shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; bra end;"
	 "odd: shfl.sync.bfly.b32 %r0, %r2, 1, 31, -1; end:", 101, 36},
	{CELL, CLEARED ODD "@%p0 bra odd; bar.warp.sync -1; ld.shared.u32 %r0, [cell]; bra end;"
	 "odd: red.shared.add.u32 [cell], 1; bar.warp.sync -1; mov.b32 %r0, 0; end:", 16, 0},
	/* Those who have exited are not waited for, though they exit last. */
	{NULL, "setp.gt.u32 %p0, %t, 39; @%p0 bra out; vote.sync.ballot.b32 %r0, 1, -1;"
	 "bar.red.popc.u32 %r1, 0, 1; add.u32 %r0, %r0, %r1; bra end; out: exit; end:", 39, 295},
	{NULL, ODD "@%p0 barrier.red.popc.u32 %r0, 0, 1; @!%p0 barrier.red.popc.u32 %r0, 0, 0;", 32, 32},
	/* The lane with the lock stands behind the loop in which the others spin. */
	{CELL, CLEARED "spin: atom.shared.cas.b32 %r1, [lock], 0, 1; setp.ne.u32 %p0, %r1, 0;"
	 "@%p0 bra spin; ld.shared.u32 %r0, [cell]; add.u32 %r0, %r0, 1; st.shared.u32 [cell], %r0;"
	 "atom.shared.exch.b32 %r1, [lock], 0; bar.sync 0; ld.shared.u32 %r0, [cell];", 64, 64},
	/* A loop that polls in no way that shows still lets others run. */
	{CELL, CLEARED FIRST_WARP "@!%p0 st.shared.u32 [cell], 7;"
	 "spin: ld.shared.u32 %r0, [cell]; setp.eq.u32 %p0, %r0, 0; @%p0 bra spin;", 7, 7},
	{CELL, FIRST_WARP "@%p0 bra consume; st.shared.u32 [cell], 8; bar.cta.arrive 1, 64;"
	 "mov.b32 %r0, 1; bra end; consume: bar.cta.sync 1, 64; ld.shared.u32 %r0, [cell]; end:", 8, 1},
	{NULL, "shr.u32 %r1, %t, 5; setp.lt.u32 %p0, %t, 35; bar.red.popc.u32 %r0, %r1, 32, %p0;", 32, 3},
	{CELL ".shared .b64 gate;", "mbarrier.init.shared.b64 [gate], 64;" CLEARED
	 "red.shared.add.u32 [cell], %t; mbarrier.arrive.shared.b64 %d0, [gate];"
	 "spin: mbarrier.try_wait.shared.b64 %p0, [gate], %d0; @!%p0 bra spin;"
	 "ld.shared.u32 %r0, [cell];", 2016, 2016},
};

static const struct {
	const char *declarations, *body;
	enum ptx_stop_kind kind;
	uint32_t thread;
} stops[] = {
	{NULL, "again: bra again;", PTX_OUT_OF_INSTRUCTIONS, 32},
	{NULL, "again: bar.sync 0; bra again;", PTX_OUT_OF_INSTRUCTIONS, 32},
	{NULL, FIRST_WARP "@%p0 bar.sync 0; @!%p0 bar.sync 1;", PTX_DEADLOCK, 0},
	{NULL, ODD "@%p0 bar.warp.sync -1; bar.sync 0;", PTX_DEADLOCK, 1},
	{NULL, "bar.sync 0, 96;", PTX_DEADLOCK, 0},
	{NULL, "bar.sync 16;", PTX_ILLEGAL, 0},
	{NULL, "bar.warp.sync 0xffff;", PTX_ILLEGAL, 16},
	{NULL, "st.global.u32 [%slot+16200], 0;", PTX_OUT_OF_BOUNDS, 46},
	{".shared .u32 tile[40];", "shl.b32 %r0, %t, 2; mov.u32 %r1, tile; add.u32 %r0, %r0, %r1;"
	 "ld.shared.u32 %r0, [%r0];", PTX_OUT_OF_BOUNDS, 40},
	{NULL, "ld.global.u64 %d0, [%slot];", PTX_MISALIGNED, 1},
	{NULL, "cvta.param.u64 %d0, data; st.u32 [%d0], 0;", PTX_WRONG_SPACE, 0},
	{NULL, "setp.eq.u32 %p0, %t, 50; @%p0 trap;", PTX_TRAPPED, 50},
	{".extern .func __assertfail();", ODD "@%p0 call __assertfail, ();", PTX_ASSERTION_FAILED, 1},
	{".func deep() { call deep; }", "call deep;", PTX_OUT_OF_MEMORY, 0},
	{NULL, ".local .b8 huge[4000000000];", PTX_OUT_OF_MEMORY, 0},
	{".shared .b8 huge[100000000000];", "st.shared.u8 [huge], 0;", PTX_OUT_OF_MEMORY, 0},
};

/* Each block waits for the next one's word, and adds one to it. */
static const char look_ahead[] =
	"mov.u32 %r1, %nctaid.x; sub.u32 %r1, %r1, 1; mov.b32 %r0, 0; mad.wide.u32 %d0, %b, 4, %data;"
	"setp.eq.u32 %p0, %b, %r1; @%p0 bra done;"
	"spin: bar.sync 0; ld.acquire.gpu.u32 %r0, [%d0+4]; setp.eq.u32 %p0, %r0, 0;"
	"bar.red.or.pred %p0, 0, %p0; @%p0 bra spin;"
	"done: add.u32 %r0, %r0, 1; st.release.gpu.u32 [%d0], %r0;";

static const char grid_barrier[] =
	"setp.ne.u32 %p0, %t, 0; @%p0 bra wait; red.release.gpu.add.u32 [%data], 1;"
	"mov.u32 %r1, %nctaid.x; spin: ld.volatile.u32 %r0, [%data]; setp.lt.u32 %p1, %r0, %r1;"
	"@%p1 bra spin; wait: bar.sync 0; ld.u32 %r0, [%data]; @!%p0 red.add.u32 [%data+4], %r0;";
/* clang-format on */

START_TEST(threads_get_their_answers)
{
	assert_answer(&answers[_i]);
}
END_TEST

START_TEST(a_run_that_cannot_go_on_says_why)
{
	struct test_launch *test =
		launch_of(wrapped(stops[_i].declarations, stops[_i].body), 1, 64);

	test->budget.instructions = 300000;
	const struct ptx_result result = run_grid(test);
	ck_assert_int_eq(result.stop.kind, stops[_i].kind);
	ck_assert_uint_eq(result.stop.thread, stops[_i].thread);
	ck_assert_uint_eq(result.finished_blocks, 0);
	ck_assert_uint_lt(result.instructions, test->budget.instructions + 100);
}
END_TEST

START_TEST(blocks_wait_for_later_ones)
{
	const struct test_launch *test = launch_of(wrapped(NULL, look_ahead), 20, 64);

	ck_assert(run_grid(test).blocks_waited);
	ck_assert_uint_eq(test->data[0], 20);
}
END_TEST

START_TEST(a_grid_barrier_needs_room_for_all_blocks)
{
	struct test_launch *test = launch_of(wrapped(NULL, grid_barrier), 50, 64);

	test->budget.bytes = 50 * ptx_block_bytes(&test->launch);
	assert_runs(test);
	ck_assert_uint_eq(test->data[1], 2500);
	test->data[0] = 0;
	test->budget = (struct ptx_budget){200000, test->budget.bytes - 1};
	const struct ptx_result result = run_grid(test);
	ck_assert(result.stop.kind == PTX_OUT_OF_INSTRUCTIONS && result.blocks_waited);
	ck_assert_uint_eq(test->data[0], 49);
}
END_TEST

START_TEST(chosen_blocks_of_a_huge_grid_run)
{
	struct test_launch *test =
		launch_of(wrapped(NULL, "mov.u32 %r0, %ctaid.z; red.add.u32 [%data], %b; "
					"red.add.u32 [%data+4], %r0;"),
			  INT32_MAX, 1);
	const uint64_t all = UINT64_C(65535) * 65535 * INT32_MAX, chosen[] = {5, all - 1, all};

	test->launch.grid[1] = test->launch.grid[2] = 65535;
	ck_assert_uint_eq(ptx_run(&test->launch, chosen, 2, test->budget).finished_blocks, 2);
	ck_assert(test->data[0] == 4U + INT32_MAX && test->data[1] == 65534);
	ck_assert_int_eq(ptx_run(&test->launch, chosen, 3, test->budget).stop.kind, PTX_BAD_LAUNCH);
	test->budget.instructions = 10000;
	ck_assert_int_eq(ptx_run(&test->launch, NULL, all, test->budget).stop.kind,
			 PTX_OUT_OF_INSTRUCTIONS);
}
END_TEST

START_TEST(a_cooperative_launch_gives_its_workspace)
{
	struct test_launch *test = launch_of(
		wrapped(NULL,
			"mov.u32 %r1, %envreg1; mov.u32 %r0, %envreg2; mov.b64 %d0, {%r0, %r1};"
			"mov.u32 %r2, %reserved_smem_offset_1; st.shared.u32 [%r2+284], 9;"
			"ld.shared.u32 %r0, [%r2+284]; st.u32 [%d0], %r0;"),
		1, 1);

	ck_assert_int_eq(run_grid(test).stop.kind, PTX_LACKING);
	test->launch.grid_workspace = DATA_ADDRESS + 8;
	assert_runs(test);
	ck_assert_uint_eq(test->data[2], 9);
}
END_TEST

TEST_MAIN(EACH(threads_get_their_answers, answers), EACH(a_run_that_cannot_go_on_says_why, stops),
	  ONCE(blocks_wait_for_later_ones), ONCE(a_grid_barrier_needs_room_for_all_blocks),
	  ONCE(chosen_blocks_of_a_huge_grid_run), ONCE(a_cooperative_launch_gives_its_workspace))
