/* The checks on TMA, wgmma and clusters: a right kernel, and the same with one step left out. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "interpreter/checks/checks.h"
#include "interpreter/harness.h"
#include "kernel/hopper_kernel.h"

struct twins {
	const char *before, *needed, *after;
	const char *instead; /* of what is needed, in the wrong kernel */
	enum ptx_defect defect;
	const char *text;
};

/* clang-format off */
#define SYNC "bar.sync 0;"
#define READ "ld.shared.b32 %r0, [%own]; st.global.b32 [%home+8192], %r0;"
#define WRITE "st.shared.b32 [%own], %t;"
#define FENCE "fence.proxy.async;"
#define COMMIT "cp.async.bulk.commit_group;"
#define WAIT_READ(pending) "cp.async.bulk.wait_group.read " #pending ";"
#define POLL(barrier, parity) \
	"{ again: mbarrier.try_wait.parity.shared.b64 %p, [" barrier "], " parity "; @!%p bra again; }"
#define LOAD(from, barrier) \
	"@%lead mbarrier.arrive.expect_tx.shared.b64 _, [" barrier "], 2048;" \
	"@%lead cp.async.bulk.shared::cluster.global" COUNTED " [%tile], [%data+" #from "], 2048, [" barrier "];"
#define SECOND_BARRIER(count) "@%lead mbarrier.init.shared.b64 [%bar+8], " #count ";"
#define MULTICAST(from, barrier) \
	"@%lead mbarrier.arrive.expect_tx.shared.b64 _, [" barrier "], 2048;" \
	"@%first cp.async.bulk.shared::cluster.global" COUNTED ".multicast::cluster" \
	" [%tile], [%data+" #from "], 2048, [" barrier "], %mask;"

static const struct twins transfers[] = {
	{LOAD(0, "%bar"), WAIT(0), SYNC READ, "", DEFECT_RACE, "the mbarrier of"},
	{LOAD(0, "%bar"), WAIT(0), CLUSTER_SYNC READ, "", DEFECT_RACE, "the mbarrier of"},
	{LOAD(0, "%bar") "@!%lead bra on;" WAIT(0) "on:", SYNC, READ, "", DEFECT_RACE, "one thread reads"},
	{SECOND_BARRIER(1) SYNC LOAD(0, "%bar") "@%lead mbarrier.arrive.shared.b64 _, [%bar+8];",
	 POLL("%bar", "0"), READ, POLL("%bar+8", "0"), DEFECT_RACE, "the mbarrier of"},
	{LOAD(0, "%bar") WAIT(0) READ SYNC LOAD(16, "%bar"), POLL("%bar", "1"), READ,
	 POLL("%bar", "0"), DEFECT_BARRIER, "phase"},
	{"", EXPECT(1024), BULK_LOAD(1024) POLL("%bar", "0"), EXPECT(2048), DEFECT_BARRIER, "phase"},
	{LOAD(0, "%bar") POLL("%bar", "0") READ, SYNC, LOAD(16, "%bar") POLL("%bar", "1") READ, "",
	 DEFECT_RACE, "one thread reads"},
	{LOAD(0, "%bar"), WAIT(0) SYNC, LOAD(16, "%bar") POLL("%bar", "1"), "", DEFECT_RACE, "overwrites"},
	{SECOND_BARRIER(1), CLUSTER_SYNC, MULTICAST(0, "%bar+8") POLL("%bar+8", "0"), SYNC, DEFECT_RACE,
	 "initialises"},
	{SECOND_BARRIER(1) CLUSTER_SYNC MULTICAST(0, "%bar") WAIT(0) READ, CLUSTER_SYNC,
	 MULTICAST(16, "%bar+8") POLL("%bar+8", "0"), SYNC, DEFECT_RACE, ""},

	{WRITE, FENCE, SYNC BULK_STORE FINISH, "", DEFECT_RACE, "fence.proxy.async"},
	{WRITE FENCE, SYNC, BULK_STORE FINISH, "", DEFECT_RACE, "one thread reads"},
	{BULK_STORE COMMIT, WAIT_READ(0), SYNC WRITE, WAIT_READ(1), DEFECT_RACE, "the bulk copy that reads"},
	{BULK_STORE, COMMIT, WAIT_READ(0) SYNC WRITE, "", DEFECT_RACE, "the bulk copy that reads"},
	{BULK_STORE COMMIT, WAIT_READ(0) SYNC, "@!%lead " WRITE, SYNC WAIT_READ(0), DEFECT_RACE,
	 "the bulk copy that reads"},
	{BULK_STORE, FINISH, "@%first ld.global.b32 %r0, [%data+32];", "", DEFECT_RACE, "to global memory"},

	{EXPECT(256) "st.async.shared::cluster" COUNTED ".b32 [%far_own], %t, [%far_bar];", WAIT(0),
	 CLUSTER_SYNC READ, "", DEFECT_RACE, "the mbarrier of"},
	{"st.shared::cluster.b32 [%far_own], %t;", CLUSTER_SYNC, READ, SYNC, DEFECT_RACE, "one thread reads"},
	{"barrier.cluster.arrive;", "barrier.cluster.wait;" WRITE CLUSTER_SYNC,
	 "ld.shared::cluster.b32 %r0, [%far_own];", WRITE "barrier.cluster.wait;", DEFECT_RACE,
	 "one thread reads"},
	{"ld.shared::cluster.b32 %r0, [%far_own];", CLUSTER_SYNC, "ret;", "", DEFECT_ILLEGAL, "has exited"},
	{"", "ld.shared::cluster.b32 %r0, [%far_own];", "st.global.b32 [%home], %r0;",
	 "ld.shared::cluster.b32 %r0, [%far_bar+16];", DEFECT_UNINITIALISED, ""},
	{"", LOAD(0, "%bar"), WAIT(0), LOAD(20480, "%bar"), DEFECT_OUT_OF_BOUNDS, ""},
};

