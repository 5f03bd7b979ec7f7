/* Sick cards whose data is right, and sound ones that could be taken for sick. */
#include "base/text.h"
#include "probe/own_kernel.h"
#include "support/program.h"

#define SECOND_ECC_CALL_FAILS "call-error=nvmlDeviceGetTotalEccErrors@2:999"
#define NO_HANDLE "1/call-error=nvmlDeviceGetHandleByIndex"

struct situation {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *reason;
};

static const struct situation sick[] = {
	/* Speed. */
	{"speed=0.5", "bench -t copy --passes 1", "low-rate", "copy ran at 4"},
	{"gpus=4 2/speed=0.6", "", "low-rate", "GPU 2: "},
	{"gpus=4 2/speed=0.6", "bench -t l2 --passes 1", "low-rate", "GPU 2: l2 ran at 60%"},
	{"gpus=3 speed=0.6 1/speed=1", "bench -t latency-l2 --passes 1", "low-rate",
	 "GPU 0 (and 2): latency-l2 ran at 60% of its speed on GPU 1"},

	/* The link, and heat. */
	{"link=1:16", "bench -t h2d --passes 1", "link", "generation 1 of 4"},
	{"link=3:8", "-t host-transfer", "link", "generation 3 of 4"},
	{"link=4:8 replays=100000", "--duration 0.1", "link", "resend"},
	{"temp=104", "", "thermal", "104 C, and its limit is 93 C"},
	{"temp=86 temp-limit=85:0", "", "thermal", "its limit is 85 C"},
	{"temp=80 temp-limit=90:85", "", "thermal", "the memory reached 86 C"},
	{"temp=104 temp-limit=0:0", "", "thermal", "104 C"},

	/* ECC that nobody could read, or only in part. */
	{"ecc-rate=5000 nvml=0", "", "unwatched", "counters could not be read"},
	{"ecc=1 nvml-missing=nvmlDeviceGetTotalEccErrors", "", "unwatched", "counters"},
	{"ecc=1 nvml-missing=nvmlDeviceGetRemappedRows", "", "unwatched", "awaits repair"},
	{"ecc=1 call-error=nvmlDeviceGetRemappedRows@2:999", "", "unwatched", "awaits repair"},
	{"ecc=1 capability=7:5 spares=rows", "", "unwatched", "awaits repair"},
	{"ecc-history=1 nvml-missing=nvmlDeviceGetRemappedRows", "", "unwatched", "repair"},
	{"ecc-uncorrected-after=0.2 " SECOND_ECC_CALL_FAILS, "--duration 0.5", "ecc", "1 "},
	{"ecc-uncorrected=1 " SECOND_ECC_CALL_FAILS, "", "ecc", "since the driver was loaded"},
	{"ecc-rate=17700 call-error=nvmlDeviceGetTotalEccErrors@1:999", "--duration 0.2", "ecc",
	 "the memory is failing"},
	{"ecc-rate=17700 call-error=nvmlDeviceGetTotalEccErrors@6:999", "--duration 0.2", "ecc",
	 "the memory is failing"},

	/* Cards that are lost. */
	{"gpus=2 1/hidden=1 " NO_HANDLE ":999", "", "missing", "lost 1 GPU"},
	{"gpus=2 1/hidden=1 " NO_HANDLE ":16", "", "missing", "lost 1 GPU"},
	{"gpus=2 1/hidden=1 1/call-error=nvmlDeviceGetUUID:999", "", "missing", "lost 1 GPU"},
	{"gpus=2 " NO_HANDLE ":999", "", "unwatched", "GPU 1: NVML counts the card"},
	{"call-error=nvmlDeviceValidateInforom:15", "info", "missing", "lost"},
	{"lost-after=1:999", "--duration 1.2", "missing", "lost"},
	{"gpus=3", "--expect-gpus 2", "missing", "3 GPUs found"},
	{"gpus=3 display=1", "--expect-gpus 2 -m 64K", "missing", "3 GPUs found"},
	{"gpus=2 1/name=T400 1/mem=64K", "--expect-gpus 2", "outlier", "smaller card at 0000:0a"},
	{"gpus=3 mem=64K 0/mem=256K", "--expect-gpus 3", "outlier", "smaller card"},
	{"gpus=2 0/display=1", "--expect-gpus 2 -m 64K", "outlier", "display card at 0000:01"},

	/* Licences. */
	{"licence=none speed=0.001", "", "unlicensed", "has no licence"},
	{"licence=none call-error=cuCtxCreate:801", "", "unlicensed", "has no licence"},
	{"licence=none", "", "licence", "will soon throttle it"},

	/* What the driver knows. */
	{"xid=158", "", "gpu-fault", "Xid 158"},
	{"xid=172", "", "ecc", "Xid 172"},
	{"xid=173", "", "gpu-fault", "link to the CPU (Xid 173)"},
	{"xid=175", "", "gpu-fault", "memory subsystem (Xid 175)"},
	{"xid=176", "", "xid", "on PCIe (Xid 176)"},
	{"inforom=corrupt", "", "inforom", "InfoROM is damaged"},
	{"recovery=unknown", "", "xid", "does not know"},
	{"recovery=imex call-error=nvmlDeviceGetSerial:16", "", "gpu-fault", "reset of the GPU"},
	{"xid=40", "", "xid", "copy engine (Xid 40)"},
	{"xid=777", "", "xid", "does not know"},
	{"retired=64", "", "remap", "64 pages"},
	{"remapped=0:512", "", "remap", "512 rows"},
	{"recovery=reset", "", "gpu-fault", "reset of the GPU"},
	{"recovery=reboot", "", "gpu-fault", "a reboot"},
	{"recovery=drain", "", "gpu-fault", "traffic between GPUs"},
	{"recovery=drain-reset", "", "gpu-fault", "reset of the GPU"},
	{"call-error=nvmlDeviceGetSerial:16", "", "gpu-fault", "reset of the GPU"},
	{"repair-pending=channel", "", "remap", "replaced by a spare"},
	{"repair-pending=tpc", "", "remap", "replaced by a spare"},
	{"unrepairable=1", "", "remap", "cannot repair"},
	{"sram-threshold=1", "", "ecc", "SRAM"},
	{"ecc-history=1 temp=104", "", "thermal", "104 C"},

	/* Other jobs, which only their memory may show. */
	{"held=112K", "", "busy", "only 144.0 KiB of 256.0 KiB is free"},
	{"held=32K jobs=1 container=1", "", "busy", "another program"},
	{"held=112K nvml=0", "", "busy", "another program"},
	{"held=112K driver=470.57.02", "", "busy", "another program"},
	{"held=32K jobs=1 container=1", "-m 50%", "shared", "another process"},
	{"pid-0=1 jobs=1", "", "busy", "another compute job"},
	{"held=160K used-shown=1T", "", "busy", "another program"},
	{"jobs=300", "", "busy", "another compute job"},
	{"mps=1", "", "busy", "another compute job"},
	{"jobs=1 speed=0.5", "-m 100% --min-bandwidth 85%", "busy", "another process shared"},
	{"jobs=1 speed=0.5", "-m 100%", "shared", "another process"},

	/* Slivers. */
	{"mig=7", "", "partial", "one MIG slice"},
	{"mem=1048700K display=1", "", "partial", "only 124.0 KiB of 1.0 GiB"},
};

