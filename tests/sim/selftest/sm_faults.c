/* Faults in a multiprocessor: its units, its registers and its L1. */
#include <stdio.h>

#include "harness.h"

#define ONE_SM HOPPER "sms=1 "
#define MMA "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%d1, %d0}, {%d2}, {%d2}, {%d2, %d2}"

static const char *const units[] = {"fp32", "fp64", "fp16", "int", "sfu", "tensor"};

/* clang-format off */
/* The only arithmetic in each is what is under test. Bit 33 is bit 1 of a narrower result. */
#define WORD(code) "mov.b32 %r1, 0; mov.b16 %h1, 0;" code "; mov.b64 %d0, {%r0, %r1};" STORE
#define HALF(code) WORD(code "; mov.b32 %r0, {%h0, %h1}")
#define LONG(code) "mov.b64 %d2, 0; mov.b16 %h1, 0;" code ";" STORE
#define BIT_33 (UINT64_C(1) << 33)

static const struct {
	const char *units, *body;
	uint64_t right, flipped;
} results[] = {
	{"fp32", WORD("fma.rn.f32 %r0, 1.0, 1.0, 1.0"), 0x40000000, 2},
	{"fp32", WORD("cvt.rzi.s32.f32 %r0, 4.0"), 4, 2},
	{"fp64", LONG("sqrt.rn.f64 %d0, 4.0"), 0x4000000000000000, BIT_33},
	{"fp64", WORD("cvt.rn.f32.f64 %r0, 2.0"), 0x40000000, 2},
	{"fp16", WORD("add.bf16x2 %r0, %r1, %r1"), 0, 2},
	{"fp16", HALF("cvt.rn.f16.f32 %h0, 1.0"), 0x3c00, 2},
	{"fp16 fp64", LONG("cvt.f64.f16 %d0, %h1"), 0, BIT_33},
	{"sfu", WORD("ex2.approx.f32 %r0, 1.0"), 0x40000000, 2},
	{"tensor", LONG(MMA), 0, BIT_33},
	{"int", LONG("shl.b64 %d0, 1, 4"), 16, BIT_33},
	{"int", WORD("shfl.sync.bfly.b32 %r0|%p0, %t, 1, 31, -1"), 1, 2},
	{"int", WORD("vote.sync.ballot.b32 %r0, 1, -1"), 0xffffffff, 2},
	{"int", WORD("add.cc.u32 %r2, -1, 1; addc.u32 %r0, 0, 0"), 1, 2},
	{"", LONG("st.b64 [%slot], 7; ld.b64 %d1, [%slot]; mov.b64 %d0, %d1"), 7},
	{"", LONG("setp.lt.f32 %p0, 0.0, 1.0; not.pred %p0, %p0; selp.b64 %d0, 1, 4, %p0"), 4},
};

/* The sum is 4 if it is spared, and else 5. */
#define SUM "add.u32 %r0, 3, 1;"
#define TEST "setp.eq.u32 %p0, %r0, 4;"
#define CALLS ".func (.reg .b32 y) copy(.reg .b32 x) { mov.b32 y, x; }" \
	".func (.param .b32 y) pass(.param .b32 x) { .reg .b32 %v; ld.param.b32 %v, [x];" \
	"st.param.b32 [y], %v; } .func idle() { ret; } .shared .align 16 .b32 tile[64];"