/*
 * As in CUTLASS: one thread of a fifth warp fills two stages in turn, a warpgroup multiplies with one
 * product in flight, and only its first thread frees a stage.
 */
#define PIPELINE(producer_waits, consumer_waits, product_waits, afterwards) \
	PTX_HEADER ".entry test(.param .u64 data) {" \
	".shared .align 128 .b8 stages[4096]; .shared .align 8 .b64 barriers[4];" \
	".reg .pred %p, %lead; .reg .b32 %t, %i, %stage, %bar, %last, %phase, %r; .reg .f32 %f<4>;" \
	".reg .b64 %data, %d; ld.param.u64 %data, [data]; mov.u32 %t, %tid.x; mov.u32 %i, 0;" \
	"setp.eq.u32 %lead, %t, 0;" \
	"mov.b32 %f0, 0; mov.b32 %f1, 0; mov.b32 %f2, 0; mov.b32 %f3, 0;" \
	"@%lead mbarrier.init.shared.b64 [barriers], 1; @%lead mbarrier.init.shared.b64 [barriers+8], 1;" \
	"@%lead mbarrier.init.shared.b64 [barriers+16], 1; @%lead mbarrier.init.shared.b64 [barriers+24], 1;" \
	SYNC "setp.gt.u32 %p, %t, 128; @%p ret;" \
	"next: and.b32 %r, %i, 1; mov.u32 %stage, stages; mad.lo.u32 %stage, %r, 2048, %stage;" \
	"mov.u32 %bar, barriers; mad.lo.u32 %bar, %r, 8, %bar; bfe.u32 %phase, %i, 1, 1;" \
	"setp.lt.u32 %p, %t, 128; @%p bra consume; xor.b32 %phase, %phase, 1;" producer_waits \
	"mad.wide.u32 %d, %i, 2048, %data; mbarrier.arrive.expect_tx.shared.b64 _, [%bar], 2048;" \
	"cp.async.bulk.shared::cluster.global" COUNTED " [%stage], [%d], 2048, [%bar]; bra on;" \
	"consume:" consumer_waits "shr.u32 %r, %stage, 4; or.b32 %r, %r, 0x80000; mov.b64 %d, {%r, 16};" \
	"wgmma.fence.sync.aligned;" \
	"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f0, %f1, %f2, %f3}, %d, %d, 1, 1, 1, 0, 0;" \
	"wgmma.commit_group.sync.aligned;" product_waits \
	"setp.ne.and.u32 %p, %i, 0, %lead; @%p mbarrier.arrive.shared.b64 _, [%last+16];" afterwards \
	"mov.u32 %last, %bar;" \
	"on: add.u32 %i, %i, 1; setp.lt.u32 %p, %i, 6; @%p bra next; setp.eq.u32 %p, %t, 128; @%p ret;" \
	PRODUCTS(0) "mad.wide.u32 %d, %t, 4, %data; st.global.f32 [%d+14336], %f0; }"
#define EMPTY POLL("%bar+16", "%phase")
#define FULL POLL("%bar", "%phase")
#define PRODUCTS(pending) "wgmma.wait_group.sync.aligned " #pending ";"

static const struct {
	const char *kernel, *text;
} pipelines[] = {
	{PIPELINE(EMPTY, FULL, PRODUCTS(1), ""), NULL},
	{PIPELINE("", FULL, PRODUCTS(1), ""), "overwrites"},
	{PIPELINE(EMPTY, "", PRODUCTS(1), ""), "one thread reads"},
	{PIPELINE(EMPTY, FULL, PRODUCTS(2), ""), "one thread reads"},
	{PIPELINE(EMPTY, FULL, PRODUCTS(2) "bar.sync 1, 128;", ""), "the wgmma that reads"},
	{PIPELINE(EMPTY, FULL, "bar.sync 1, 128;", PRODUCTS(1)), "the wgmma that reads"},
};
/* clang-format on */

struct checked {
	uint32_t data[HOPPER_WORDS];
	struct ptx_buffer buffer;
	struct ptx_check check;
};

static void release_check(void *checked)
{
	ptx_check_free(&((struct checked *)checked)->check);
	free(checked);
}

