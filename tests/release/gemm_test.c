/* Faults of every part that a matrix product uses, and the cause that each must be given. */
#include "support/program.h"

#define HOPPER "capability=9:0 shared=228K mem=1M "

/* A product need not show each of these with all data, so it is repeated until it does. */
static const struct {
	const char *fault, *cause;
	int sm; /* or -1 */
} faults[] = {
	{"bad-alu=1:tensor:20", "arithmetic", 1},
	{"bad-alu=2:tensor:0:200", "arithmetic", 2},
	{"bad-alu=3:int:4", "arithmetic", 3},
	{"bad-alu=1:fp32:20", "arithmetic", 1},
	{"bad-alu=0:fp16:3", "arithmetic", 0},
	{"bad-sm=2:7", "one-sm", 2},
	{"bad-shared=1:0x128:9:1", "shared-memory", 1},
	{"bad-path=1:async-copy:7:200", "datapath", 1},
	{"bad-path=3:matrix-load:14:200", "datapath", 3},
	{"stuck=0x1980:39:1", "stored-bit", -1},
	{"stuck=0x9980:7:0", "stored-bit", -1},
	{"bad-wire=3:500", "data-line", -1},
	{"bad-row=0x4000", "region", -1},
	{"alias=13", "address-line", -1},
	{"flaky=3000", "read-path", -1},
	{"flaky-write=2000", "write-path", -1},
	{"cache-bit=0x128:7:1", "cache", -1},
	{"miscompile=2-4:ldmatrix", "compiler", -1},
	{"miscompile=0-4:cvt.rn.bf16x2.f32:gemm_mma_small", "unknown", -1},
	{HOPPER "bad-alu=1:tensor:3:200", "arithmetic", 1},
	{HOPPER "bad-path=0:tma:7:200", "datapath", 0},
	{HOPPER "bad-path=1:matrix-load:2:200", "datapath", 1},
	{HOPPER "stuck=0x1980:39:1", "stored-bit", -1},
};

START_TEST(the_cause_is_the_true_one)
{
	const struct run run =
		run_program(faults[_i].fault,
			    "stress -t gemm --passes 20 --stop-on-error --seed %d -f json", _i);
	const json_t *diagnosis = at(run.json, "gpus.0.diagnosis");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(diagnosis, "cause"), faults[_i].cause);
	if (faults[_i].sm < 0)
		ck_assert(json_is_null(at(diagnosis, "sm")));
	else
		ck_assert_uint_eq(count_at(diagnosis, "sm"), (uint64_t)faults[_i].sm);
}
END_TEST

TEST_MAIN(EACH(the_cause_is_the_true_one, faults))