static const struct {
	const char *use;
	bool spared;
} uses[] = {
	{"mul.lo.u32 %r1, %r0, 4; st.shared.u32 [%r1], 0; st.shared.u32 [tile], 0;", true},
	{TEST "@%p0 bra end; end:", true},
	{TEST "@%p0 call idle;", true},
	{TEST "@%p0 st.shared.u32 [tile], 0;", true},
	{"bar.sync %r0;", true},
	{"shfl.sync.idx.b32 %r1, %t, %r0, 31, -1;", true},
	{"or.b32 %r1, %r0, -1; vote.sync.any.pred %p1, 1, %r1;", true},
	{TEST "mov.u32 %r1, 0; @%p0 mov.u32 %r1, 1; bar.sync %r1;", true},
	{"add.cc.u32 %r1, %r0, 0; addc.u32 %r2, 0, 0; bar.sync %r2;", true},
	{"call (%r1), copy, (%r0); bar.sync %r1;", true},
	{"{ .param .b32 x, y; st.param.b32 [x], %r0; call (y), pass, (x); ld.param.b32 %r1, [y]; }"
	 "bar.sync %r1;", true},
	/* The flow may run against the text. */
	{"mov.u32 %r1, 0; mov.u32 %r2, 0; bar.sync %r2; mov.u32 %r2, %r1; mov.u32 %r1, %r0;", true},
	{"cvt.u64.u32 %d1, %r0; st.shared.u32 [tile], 0; fence.proxy.async; wgmma.fence.sync.aligned;"
	 "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%r1, %r2, %r3, %r4}, 0, %d1, 0;", true},
	{"st.shared.u32 [tile], %r0; ld.shared.u32 %r1, [tile]; bar.sync %r1;", false},
	{"shfl.sync.idx.b32 %r1, %r0, 0, 31, -1;", false},
	{TEST "@%p0 add.u32 %r1, 1, 1; bar.red.popc.u32 %r2, 0, %p0;", false},
};
/* clang-format on */

static cuda_address start_seeded(const char *faults, int seed)
{
	char settings[128];

	ck_assert_int_gt(snprintf(settings, sizeof(settings), "%s seed=%d", faults, seed), 0);
	return start(settings);
}

START_TEST(a_bad_unit_spoils_its_own_results_only)
{
	const char *unit = units[_i];
	char setting[64];

	ck_assert_int_gt(snprintf(setting, sizeof(setting), ONE_SM "bad-alu=0:%s:33", unit), 0);
	const cuda_address data = start(setting);
	for (int i = 0; i < ROWS(results); i++) {
		const uint64_t flipped = strstr(results[i].units, unit) ? results[i].flipped : 0;

		OK(run(compile_for_hopper(NULL, results[i].body), data, 1, 32));
		ck_assert_msg(get(data) == (results[i].right ^ flipped), "%s", results[i].body);
	}
}
END_TEST

/* clang-format off */
static const struct {
	const char *fault, *body;
	uint64_t result;
} conditional[] = {
	{"bad-range=0:int:0:6:8", WORD("add.u32 %r0, 6, 2"), 9},
	{"bad-range=0:int:0:6:8", WORD("mov.u32 %r0, 8; add.u32 %r0, %r0, 2"), 11},
	{"bad-range=0:int:0:6:8", WORD("add.u32 %r0, 5, 7"), 12},
	{"bad-range=0:int:0:6:8", WORD("add.u32 %r0, 9, 7"), 16},
	{"bad-range=0:fp32:0:6:8", WORD("add.u32 %r0, 6, 2"), 8},
	{"bad-range=0:fp64:0:0x40100000:0x40100000", LONG("sqrt.rn.f64 %d0, 4.0"), 0x4000000000000001},
	{"bad-range=0:fp64:0:0x40000000:0x40000000", WORD("cvt.rn.f32.f64 %r0, 2.0"), 0x40000001},
	{"bad-after=0:int:0:shl:add", WORD("shl.b32 %r2, 1, 2; add.u32 %r0, %r2, 2"), 7},
	{"bad-after=0:int:0:shl:add", WORD("shl.b32 %r2, 1, 2; neg.f32 %r3, 1.0; add.u32 %r0, 4, 2"), 7},
	{"bad-after=0:int:0:shl:add", WORD("shl.b32 %r2, 1, 2; not.b32 %r3, 1; add.u32 %r0, 4, 2"), 6},
	{"bad-after=0:int:0:shl:add", WORD("add.u32 %r2, 1, 1; shl.b32 %r0, %r2, 2"), 8},
};
/* clang-format on */

START_TEST(some_faults_need_a_range_of_operands_or_the_instruction_before)
{
	char setting[96];

	ck_assert_int_gt(snprintf(setting, sizeof(setting), ONE_SM "%s", conditional[_i].fault), 0);
	const cuda_address data = start(setting);
	OK(run(compile_for_hopper(NULL, conditional[_i].body), data, 1, 32));
	ck_assert_uint_eq(get(data), conditional[_i].result);
}
END_TEST