/* The kernel's last parameter is the buffer, whose words all differ. A tensor map is unknown. */
static struct checked *check_of(const char *text, uint32_t blocks, uint32_t threads)
{
	struct ptx_check_request request = {launch_of(text, blocks, threads)->launch,
					    .seconds = 600};
	struct checked *checked = allocate(1, sizeof(*checked));
	uint64_t parameters[TENSOR_MAP_BYTES / sizeof(uint64_t) + 1];

	for (uint32_t i = 0; i < HOPPER_WORDS; i++)
		checked->data[i] = 0x20003000 + 0x10001 * i;
	for (size_t i = 0; i < ARRAY_LENGTH(parameters); i++)
		parameters[i] = DATA_ADDRESS;
	checked->buffer =
		(struct ptx_buffer){DATA_ADDRESS, sizeof(checked->data), (uint8_t *)checked->data};
	request.buffers = (struct ptx_buffers){&checked->buffer, 1};
	request.launch.parameters = (const uint8_t *)parameters;
	request.launch.dynamic_shared_bytes = HOPPER_SHARED;
	ptx_check_run(&request, &checked->check);
	at_case_end(release_check, checked);
	return checked;
}

static const struct ptx_check *check_cluster(const char *before, const char *step,
					     const char *after)
{
	const char *text = kept("%s%s%s%s%s", HOPPER_START, before, step, after, HOPPER_END);

	return &check_of(text, 2, HOPPER_THREADS)->check;
}

static void assert_clean(const struct ptx_check *check)
{
	ck_assert_msg(!check->finding.defect && check->blocks_run == check->blocks_in_grid, "%s%s",
		      check->finding.text, check->stop.text);
}

static void assert_finding(const struct ptx_check *check, enum ptx_defect defect, const char *text)
{
	ck_assert_msg(check->finding.defect == defect && strstr(check->finding.text, text),
		      "%s: %s%s", text_or(ptx_defect_names[check->finding.defect], "nothing"),
		      check->finding.text, check->stop.text);
}

START_TEST(only_the_wrong_twin_is_blamed)
{
	const struct twins *row = &transfers[_i];

	assert_clean(check_cluster(row->before, row->needed, row->after));
	assert_finding(check_cluster(row->before, row->instead, row->after), row->defect,
		       row->text);
}
END_TEST

START_TEST(a_pipeline_needs_each_of_its_waits)
{
	const struct ptx_check *check = &check_of(pipelines[_i].kernel, 1, 160)->check;

	if (pipelines[_i].text) {
		assert_finding(check, DEFECT_RACE, pipelines[_i].text);
		return;
	}
	assert_clean(check);
	ck_assert(check->writes_are_known);
	ck_assert_int_eq(ptx_output_at(check, DATA_ADDRESS + 14336).kind, OUTPUT_INEXACT);
}
END_TEST

/* Neither the elected thread nor the cache's policy makes the outputs unspecified. */
START_TEST(what_copies_move_stays_exact)
{
	const struct ptx_check *check = check_cluster(
		"elect.sync _|%p, -1; setp.lt.and.u32 %lead, %t, 32, %p;" MULTICAST(0, "%bar"),
		POLL("%bar", "0") CLUSTER_SYNC,
		"@%first cp.async.bulk.global.shared::cta.bulk_group.L2::cache_hint [%data+32], "
		"[%tile],"
		" 256, %policy;" FINISH);

	assert_clean(check);
	ck_assert(check->writes_are_known);
	ck_assert_int_eq(ptx_output_at(check, DATA_ADDRESS + 32).kind, OUTPUT_EXACT);
	ck_assert_int_eq(ptx_output_at(check, DATA_ADDRESS + sizeof(uint32_t) * TILE_1).kind,
			 OUTPUT_EXACT);
}
END_TEST

/* The others poll for far longer than it takes to call a wait endless. */
START_TEST(a_slow_producer_is_no_endless_wait)
{
	assert_clean(check_cluster("@!%first bra on; mov.u32 %r0, 0;"
				   "work: ld.volatile.shared.b32 %r1, [%own]; add.u32 %r0, %r0, 1;"
				   "setp.lt.u32 %p, %r0, 100000; @%p bra work; on:",
				   MULTICAST(0, "%bar"), POLL("%bar", "0")));
}
END_TEST

START_TEST(an_unknown_tensor_map_is_not_guessed_at)
{
	const struct ptx_check *check =
		check_cluster(EXPECT(256),
			      "@%lead cp.async.bulk.tensor.1d.shared::cluster.global" COUNTED
			      " [%tile], [%map, {0}], [%bar];",
			      WAIT(0));

	ck_assert(!check->finding.defect && check->blocks_run == 0);
	ck_assert_int_eq(check->stop.kind, PTX_LACKING);
	ck_assert_ptr_nonnull(strstr(check->stop.text, "tensor map"));
}
END_TEST

TEST_MAIN(EACH(only_the_wrong_twin_is_blamed, transfers),
	  EACH(a_pipeline_needs_each_of_its_waits, pipelines), ONCE(what_copies_move_stays_exact),
	  ONCE(a_slow_producer_is_no_endless_wait), ONCE(an_unknown_tensor_map_is_not_guessed_at))
