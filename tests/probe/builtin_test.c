/* The built-in probes, with a sound compiler, a wrong one, and a bad card. */
#include "support/program.h"

#define KERNELS "gpus.0.probes.kernels."

START_TEST(every_probe_is_right_in_every_build)
{
	const struct run run = run_program("", "probe -f json");

	assert_code(&run, NULL);
	ck_assert_str_eq(run.err, "");
	ck_assert_uint_eq(length_at(run.json, "gpus.0.probes.kernels"), 4);
	for (size_t i = 0; i < 40; i++) {
		const json_t *build = at(run.json, kept(KERNELS "%zu.builds.%zu", i / 10, i % 10));

		ck_assert_str_eq(text_at(build, "outcome"), "right");
		ck_assert_str_eq(text_at(build, "target"), i % 10 < 5 ? "sm_50" : "sm_80");
		ck_assert_uint_eq(count_at(build, "level"), i % 5);
		ck_assert_uint_eq(count_at(build, "runs"), 5);
		ck_assert_uint_gt(count_at(build, "registers"), 0);
		assert_contains(text_at(build, "log.0"), kept("at level %zu", i % 5));
	}
	ck_assert_str_ne(text_at(run.json, KERNELS "0.builds.0.code_hash"),
			 text_at(run.json, KERNELS "0.builds.1.code_hash"));
}
END_TEST

/* At least one for each thing that a probe claims to check. */
static const struct {
	const char *probe;
	const char *miscompile;
	const char *buffer;
} miscompiles[] = {
	{"wrap-loop", "cvt.rn.f64.s32:wrap_loop", "pairs"},
	{"wrap-loop", "sub.s32:wrap_loop", "pairs"},
	{"const-negate", "neg:1:const_negate", "results"},
	{"const-negate", "neg:2:const_negate", "results"},
	{"atomic-queue", "atom.global.inc:atomic_queue", "queues"},
	{"atomic-queue", "atom.shared.inc:atomic_queue", "queues"},
	{"atomic-queue", "atom.inc:atomic_queue", "queues"},
	{"atomic-queue", "st.local.u32:atomic_queue", "copies"},
	{"atomic-queue", "st.global.u32:atomic_queue", "marks"},
	{"shared-halo", "ld.shared:halo_shared", "halo_shared"},
	{"shared-halo", "mul.rn:halo_global", "halo_global"},
};

START_TEST(a_miscompile_is_pinned_on_the_compiler)
{
	const struct run run =
		run_program(kept("miscompile=2-4:%s", miscompiles[_i].miscompile),
			    "probe -f json --passes 2 --test %s", miscompiles[_i].probe);

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "compiler");
	ck_assert_str_eq(text_at(run.json, KERNELS "0.finding"), "compiler");
	ck_assert_uint_eq(count_at(run.json, KERNELS "0.safe_level"), 1);
	assert_contains(text_at(run.json, KERNELS "0.builds.2.mismatch.buffer"),
			miscompiles[_i].buffer);
}
END_TEST

START_TEST(the_lost_sign_gives_the_reported_value)
{
	const struct run run = run_program("miscompile=2-4:neg:1", "probe --passes 2");

	assert_status(run, 1);
	assert_contains(run.out, "const-negate  jit sm_50            ok       ok       WRONG    "
				 "WRONG    WRONG\n");
	assert_contains(run.out, "shared-halo   jit sm_50            ok       ok       ok ");
	assert_contains(run.out, "0x4000cccccccccccd"); /* 2.1 */
	assert_contains(run.out, "the highest safe level is 1");
}
END_TEST

static const struct {
	const char *machine;
	const char *finding;
	const char *reason;
	const char *cause;
} other_causes[] = {
	{"miscompile=0-4:neg", "wrong-everywhere", "in the same way", "unknown"},
	{"stuck=0x408:62:0", "card", "a bad cell", "stored-bit"},
	{"skip=100", "unsteady", "now and then", "unknown"},
	{"skip=1", "unsteady", "now and then", "unknown"},
	{"flaky=5000", "card", "return wrong data", "read-path"},
};

START_TEST(other_faults_are_not_the_compilers)
{
	const struct run run = run_program(kept("l2=512 %s", other_causes[_i].machine),
					   "probe -f json --passes 2 -t const-negate --seed 1");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), other_causes[_i].cause);
	ck_assert_str_eq(text_at(run.json, KERNELS "0.finding"), other_causes[_i].finding);
	assert_contains(text_at(run.json, "reason"), other_causes[_i].reason);
}
END_TEST

/* Both runs of the third build are lost, which alone would look like a miscompile at level 2. */
START_TEST(a_passing_fault_does_not_frame_one_level)
{
	const struct run run =
		run_program("skip=5 skip=6", "probe -f json --passes 2 -t wrap-loop");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, KERNELS "0.finding"), "unsteady");
}
END_TEST

