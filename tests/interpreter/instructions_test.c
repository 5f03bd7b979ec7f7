/* Known answers, for machines without a GPU. The simulator's own tests hold those of arithmetic. */
#include <math.h>

#include "interpreter/accuracy.h"
#include "interpreter/harness.h"

/* clang-format off */
#define ALL(body, answer) {NULL, body, answer, answer}
#define HALF(body, answer) ALL(body "; cvt.u32.u16 %r0, %h0;", answer)
#define TRUTH(body, answer) ALL(body "; selp.b32 %r0, 1, 0, %p0;", answer)
#define PAIRS_1_2_AND_3_2 "mov.b32 %r1, 0x40003c00; mov.b32 %r2, 0x40004200;"
/* Half-word n of the tile is n, and %r1 is the address of the thread's own eight. */
#define TILE ".shared .align 1024 .b8 tile[4096];"
#define NUMBERED \
	"mov.u32 %r1, tile; mad.lo.u32 %r1, %t, 16, %r1; mad.lo.u32 %r4, %t, 0x80008, 0x10000;" \
	"add.u32 %r5, %r4, 0x20002; add.u32 %r6, %r5, 0x20002; add.u32 %r7, %r6, 0x20002;" \
	"st.shared.v4.b32 [%r1], {%r4, %r5, %r6, %r7}; bar.sync 0;"
#define COPY(operands) \
	NUMBERED "st.global.u32 [%data+1024], 0x44332211; cp.async.ca.shared.global [%r1], [%data+1024], " \
	operands "; cp.async.wait_all; ld.shared.u32 %r0, [%r1];"

static const struct known_answer answers[] = {
	/* An H100 gave these five. */
	ALL("mul.ftz.f32 %r0, 0f3f7fffff, 0f00800000;", 0),
	ALL("fma.rp.ftz.f32 %r0, 0f3f7fffff, 0f00800000, 0f80000001;", 0),
	ALL("div.rm.ftz.f32 %r0, 0f80800000, 0f3f800001;", 0x80000000),
	HALF("cvt.rp.ftz.f16.f32 %h0, 0f00000001", 1),
	{".const .u32 k;", "cvta.const.u64 %d0, k; isspacep.global %p0, %d0; isspacep.const %p1, %d0;"
	 "selp.b32 %r0, 1, 0, %p0; @%p1 add.u32 %r0, %r0, 2;", 2, 2},

	ALL("mul.f32 %r0, 0f3f7fffff, 0f00800000;", 0x800000),
	ALL(PAIRS_1_2_AND_3_2 "set.lt.f16x2.f16x2 %r0, %r1, %r2;", 0x3c00),
	ALL(PAIRS_1_2_AND_3_2 "set.eq.u32.f16x2 %r0, %r1, %r2;", 0xffff0000),
	TRUTH(PAIRS_1_2_AND_3_2 "setp.ge.f16x2 %p1|%p0, %r1, %r2; @%p1 trap", 1),
	HALF("set.lt.bf16.s32 %h0, -1, 0", 0x3f80),
	HALF("mov.b16 %h1, 0x4200; ex2.approx.f16 %h0, %h1", 0x4800),
	HALF("mov.b16 %h1, 0x3f80; tanh.approx.bf16 %h0, %h1", 0x3f43),
	TRUTH("isspacep.shared %p0, %slot", 0),
	TRUTH("cvta.shared.u64 %d0, 0; isspacep.shared::cluster %p0, %d0", 1),
	ALL("st.u32 [%data+1024], 6; prefetch.global.L2 [%data]; nanosleep.u32 9; griddepcontrol.wait;"
	    "ldu.global.u32 %r0, [%data+1024];", 6),
	ALL("red.global.add.v2.f32 [%data+1024], {1.0, 2.0}; bar.sync 0; ld.u32 %r0, [%data+1028];",
	    0x43000000),
	ALL(PAIRS_1_2_AND_3_2 "red.global.max.noftz.v2.f16x2 [%data+1024], {%r1, %r2}; bar.sync 0;"
	    "ld.u32 %r0, [%data+1028];", 0x40004200),
	{NULL, "elect.sync _|%p0, -1; selp.b32 %r0, 1, 0, %p0;", 1, 0},
	{TILE, COPY("4"), 0x44332211, 0x44332211},
	{TILE, COPY("8, 3"), 0x332211, 0x332211},
	{TILE, "setp.ne.u32 %p0, %t, 0;" COPY("16, %p0"), 0x44332211, 0},
	{TILE, NUMBERED "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r2, %r0}, [%r1];", 0x410040, 0x14b014a},
	{TILE, NUMBERED "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%r0}, [%r1];", 0x80000, 0x1190111},
	{TILE, NUMBERED "stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r1], {%t}; ld.shared.u32 %r0, [%r1+4];",
	 1, 53},
	{NULL, "movmatrix.sync.aligned.m8n8.trans.b16 %r0, %t;", 0x40000, 0},
	{".shared .b64 gate[64];", "mov.u32 %r1, gate; mad.lo.u32 %r1, %t, 8, %r1;"
	 "mbarrier.init.shared.b64 [%r1], 3; mbarrier.arrive_drop.shared.b64 _, [%r1], 2;"
	 "cp.async.mbarrier.arrive.noinc.shared.b64 [%r1]; mbarrier.test_wait.parity.shared.b64 %p0, [%r1], 0;"
	 "@!%p0 trap; mbarrier.arrive.shared.b64 _, [%r1];"
	 "mbarrier.test_wait.parity.shared.b64 %p0, [%r1], 1; selp.b32 %r0, 1, 0, %p0;", 1, 1},
	/* With element n of the memory n, A is 8 by 4, B the same bytes as 4 by 8, and C is 0. */
	{TILE, "mov.u32 %r1, tile; mad.lo.u32 %r2, %t, 8, %r1; cvt.rn.f64.u32 %d0, %t;"
	 "st.shared.f64 [%r2], %d0; bar.sync 0; wmma.load.a.sync.aligned.row.m8n8k4.shared.f64 {%d0}, [%r1];"
	 "wmma.load.b.sync.aligned.row.m8n8k4.shared.f64 {%d1}, [%r1];"
	 "wmma.mma.sync.aligned.row.row.m8n8k4.f64.f64.f64.f64 {%d2, %d3}, {%d0}, {%d1}, {0.0, 0.0};"
	 "wmma.store.d.sync.aligned.col.m8n8k4.shared.f64 [%r1+512], {%d2, %d3}; bar.sync 0;"
	 "ld.shared.f64 %d0, [%r2+512]; cvt.rzi.u32.f64 %r0, %d0;", 112, 1416},
};

