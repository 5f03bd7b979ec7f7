/* Machines, drivers and cards in every state but that of wrong data. */
#include "base/number.h"
#include "support/program.h"

static const struct {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *reason;
} situations[] = {
	/* No driver to speak of. */
	{"gpus=0", "", "no-gpu", "sees no GPU"},
	{"init-error=34", "", "no-driver", "stubs folder"},
	{"init-error=803", "", "driver-error", "does not match its kernel module; reboot"},
	{"init-error=804", "", "driver-error", "cuda-compat"},
	{"init-error=802", "", "driver-error", "fabricmanager"},
	{"driver=460.91.03", "", "driver-error", "cuDeviceGetUuid_v2"},
	{"driver=470.57.02 capability=5:0", "", NULL, "every word right"},
	{"capability=3:5", "", "driver-error", "JIT log"},
	{"call-error=cuModuleLoadData:221", "", "driver-error", "libnvidia-ptxjitcompiler"},
	{"call-error=cuCtxCreate:102", "", "unlicensed", "has no licence"},
	{"init-error=102", "", "unlicensed", "has no licence"},
	{"call-error=cuCtxCreate:805", "", "driver-error", "MPS server"},
	{"call-error=cuCtxCreate:808", "", "busy", "MPS server"},
	{"no-such-setting=1", "", "driver-error", "no-such-setting"},

	/* Which cards there are. */
	{"", "-d 1", "no-gpu", "there is no GPU 1"},
	{"gpus=2", "--expect-gpus 2", NULL, "on 2 GPUs"},
	{"gpus=2", "--expect-gpus 3", "missing", "2 GPUs found, 3 expected"},
	{"gpus=0", "--expect-gpus 1", "missing", "0 GPUs found"},
	{"gpus=2 1/lost=1", "", "missing", "lost 1 GPU"},
	{"lost=1", "", "missing", "lost 1 GPU"},
	{"gpus=2 1/lost=1", "-d 0", NULL, "every word right"},
	{"gpus=2 1/hidden=1", "", "unseen", "NVML shows GPU-"},
	{"gpus=2 1/mig=2 1/jobs=1", "-d 0", NULL, "every word right"},

	/* Other users of the card. */
	{"jobs=1", "", "busy", "give --memory"},
	{"jobs=1", "repro --words 1000", "busy", "give --memory"},
	{"held=160K", "", "busy", "only 96.0 KiB of 256.0 KiB is free"},
	{"held=160K", "repro --words 1000", "busy", "is free"},
	{"held=160K", "-m 90%", "shared", "another process"},
	{"jobs=1", "-m 128K", "shared", "another process"},
	{"exclusive=1", "", "busy", "compute mode"},
	{"display=1", "-m 128K", NULL, "128.0 KiB of"},
	{"display=1", "", "no-memory", "beside the display"},
	{"integrated=1", "", NULL, "192.0 KiB of"},
	{"", "-m 70G", "no-memory", "needs 70.0 GiB, but only 256.0 KiB is free"},
	{"max-alloc=1K", "-m 128K", "no-memory", "could be allocated"},

	/* Trouble that right data hides. */
	{"ecc-corrected=5000", "", NULL, "every word right"},
	{"ecc-rate=40", "--duration 0.2", "ecc-corrected", "ECC corrected"},
	{"ecc-rate=17700", "--duration 0.2", "ecc", "the memory is failing"},
	{"ecc=1 call-error=nvmlDeviceGetTotalEccErrors@6:999", "", "driver-error", "ECC counters"},
	{"ecc-uncorrected-after=1", "--duration 1.1", "ecc", "could not correct 1 error"},
	{"ecc-uncorrected=2", "", "ecc", "2 uncorrectable ECC errors since the driver was loaded"},
	{"ecc-history=2", "", "ecc-history", "2 uncorrectable"},
	{"ecc-uncorrected=2", "info", NULL, "but not tested"},
	{"remap=pending", "", "remap", "reset the GPU"},
	{"remap=failed", "", "remap", "replace the card"},
	{"retire-pending=1", "", "remap", "reset the GPU"},
	{"remapped=3 retired=2", "", NULL, "every word right"},
	{"xid=79:0", "", "missing", "Xid 79"},
	{"xid=13:0", "", NULL, "every word right"},
	{"throttle=power link=1:16", "", NULL, "every word right"},
	{"throttle=thermal temp=91", "", "thermal", "at up to 91 C"},
	{"throttle=brake", "", "thermal", "power supply"},
	{"link=4:4", "", "link", "x4 of x16"},
	{"replays=100000", "--duration 0.1", "link", "resend"},
	{"sag=45:2", "-t random --passes 150", "sag", "fell from"},
	{"nvml=0", "", NULL, "every word right"},

	/* Rates. */
	{"speed=2", "", "implausible-rate", "withheld"},
	{"", "-m 16K", NULL, "may have stayed in L2"},
	{"", "-t l2", NULL, "8.0 KiB of 256.0 KiB, which may have stayed in L2"},
	{"negative-time=1", "", NULL, "every word right"},
	{"", "--min-bandwidth 85%", NULL, "every word right"},
	{"speed=0.8", "--min-bandwidth 85%", "slow", "below the 54 GB/s"},
	{"", "--min-bandwidth 2500", "slow", "below the 2500 GB/s"},
	{"", "--min-bandwidth 1 -m 16K", "no-proof", "from DRAM"},
	{"mig=2", "--min-bandwidth 85%", "no-proof", "no known peak"},
};