static void assert_situation(const struct situation *situation, const char *options)
{
	const struct run run =
		run_program(situation->machine, "%s %s -f json", situation->arguments, options);

	assert_code(&run, situation->code);
	assert_contains(text_at(run.json, "reason"), situation->reason);
}

START_TEST(trouble_is_named)
{
	assert_situation(&sick[_i], "");
}
END_TEST

static const struct situation sound[] = {
	{"gpus=2", "-m 16K -t march", NULL, "2 GPUs, which may have stayed in L2 (march)"},
	{"speed=0.82", "", NULL, "every word right"},
	{"mig=2 speed=0.5", "", NULL,
	 "one MIG slice of the card; skipped: tensor-fp8; speed not judged"},
	{"mig=7", "-d 0", NULL, "one MIG slice"},
	{"vgpu=1 speed=0.3 link=1:1 ecc=1 spares=rows", "", NULL, "not watched: row remapping"},
	{"integrated=1 speed=0.3", "", NULL, "speed not judged"},
	{"speed=0.1", "-m 64K", NULL, "speed not judged: too little contiguous memory"},
	{"speed=0.1", "--jit-opt 0", NULL, "speed not judged: unoptimised"},
	{"max-alloc=20K", "", NULL, "contiguous memory"},
	{"", "bench -t random,strided --passes 1", NULL, "every word right"},
	{"gpus=2 1/link=4:8", "bench -t h2d,d2h --passes 1", NULL, "GPU 1: PCIe at x8 of x16"},
	{"gpus=2 1/name=Other 1/speed=0.6", "bench -t l2 --passes 1", NULL, "on 2 GPUs"},
	{"gpus=2 1/power-limit=150 1/speed=0.6", "bench -t l2 --passes 1", NULL, "on 2 GPUs"},

	{"link=4:8", "", NULL, "; PCIe at x8 of x16"},
	{"link=1:16", "", NULL, "generation 1 of 4, which is normal"},
	{"link-shown=1", "bench -t h2d --passes 1", NULL, "every word right"},
	{"link-max=3:16", "bench -t h2d --passes 1", NULL, "every word right"},

	{"xid=13", "", NULL, "Xid 13, an exception"},
	{"xid=174", "", NULL, "Xid 174"},
	{"card=gb200 recovery=imex", "", NULL, "IMEX domain"},
	{"vgpu=1 nvml-missing=nvmlDeviceGetGridLicensableFeatures", "", NULL,
	 "not watched: licence"},
	{"remapped=3", "", NULL, "3 rows remapped earlier"},
	{"retired=62", "", NULL, "62 pages retired earlier"},
	{"nvml=0", "", NULL, "not watched: Xids, temperature, throttling, PCIe, other jobs"},
	{"gpus=2 1/call-error=nvmlDeviceRegisterEvents:999", "", NULL, "GPU 1: not watched: Xids"},
	{"call-error=nvmlEventSetWait:999", "", NULL, "not watched: Xids"},
	{"ecc=1 driver=470.57.02", "", NULL, "not watched: repair flags"},

	{"integrated=1 pid-0=1", "", NULL, "every word right"},
	{"used-shown=1T", "", NULL, "every word right"},
	{"gpus=2", "", NULL, "the links between the GPUs were not tested"},
	{"mps=0", "", NULL, "every word right"},
	{"reserved=20 held=4K", "", NULL, "252.0 KiB of"},
	{"gpus=2 1/hidden=1 " NO_HANDLE ":4", "", NULL, "every word right"},
	{"gpus=2 1/lost=1", "-d 0", NULL, "the driver has lost 1 other GPU"},
	{"gpus=3 0/display=1", "--expect-gpus 2", NULL, "card at 0000:01:00.0 was left out"},
	{"gpus=3 1/name=T400 1/mem=64K", "--expect-gpus 2", NULL, "0000:0a:00.0 was left out"},
};