static const struct {
	const char *statement;
	enum ptx_accuracy accuracy;
} accuracies[] = {
	{"add.rn.f32 %r0, %r0, %r0;", PTX_EXACT}, {"add.f32 %r0, %r0, %r0;", PTX_FUSIBLE},
	{"add.u32 %r0, %r0, %r0;", PTX_EXACT}, {"div.full.f32 %r0, %r0, %r0;", PTX_APPROXIMATE},
	{"atom.add.u32 %r0, [%slot], 1;", PTX_UNSPECIFIED}, {"activemask.b32 %r0;", PTX_UNSPECIFIED},
	{"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%r0, %r1, %r2, %r3}, {%r4, %r5}, {%r6},"
	 "{%r0, %r1, %r2, %r3};", PTX_OPEN_ORDER},
};
/* clang-format on */

START_TEST(threads_get_their_answers)
{
	assert_answer(&answers[_i]);
}
END_TEST

static const struct ptx_instruction *decoded(const char *statement)
{
	const struct ptx_kernel *kernel = launch_of(wrapped(NULL, statement), 1, 1)->launch.kernel;

	return &kernel->code.items[kernel->code.count - 2];
}

START_TEST(an_instruction_has_its_accuracy)
{
	ck_assert_int_eq(ptx_accuracy_of(decoded(accuracies[_i].statement)),
			 accuracies[_i].accuracy);
}
END_TEST

START_TEST(bounds_are_tight_and_open_cases_few)
{
	const struct ptx_instruction *power = decoded("ex2.approx.f32 %r0, %r0;");
	const struct ptx_instruction *sine = decoded("sin.approx.f32 %r0, %r0;");
	const struct ptx_instruction *quotient = decoded("div.s32 %r0, %r0, %r0;");

	ck_assert(ptx_within_bound(power, 0, 0, 1, 1 + 0x2p-23));
	ck_assert(!ptx_within_bound(power, 0, 0, 1, 1 + 0x4p-23));
	ck_assert(!ptx_within_bound(power, 0, 0, 1, NAN) &&
		  !ptx_within_bound(power, 0, 0, 1, INFINITY));
	ck_assert(!ptx_within_bound(sine, 1, 0, 0.84, 0.8401));
	ck_assert(isinf(ptx_error_bound(sine, 1e6, 0, 0)));
	ck_assert(ptx_leaves_open(quotient, (uint64_t[]){5, 0}));
	ck_assert(ptx_leaves_open(quotient, (uint64_t[]){0x80000000, 0xffffffff}));
	ck_assert(!ptx_leaves_open(quotient, (uint64_t[]){5, 0xffffffff}));
}
END_TEST

TEST_MAIN(EACH(threads_get_their_answers, answers),
	  EACH(an_instruction_has_its_accuracy, accuracies),
	  ONCE(bounds_are_tight_and_open_cases_few))