START_TEST(a_stray_write_shows_in_a_guard_band)
{
	const struct run run =
		run_program("miscompile=3-4:ret:1:halo_shared", "probe -f json -t shared-halo");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, KERNELS "0.builds.3.outcome"), "spilled");
}
END_TEST

static const struct {
	const char *machine;
	const char *code;
} stops[] = {{"hang=11", "hang"}, {"error=11:700", "gpu-fault"}};

START_TEST(a_probe_that_stops_fails_the_gpu_and_names_the_build)
{
	const struct run run = run_program(stops[_i].machine, "probe -f json --stall-timeout 1");

	assert_code(&run, stops[_i].code);
	assert_contains(text_at(run.json, "reason"), "wrap-loop as jit sm_50 -O2");
	ck_assert_str_eq(text_at(run.json, KERNELS "0.builds.2.outcome"), "stopped");
	ck_assert_str_eq(text_at(run.json, KERNELS "0.builds.3.outcome"), "not-run");
	ck_assert_str_eq(text_at(run.json, KERNELS "3.finding"), "incomplete");
}
END_TEST

static const char *const failing_calls[] = {
	"cuModuleLoadDataEx@3:218", "cuModuleLoadDataEx@3:999", "cuLinkCreate@2:999",
	"cuLinkComplete:999",	    "cuMemAlloc@2:999",		"cuMemcpyDtoHAsync@7:999",
	"cuLaunchKernel@4:1",	    "cuModuleUnload@10:999",	"cuMemFree:999",
};

START_TEST(a_driver_error_is_no_pass_and_no_alarm)
{
	const struct run run =
		run_program(kept("call-error=%s", failing_calls[_i]), "probe -f json -t wrap-loop");

	assert_code(&run, "driver-error");
}
END_TEST

static const struct {
	const char *machine;
	const char *last_target;
	size_t builds;
} devices[] = {
	{"capability=5:0", "sm_50", 1},
	{"capability=8:6 driver=470.57.02", "sm_86", 2},
	{"capability=12:0", "sm_120", 2},
};

START_TEST(jit_opt_keeps_one_level_of_each_target)
{
	const struct run run =
		run_program(devices[_i].machine, "probe -f json --jit-opt 3 -t atomic-queue");
	const json_t *last = at(run.json, kept(KERNELS "0.builds.%zu", devices[_i].builds - 1));

	assert_code(&run, NULL);
	ck_assert_uint_eq(length_at(run.json, KERNELS "0.builds"), devices[_i].builds);
	ck_assert_uint_eq(count_at(last, "level"), 3);
	ck_assert_str_eq(text_at(last, "target"), devices[_i].last_target);
}
END_TEST

static const char *output_with_seed(int seed)
{
	const struct run run =
		run_program("", "probe -f json --jit-opt 0 --passes 2 --seed %d", seed);

	assert_code(&run, NULL);
	return text_at(run.json, KERNELS "shared-halo.builds.0.output_hash");
}

START_TEST(the_seed_decides_the_data)
{
	ck_assert_str_eq(output_with_seed(1), output_with_seed(1));
	ck_assert_str_ne(output_with_seed(1), output_with_seed(2));
}
END_TEST

START_TEST(stop_on_error_ends_after_the_first_wrong_probe)
{
	const struct run run =
		run_program("miscompile=4:neg", "probe -f json --passes 2 --stop-on-error");

	assert_code(&run, "wrong-data");
	ck_assert_uint_eq(count_at(run.json, KERNELS "const-negate.safe_level"), 3);
	ck_assert_uint_eq(length_at(run.json, KERNELS "atomic-queue.builds"), 0);
}
END_TEST

START_TEST(each_gpu_has_its_own_verdict)
{
	const struct run run =
		run_program("gpus=2 1/miscompile=1-4:neg", "probe -f json -t const-negate");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.verdict"), "pass");
	ck_assert_uint_eq(count_at(run.json, "gpus.1.probes.kernels.0.safe_level"), 0);
}
END_TEST

TEST_MAIN(ONCE(every_probe_is_right_in_every_build),
	  EACH(a_miscompile_is_pinned_on_the_compiler, miscompiles),
	  ONCE(the_lost_sign_gives_the_reported_value),
	  EACH(other_faults_are_not_the_compilers, other_causes),
	  ONCE(a_passing_fault_does_not_frame_one_level), ONCE(a_stray_write_shows_in_a_guard_band),
	  EACH(a_probe_that_stops_fails_the_gpu_and_names_the_build, stops),
	  EACH(a_driver_error_is_no_pass_and_no_alarm, failing_calls),
	  EACH(jit_opt_keeps_one_level_of_each_target, devices), ONCE(the_seed_decides_the_data),
	  ONCE(stop_on_error_ends_after_the_first_wrong_probe), ONCE(each_gpu_has_its_own_verdict))