START_TEST(a_sound_card_raises_no_alarm)
{
	assert_situation(&sound[_i], "--strict");
}
END_TEST

static const char *const commands[] = {
	"stress --passes 1",
	"bench -t verify --passes 1",
	"probe --passes 2",
	"fuzz --programs 1",
	"repro --words 1000",
	"doctor --duration 1s -m 16K",
	"drivers --rounds 1 --programs 0 -t verify",
};

START_TEST(every_command_fails_a_crippled_card)
{
	const struct run links =
		run_program("gpus=2 card=a100 1/nvlink-down=1", "%s -d 1 -f json", commands[_i]);
	const struct run licence =
		run_program("call-error=cuCtxCreate:102", "%s -f json", commands[_i]);

	assert_code(&links, "gpu-fault");
	assert_code(&licence, "unlicensed");
}
END_TEST

START_TEST(a_slow_link_has_its_share_of_what_the_slot_allows)
{
	const struct run run = run_program("link=1:16", "bench -t h2d --passes 1");

	assert_contains(run.out, "10.2%");
	assert_lacks(run.out, "80.0%");
}
END_TEST

START_TEST(a_busy_gpu_does_not_even_get_a_context)
{
	const struct run run = run_program("held=112K container=1 trace=calls", "-f json");

	assert_code(&run, "busy");
	assert_lacks(read_text("calls"), "cuCtxCreate");
}
END_TEST

