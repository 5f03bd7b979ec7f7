/* Bad options and bad files are turned down before any GPU work. */
#include <unistd.h>

#include "cli/options/kernel_values.h"
#include "support/program.h"

#define POKE "--ptx k.ptx --entry poke --block 1 "
#define WEIGH "--ptx k.ptx --entry weigh --block 1 --arg zero:8 "

static struct run probe(const char *arguments)
{
	write_text("k.ptx", read_text(source_path("tests/probe/kernels.ptx")));

	const struct run run = run_program("trace=calls", "probe %s", arguments);

	ck_assert_msg(access("calls", F_OK) != 0, "the driver was called");
	return run;
}

static const char *const mistakes[][2] = {
	{"-t wrap", "give one of wrap-loop const-negate"},
	{"--passes 1", "2 or more"},
	{"--inject 0:1", "probe does not take --inject"},
	{"--block 32", "need --ptx"},
	{"--ptx ''", "give a name"},
	{"--ptx k.ptx --entry poke --arg zero:8 --arg i64:0", "needs --block"},
	{POKE "-t wrap-loop", "give --entry"},
	{POKE "--block 64,32", "1024 threads at most"},
	{POKE "--grid 0", "from 1 up to"},
	{POKE "--grid 1,65536", "from 1 up to"},
	{POKE "--grid 1,1,1,1", "X,Y,Z"},
	{POKE "--shared -1", "bytes for one block"},
	{"--ptx k.ptx --block 1", "several kernels; give --entry one of: _Z5scalePff poke"},
	{"--ptx k.ptx --block 1 --entry pok", "no kernel called pok"},
	{POKE "--arg zero:8", "takes 2 arguments, and --arg gave 1; its parameters are u64 s64"},
	{POKE "--arg zero:8 --arg i32:1", "number 2 has the wrong type"},
	{POKE "--arg zero:8 --arg f64:1", "number 2 has the wrong type"},
	{POKE "--arg u64:0 --arg i64:1", "only buffers are compared"},
	{POKE "--arg zero:1G --arg zero:1", "in all"},
	{"--ptxas /bin/true --ptxas /bin/false", "takes only one, and /bin/true was given before"},
	{POKE "--ptx k.ptx", "takes only one"},
	{"--duration 1s", "needs --ptx"},
	{"--tolerance 1e-5", "need --ptx"},
	{"--ptx k.ptx --entry stage --block 1 --arg zero:4",
	 "dynamic shared memory (tile); give --shared"},
	{WEIGH "--const gian=f32:1", "the kernel uses bias _ZN6filter4gainE"},
	{WEIGH "--const gain=f64:1", "gives 8 bytes, and _ZN6filter4gainE holds 4"},
	{WEIGH "--const f32:1", "give a name, ="},
	{WEIGH "--expect 0=zero:8", "by its number, from 1"},
	{WEIGH "--expect 2=zero:8", "argument 2, which is not a buffer"},
	{WEIGH "--expect 1=zero:4", "gives 4 bytes, and argument 1 has 8"},
	{WEIGH "--expect 1=random:8", "an expected output cannot be random data"},
	{WEIGH "--expect 1=zero:8 --expect 1=zero:8", "already"},
	{WEIGH "--tolerance 1e-5", "give the outputs a type"},
	{WEIGH "--tolerance 0,001", "decimal comma"},
	{WEIGH "--tolerance 0,5", "decimal comma"},
	{WEIGH "--tolerance 0,01e-3", "decimal comma"},
	{WEIGH "--tolerance 5", "below 1"},
	{WEIGH "--tolerance 0,nan", "below 1"},
	{POKE "--arg 5", "give TYPE:VALUE"},
};

START_TEST(bad_usage_names_its_cause)
{
	const struct run run = probe(mistakes[_i][0]);

	assert_status(run, 64);
	assert_contains(run.err, mistakes[_i][1]);
	ck_assert_str_eq(run.out, "");
}
END_TEST

static const char *const bad_files[][2] = {
	{"--ptxas ./k.ptx", "no such program"},
	{"--ptxas no-such-ptxas", "no such program"},
	{"--block 1 --ptx absent.ptx", "cannot read absent.ptx"},
	{"--block 1 --ptx /dev/null", "is not PTX"},
	{"--block 1 --ptx /bin/sh", "is not PTX"},
	{"--block 1 --ptx /dev/zero", "larger than the limit of 16"},
	{"--block 1 --ptx empty.ptx", "has no kernel"},
	{"--block 1 --ptx cut.ptx", "cannot read the parameters of k"},
	{POKE "--arg file:. --arg i64:0", "cannot read ."},
	{POKE "--arg file:/dev/null --arg i64:0", "is empty"},
	{WEIGH "--save-outputs k.ptx", "cannot write to the folder k.ptx"},
};

START_TEST(a_bad_file_gives_a_record)
{
	write_text("empty.ptx", ".target sm_50\n// .entry k()\n");
	write_text("cut.ptx", ".target sm_50\n.entry k(.param .u64 x,");

	const struct run run = probe(kept("-f json %s", bad_files[_i][0]));

	assert_code(&run, "bad-file");
	assert_contains(text_at(run.json, "reason"), bad_files[_i][1]);
}
END_TEST

/* Those of no bytes are refused. */
static const struct {
	const char *text;
	uint64_t bytes;
	uint64_t bits;
} values[] = {
	{"u8:255", 1, 255},
	{"i8:-128", 1, (uint64_t)-128},
	{"S32:+7", 4, 7},
	{"u64:0xffffffffffffffff", 8, UINT64_MAX},
	{"i64:-9223372036854775808", 8, UINT64_C(1) << 63},
	{"f32:1.5f", 4, 0x3fc00000},
	{"f32:-inf", 4, 0xff800000},
	{"f64:-2e0", 8, 0xc000000000000000},
	{"bytes:00fF", 2},
	{"zero:1K", 1024},
	{"random:16:f64", 16},
	{"f16:-1.5", 2, 0xbe00},
	{"bf16:1.5", 2, 0x3fc0},
	{"list:i16:1, -2,3", 6},
	{"edge:8:f16", 8},
	{"f16:65520"},
	{"list:i8:1,200"},
	{"list:1,2"},
	{"list:i8:"},
	{"edge:8"},
	{"u8:256"},
	{"u32:-1"},
	{"i8:128"},
	{"i8:-129"},
	{"i32:1.5"},
	{"i32:"},
	{"i32"},
	{"f32:1e39"},
	{"f64:1,5"},
	{"f64:"},
	{"bytes:abc"},
	{"bytes:zz"},
	{"zero:0"},
	{"zero:2G"},
	{"random:6:f32"},
	{"random:8:int"},
	{"file:"},
	{"int:1"},
};

START_TEST(values_are_taken_whole_or_not_at_all)
{
	struct kernel_argument argument = {0};
	struct error error = {0};
	const bool taken = parse_kernel_argument(values[_i].text, &argument, &error);

	ck_assert_msg(taken == (values[_i].bytes > 0), "%s: %s", values[_i].text, error.reason);
	if (taken) {
		ck_assert_uint_eq(argument.bytes, values[_i].bytes);
		ck_assert_uint_eq(argument.bits, values[_i].bits);
	}
	schema_clear(&kernel_argument_schema, &argument);
}
END_TEST

TEST_MAIN(EACH(bad_usage_names_its_cause, mistakes), EACH(a_bad_file_gives_a_record, bad_files),
	  EACH(values_are_taken_whole_or_not_at_all, values))