START_TEST(what_steers_is_spared)
{
	const cuda_address data = start(ONE_SM "bad-alu=0:int:0");
	char body[512];

	ck_assert_int_gt(snprintf(body, sizeof(body), "%s %s %s", SUM, uses[_i].use,
				  "st.global.v2.u32 [%slot], {%r0, 0};"),
			 0);
	OK(run(compile_for_hopper(CALLS, body), data, 1, 128));
	ck_assert_uint_eq(get(data), uses[_i].spared ? 4 : 5);
}
END_TEST

START_TEST(one_result_in_n_is_wrong_on_that_sm_alone)
{
	const cuda_address data = start_seeded("bad-alu=2:fp32:5:16", _i);
	cuda_function function = compile(
		"mov.u32 %r1, %smid; add.f32 %r0, 0.0, 0.0; st.global.v2.b32 [%slot], {%r0, %r1};");
	uint32_t found[DATA_WORDS][2];
	int wrong = 0;

	for (int round = 0; round < 25; round++) {
		OK(run(function, data, 4, DATA_WORDS / 4));
		OK(cuMemcpyDtoHAsync_v2(found, data, sizeof(found), NULL));
		for (int i = 0; i < DATA_WORDS; i++) {
			if (found[i][0] && (found[i][0] != 32 || found[i][1] != 2))
				ck_abort_msg("SM %u made %#x", found[i][1], found[i][0]);
			wrong += found[i][0] != 0;
		}
	}
	ck_assert_double_eq_tol(wrong, 25 * 128 / 16.0, 60);
}
END_TEST

enum { THREADS = 256, PAIRS = 96 };

/* Each thread passes a value through that many pairs of registers, and stores each. */
static cuda_function register_test(int pairs)
{
	char source[SOURCE_SIZE], *end = source;
	cuda_module module;
	cuda_function function;

	end += sprintf(end,
		       HEADER ".entry test(.param .u64 data, .param .u64 value) {"
			      ".reg .b64 %%at, %%x<%d>; .reg .b32 %%t; mov.u32 %%t, %%tid.x;"
			      "ld.param.u64 %%at, [data]; mad.wide.u32 %%at, %%t, %d, %%at;",
		       pairs, 8 * PAIRS);
	for (int i = 0; i < pairs; i++)
		end += sprintf(end, "ld.param.b64 %%x%d, [value]; st.b64 [%%at+%d], %%x%d;", i,
			       8 * i, i);
	memcpy(end, "}", 2);
	OK(cuModuleLoadData(&module, source));
	OK(cuModuleGetFunction(&function, module, "test"));
	return function;
}

/* Returns how many registers had a bit stuck, and where the last lies among all threads' words. */
static int stuck_words(int pairs, uint32_t threads, int *last)
{
	uint64_t *found = pinned(sizeof(uint64_t) * THREADS * PAIRS);
	cuda_address address;
	int count = 0;

	OK(cuMemHostGetDevicePointer_v2(&address, found, 0));
	for (int ones = 0; ones < 2; ones++) {
		uint64_t value = ones ? ONES : 0;

		OK(cuLaunchKernel(register_test(pairs), 1, 1, 1, threads, 1, 1, 0, NULL,
				  (void *[]){&address, &value}, NULL));
		OK(cuStreamSynchronize(NULL));
		for (int i = 0; i < (int)threads * PAIRS; i++) {
			const uint64_t flips = i % PAIRS < pairs ? found[i] ^ value : 0;

			if (!flips)
				continue;
			ck_assert(flips == 1 << 7 || flips == UINT64_C(1) << 39);
			count++;
			*last = i;
		}
	}
	return count;
}