START_TEST(gpus_are_numbered_without_a_display_card_that_is_not_counted)
{
	const struct run run = run_program("gpus=3 0/display=1", "--expect-gpus 2 -d 0 -f json");

	assert_code(&run, NULL);
	ck_assert_str_eq(text_at(run.json, "gpus.0.pci"), "0000:0a:00.0");
}
END_TEST

static const char *const formats[] = {"text",  "json",	 "html", "markdown",  "csv",
				      "junit", "nagios", "line", "prometheus"};

START_TEST(every_format_says_what_was_not_watched)
{
	const struct run run =
		run_program("mem=8K nvml-missing=nvmlDeviceRegisterEvents", "-f %s", formats[_i]);

	assert_status(run, 0);
	assert_contains(run.out, text_equal(formats[_i], "prometheus") ? "code=\"unwatched\""
								       : "not watched: Xids");
}
END_TEST

START_TEST(metrics_show_the_link_xids_throttling_and_clocks)
{
	static const char *const series[] = {
		"link_generation{} 3",
		"link_max_generation{} 4",
		"link_width{} 8",
		"link_max_width{} 16",
		"link_replays{} 0",
		"nvlinks_up{} 10",
		"xid_events{,xid=\"13\"} 1",
		"xids{} 1",
		"core_clock_hertz{} 1000000000",
		"throttled_seconds{,reason=\"thermal\"} 0\n",
		"throttled_seconds{,reason=\"power\"} 0.",
		"top_memory_clock_hertz{} 2000000000",
	};
	const struct run run =
		run_shell("link=3:8 xid=13 throttle=power nvlinks=12 nvlink-down=2",
			  "gpumemstress -f prometheus | sed 's/command=.*uuid=\"[^\"]*\"//'");
	const struct run blind = run_program("nvml=0", "-f prometheus");

	for (size_t i = 0; i < ARRAY_LENGTH(series); i++)
		assert_contains(run.out, kept("\ngpumemstress_gpu_%s", series[i]));
	assert_lacks(blind.out, "gpu_xids");
	assert_lacks(blind.out, "gpu_link");
}
END_TEST

START_TEST(a_counter_that_fell_makes_no_negative_metric)
{
	const struct run run =
		run_shell("", "gpumemstress -f json | sed '0,/link_replays.: 0/s//link_replays\": "
			      "5/' >run.json; gpumemstress report run.json -f prometheus");

	assert_contains(read_text("run.json"), "\"link_replays\": 5");
	assert_contains(run.out, "gpumemstress_gpu_link_replays{");
	assert_lacks(run.out, "} -");
}
END_TEST

START_TEST(outputs_that_only_agree_are_not_called_right_on_several_gpus)
{
	const struct run run =
		run_program("gpus=2", "probe --ptx '%s' --jit-opt 1 -f json " SCALE, kernels());

	assert_code(&run, NULL);
	assert_contains(text_at(run.json, "reason"), "2 GPUs: _Z5scalePff gave the same outputs");
}
END_TEST

START_TEST(drivers_passes_on_what_its_rounds_found)
{
	const struct run run =
		run_program("speed=0.5", "drivers --rounds 1 --programs 0 -t verify -f json");

	assert_code(&run, "low-rate");
}
END_TEST

TEST_MAIN(EACH(trouble_is_named, sick), EACH(a_sound_card_raises_no_alarm, sound),
	  EACH(every_command_fails_a_crippled_card, commands),
	  ONCE(a_slow_link_has_its_share_of_what_the_slot_allows),
	  ONCE(a_busy_gpu_does_not_even_get_a_context),
	  ONCE(gpus_are_numbered_without_a_display_card_that_is_not_counted),
	  EACH(every_format_says_what_was_not_watched, formats),
	  ONCE(metrics_show_the_link_xids_throttling_and_clocks),
	  ONCE(a_counter_that_fell_makes_no_negative_metric),
	  ONCE(outputs_that_only_agree_are_not_called_right_on_several_gpus),
	  ONCE(drivers_passes_on_what_its_rounds_found))