START_TEST(each_situation_has_its_code_and_its_reason)
{
	const struct run run =
		run_program(situations[_i].machine, "%s -f json", situations[_i].arguments);

	assert_code(&run, situations[_i].code);
	assert_contains(text_at(run.json, "reason"), situations[_i].reason);
}
END_TEST

START_TEST(a_missing_driver_says_what_to_do)
{
	/* The loader takes the first libcuda that it finds, and this one is no library at all. */
	const struct run run = run_shell("", "echo >libcuda.so.1; LD_LIBRARY_PATH=. gpumemstress");

	assert_status(run, 2);
	ck_assert_str_eq(run.out, "");
	assert_contains(run.err, "the NVIDIA driver was not found");
	assert_contains(run.err, "[no-driver]");
}
END_TEST

START_TEST(strict_turns_a_warning_into_a_failure)
{
	const struct run run = run_program("link=4:4", "--strict -f json");

	assert_status(run, 1);
	ck_assert_str_eq(text_at(run.json, "verdict"), "fail");
	ck_assert_str_eq(text_at(run.json, "gpus.0.code"), "link");
}
END_TEST

START_TEST(cards_are_matched_by_uuid_under_any_visible_devices)
{
	const char *machine = "gpus=3 0/temp=50 1/temp=60 2/temp=70";
	const struct run all = run_program(machine, "info -f json");
	/* The simulated CUDA counts backwards, so its 2 is the first on the bus. */
	const struct run one =
		run_shell(machine, "CUDA_VISIBLE_DEVICES=0,2 gpumemstress -d 1 -f json");
	const struct run by_id =
		run_program(machine, "-f json -d %.12s,0000%s", text_at(all.json, "gpus.2.uuid"),
			    text_at(all.json, "gpus.1.pci"));

	assert_code(&one, NULL);
	ck_assert_uint_eq(length_at(one.json, "gpus"), 1);
	ck_assert_str_eq(text_at(one.json, "gpus.0.uuid"), text_at(all.json, "gpus.2.uuid"));
	ck_assert_double_eq(number_at(one.json, "gpus.0.health.load.max_core_celsius"), 70);
	ck_assert_str_eq(text_at(one.json, "unseen_gpus.0"), text_at(all.json, "gpus.1.uuid"));
	ck_assert_uint_eq(length_at(by_id.json, "gpus"), 2);
	ck_assert_uint_eq(count_at(by_id.json, "gpus.0.index"), 1);
}
END_TEST

START_TEST(a_mig_slice_is_tested_as_a_slice)
{
	const struct run info = run_program("mem=512K mig=2", "info -f json");
	const struct run run = run_program("mem=512K mig=2 jobs=1", "-d %s -o run.json",
					   text_at(info.json, "gpus.0.uuid"));

	assert_status(run, 0);
	assert_contains(run.out, "MIG-");
	assert_contains(run.out, "one MIG slice");
	ck_assert(json_is_null(at(load_json("run.json"), "gpus.0.peak_gbps")));
}
END_TEST

START_TEST(what_nvml_does_not_say_is_unknown_and_never_zero)
{
	static const char *const paths[] = {
		"serial", "board.power_limit_watts", "health.after.ecc_corrected",
		"health.load.max_core_celsius", "health.before.remap_failed"};
	const struct run run = run_program("nvml-missing=all", "-o run.json");

	assert_status(run, 0);
	assert_contains(run.out, "up to n/a");
	for (size_t i = 0; i < ARRAY_LENGTH(paths); i++)
		ck_assert_msg(json_is_null(at(at(load_json("run.json"), "gpus.0"), paths[i])), "%s",
			      paths[i]);
}
END_TEST

START_TEST(a_rate_from_the_cache_is_labelled)
{
	const struct run run = run_program("", "-m 16K -o run.json");

	assert_status(run, 0);
	assert_contains(run.out, "in L2");
	ck_assert_str_eq(text_at(load_json("run.json"), "gpus.0.results.verify.reach"), "l2");
}
END_TEST

START_TEST(one_bad_card_of_eight_is_named_alone)
{
	const struct run run = run_program("gpus=8 5/stuck=0x1238:3:0 2/jobs=1", "-o run.json");
	const json_t *record = load_json("run.json");

	assert_status(run, 1);
	assert_contains(run.out, "\nFAIL (wrong-data): GPU 5: ");
	for (int i = 0; i < 8; i++)
		ck_assert_str_eq(text_at(record, kept("gpus.%d.verdict", i)),
				 i == 5	  ? "fail"
				 : i == 2 ? "inconclusive"
					  : "pass");
}
END_TEST

/* The first pinned memory is the session's own. */
START_TEST(a_pass_that_an_error_ended_is_not_counted)
{
	const struct run run =
		run_program("call-error=cuMemHostAlloc@2:999", "check -t host-transfer -f json");

	assert_code(&run, "driver-error");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.passes"), 0);
}
END_TEST

TEST_MAIN(ONCE(a_pass_that_an_error_ended_is_not_counted),
	  EACH(each_situation_has_its_code_and_its_reason, situations),
	  ONCE(a_missing_driver_says_what_to_do), ONCE(strict_turns_a_warning_into_a_failure),
	  ONCE(cards_are_matched_by_uuid_under_any_visible_devices),
	  ONCE(a_mig_slice_is_tested_as_a_slice),
	  ONCE(what_nvml_does_not_say_is_unknown_and_never_zero),
	  ONCE(a_rate_from_the_cache_is_labelled), ONCE(one_bad_card_of_eight_is_named_alone))