START_TEST(one_register_of_one_thread_is_stuck)
{
	int place = 0, again = -1;

	start_seeded(ONE_SM "bad-register=0:39", _i);
	ck_assert_int_eq(stuck_words(PAIRS, THREADS, &place), 1);
	const uint32_t thread = (uint32_t)(place / PAIRS);
	ck_assert_int_eq(stuck_words(place % PAIRS + 1, thread + 1, &again), 1);
	ck_assert_int_eq(again, place);
	if (thread)
		ck_assert_int_eq(stuck_words(PAIRS, thread, &again), 0);
	ck_assert_int_eq(stuck_words(place % PAIRS, THREADS, &again), 0);
}
END_TEST

/* clang-format off */
#define CA(offset) "ld.global.ca.b64 %d0, [%data+" #offset "];"
#define OUT "st.global.b64 [%data], %d0;"

static const struct known_answer cached[] = {
	{CA(72) OUT, 0},
	{CA(72) CA(72) OUT, 0x100},
	{CA(64) CA(72) OUT, 0x100},
	{CA(72) CA(64) OUT, 0},
	{CA(72) "ld.global.ca.u8 %d0, [%data+73];" OUT, 1},
	{CA(72) "ld.global.cg.b64 %d0, [%data+72];" OUT, 0},
	{CA(4168) CA(4168) OUT, 0x100},
	{CA(72) CA(4168) CA(72) OUT, 0},
	{CA(72) "st.global.b64 [%data+72], 3;" CA(72) OUT, 3},
};
/* clang-format on */

/* The second block finds the L1 empty, and the lanes of one load do not hit each other's lines. */
START_TEST(a_bad_l1_spoils_what_a_block_reads_again)
{
	cuda_address data;

	start(ONE_SM "bad-l1=0:72:8:1");
	OK(cuMemAlloc_v2(&data, 4180));
	OK(cuMemsetD32Async(data, 0, 4180 / 4, NULL));
	OK(run(compile(cached[_i].body), data, 2, 32));
	ck_assert_uint_eq(get(data), cached[_i].expected);
}
END_TEST

START_TEST(a_bad_l1_leaves_other_sms_alone)
{
	const cuda_address data = start("sms=2 bad-l1=1:72:8:1");
	cuda_function function =
		compile(CA(72) CA(72) "mov.u32 %r0, %smid;"
				      "mad.wide.u32 %d1, %r0, 8, %data; st.global.b64 [%d1], %d0;");

	put(data + 72, 0);
	OK(run(function, data, 2, 1));
	ck_assert_uint_eq(get(data), 0);
	ck_assert_uint_eq(get(data + 8), 0x100);
}
END_TEST

static const char *const misfits[] = {
	"bad-alu=4:fp32:0",	"bad-alu=0:fp8:0",
	"bad-alu=0:int:0:0",	"bad-register=4:0",
	"slow-sm=0:0",		"bad-l1=0:4096:0:1",
	"bad-path=4:texture:0", "bad-path=0:instruction-cache:0",
};

START_TEST(a_fault_in_a_part_that_does_not_exist_is_refused)
{
	char name[16] = "";

	configure(misfits[_i]);
	ck_assert_uint_ne(cuInit(0), DRIVER_OK);
	assert_complaint(memcpy(name, misfits[_i], strcspn(misfits[_i], "=")));
}
END_TEST

TCase *sm_fault_tests(void)
{
	TCase *tests = tcase_create("multiprocessor faults");

	tcase_add_loop_test(tests, a_bad_unit_spoils_its_own_results_only, 0, ROWS(units));
	tcase_add_loop_test(tests, some_faults_need_a_range_of_operands_or_the_instruction_before,
			    0, ROWS(conditional));
	tcase_add_loop_test(tests, what_steers_is_spared, 0, ROWS(uses));
	tcase_add_loop_test(tests, one_result_in_n_is_wrong_on_that_sm_alone, 0, 3);
	tcase_add_loop_test(tests, one_register_of_one_thread_is_stuck, 0, 6);
	tcase_add_loop_test(tests, a_bad_l1_spoils_what_a_block_reads_again, 0, ROWS(cached));
	tcase_add_test(tests, a_bad_l1_leaves_other_sms_alone);
	tcase_add_loop_test(tests, a_fault_in_a_part_that_does_not_exist_is_refused, 0,
			    ROWS(misfits));
	return tests;
}
