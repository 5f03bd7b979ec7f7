/* probe --ptx: a user's own kernel. */
#include "support/program.h"

#define KERNEL "gpus.0.probes.kernels.0."
#define SCALE "--entry scale --block 32 --arg random:128:f32 --arg f32:0.7"
#define POKE "--entry poke --block 1 --arg random:13 --arg i64:"

static const char *kernels(void)
{
	return source_path("tests/probe/kernels.ptx");
}

static struct run probe(const char *machine, const char *arguments)
{
	return run_program(machine, "probe -f json --passes 2 --ptx '%s' %s", kernels(), arguments);
}

/* The simulator fuses nothing, but it can get wrong just the forms that allow fusion. */
static const struct {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *finding;
	const char *reason;
} kinds[] = {
	{"", SCALE, NULL, "right", "_Z5scalePff gave the same outputs in every run of 10 builds"},
	{"", POKE "12", NULL, "right", "same outputs"},
	{"", "--entry count --block 1 --arg zero:4", NULL, "right", "same outputs"},
	{"miscompile=1-4:mul.f32", SCALE, NULL, "fusion", "only by float fusion"},
	{"miscompile=3-4:mul", SCALE, "wrong-data", "levels-differ", "above level 2"},
	{"miscompile=2-4:not", POKE "0", "wrong-data", "levels-differ", "above level 1"},
	{"", "--entry race --grid 4x4 --block 1 --arg zero:4", "wrong-data", "unsteady", "a race"},
	{"", POKE "13", "bad-kernel", "spilled", "offset 13 of argument 1, past its end"},
	{"", POKE "-8", "bad-kernel", "spilled", "8 bytes before the start of argument 1"},
	{"", POKE "0x40000000", "bad-kernel", "stopped", "illegal address; that is the kernel's"},
	{"hang=3", SCALE " --stall-timeout 1", "bad-kernel", "stopped", "not end as jit sm_50 -O1"},
	{"", SCALE " --shared 1M", "bad-kernel", "stopped", "check --block and --shared"},
	{"", POKE "1", "no-proof", "right", "changed none of its buffers"},
	{"error=1:214", SCALE, "ecc", "incomplete", "ECC could not correct"},
	{"", "--entry race --block 1 --arg zero:1M", "no-memory", "incomplete", "out of memory"},
	{"miscompile=1-4:mul.f32 crash=9", SCALE, "worker-died", "incomplete", "signal"},
};

START_TEST(each_kind_of_kernel_is_told_apart)
{
	const struct run run = probe(kinds[_i].machine, kinds[_i].arguments);

	assert_code(&run, kinds[_i].code);
	ck_assert_str_eq(text_at(run.json, KERNEL "finding"), kinds[_i].finding);
	assert_contains(text_at(run.json, "reason"), kinds[_i].reason);
}
END_TEST

static struct run pipe_to_picky(const char *machine, const char *text)
{
	return run_shell(machine,
			 "printf '%s' | gpumemstress probe -f json --ptx '%s' --entry picky "
			 "--block 1 --arg file:/dev/stdin --arg i16:-2 --arg f64:1.5 "
			 "--arg bytes:0102030405060708",
			 text, kernels());
}

START_TEST(values_and_files_reach_the_kernel)
{
	const struct run right = pipe_to_picky("gpus=2", "GPU!");
	const struct run wrong = pipe_to_picky("", "CPU!");

	assert_code(&right, NULL);
	assert_code(&wrong, "bad-kernel");
}
END_TEST

static const char *const savings[] = {
	"cat",
	"sed 's/$/\\r/'",
	"{ printf '\\357\\273\\277// caf\\303\\251\\n'; cat; printf '\\000'; }",
	"{ printf '\\377\\376'; iconv -t UTF-16LE; }",
};

START_TEST(ptx_is_read_however_it_was_saved)
{
	const struct run run =
		run_shell("", "%s <'%s' | gpumemstress probe -f json --jit-opt 1 --ptx - " SCALE,
			  savings[_i], kernels());

	assert_code(&run, NULL);
}
END_TEST

START_TEST(ptx_that_does_not_compile_shows_the_log)
{
	const struct run run = run_shell(
		"", "sed s/mul.f32/frob.f32/ '%s' >k.ptx; gpumemstress probe --ptx k.ptx " SCALE,
		kernels());

	assert_status(run, 2);
	assert_contains(run.out, "REFUSED  not run");
	assert_contains(run.out, "  log       gpusim: ");
	assert_contains(run.out, "frob");
	assert_contains(run.out, "(bad-kernel): GPU 0: k.ptx was refused as jit sm_50 -O0");
}
END_TEST

/* The first compilation is the trial for the device's own target. */
START_TEST(a_target_that_the_ptx_does_not_suit_is_left_out)
{
	const struct run run = probe("call-error=cuModuleLoadDataEx@1:218", SCALE);

	assert_code(&run, NULL);
	ck_assert_uint_eq(length_at(run.json, KERNEL "builds"), 5);
}
END_TEST

START_TEST(the_grid_shows_fusion_as_no_fault)
{
	const struct run run =
		run_program("miscompile=1-4:mul.f32", "probe --ptx '%s' " SCALE, kernels());

	assert_status(run, 0);
	assert_contains(run.out, "jit sm_50            same     fused    fused ");
	assert_contains(run.out, "jit sm_80 unfused    same     same     same ");
}
END_TEST

TEST_MAIN(EACH(each_kind_of_kernel_is_told_apart, kinds), ONCE(values_and_files_reach_the_kernel),
	  EACH(ptx_is_read_however_it_was_saved, savings),
	  ONCE(ptx_that_does_not_compile_shows_the_log),
	  ONCE(a_target_that_the_ptx_does_not_suit_is_left_out),
	  ONCE(the_grid_shows_fusion_as_no_fault))
