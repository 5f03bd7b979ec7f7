/* Cards that are too slow, figures that are too good, and the sound cards that resemble them. */
#include "support/program.h"

#define ONE_PASS " --passes 1"

struct situation {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *reason;
};

/* clang-format off */
static const struct situation situations[] = {
	/* Memory, in each command that measures it. */
	{"speed=0.3", "", "slow", "verify ran at 28% of the peak"},
	{"speed=0.3", "stress --passes 2 --seed 1", "slow", "verify ran at 28%"},
	{"speed=0.3", "bench -t copy" ONE_PASS, "slow", "copy ran at 28%"},
	{"speed=0.3", "repro --words 16000 --iterations 2", "slow", "of the peak"},
	{"speed=0.3", "drivers --rounds 1 --programs 0 -t verify", "slow", "verify ran at 28%"},
	{"mem=64M bus=32:125 speed=0.3", "-t random -m 256K", "slow", "of the peak"},
	{"mem=64M bus=32:125", "-t random -m 256K", NULL, "every word right"},
	{"mem=64M bus=32:250 speed=0.3", "-t random -m 256K", NULL, "too little contiguous memory"},
	{"memory-clock=405", "", "slow", "405 of 2000 MHz"},
	{"card=h100 speed=0.48", "", "slow", "healthy cards reach about 94%"},
	{"card=t4 speed=0.48", "", "slow", "healthy cards reach about 76%"},
	{"card=t4 speed=0.55", "", "low-rate", "of the peak"},
	{"speed=0.5", "", "low-rate", "verify ran at 47%"},

	/* Where others may have a part of the card, it takes more to fail. */
	{"vgpu=1 speed=0.001", "", "slow", "the vGPU's licence"},
	{"vgpu=1 speed=0.001", "bench -t fp32" ONE_PASS, "slow", "the vGPU's licence"},
	{"vgpu=1 speed=0.03", "", NULL, "speed not judged: the card is shared"},
	{"mem=512K mig=2 speed=0.01", "", "slow", "even where the card is shared"},
	{"jobs=1 speed=0.001", "-m 100%", "shared", "another process"},
	{"display=1 speed=0.3", "-m 200K", "low-rate", "of the peak"},
	{"display=1 speed=0.1", "-m 200K", "slow", "of the peak"},
	{"wsl=1 speed=0.3", "", "no-proof", "the host's RAM"},
	{"card=gb10 speed=0.1", "", "low-rate", "the memory is the host's"},

	/* Twins. */
	{"gpus=4 card=h100 2/speed=0.8", "", "low-rate", "GPU 2: verify ran at 80% of its speed"},
	{"gpus=2 1/speed=0.9", "", NULL, "on 2 GPUs"},
	{"gpus=2 1/speed=0.48", "", "slow", "48% of its speed on GPU 0"},
	{"gpus=2 default-power-limit=250 1/power-limit=200 1/speed=0.6", "bench -t l2" ONE_PASS,
	 "low-rate", "l2 ran at 60%"},

	/* The core. Each of the first six is kept under load for two seconds. */
	{"core-clock=150", "", "slow", " of 1000 MHz under load"},
	{"core-clock=150", "stress --passes 1", "slow", " of 1000 MHz under load"},
	{"card=t4 core-clock=190", "bench -t fp32" ONE_PASS, "slow", " of 1000 MHz under load"},
	{"core-clock=200 nvml=0", "-t int", "slow", " of 1000 MHz under load"},
	{"core-clock=400", "-t int", "low-rate", " of 1000 MHz under load"},
	{"card=t4 core-clock=370", "-t int", NULL, "arithmetic right"},
	{"core-clock=150", "stress -t burn --duration 2.5", "slow", "150 of 1000 MHz"},
	{"core-clock=150", "stress -t burn --duration 0.5", NULL, "core clock not judged"},
	{"card=h100 core-clock=600", "bench -t fp32" ONE_PASS, NULL, "arithmetic right"},
	{"speed=0.3", "bench -t fp32" ONE_PASS, "low-rate", "can do in a clock cycle"},
	{"speed=0.1", "bench -t fp32" ONE_PASS, "slow", "can do in a clock cycle"},
	{"card=gb10", "bench -t fp32" ONE_PASS, NULL, "arithmetic right"},
	{"power-limit=200 default-power-limit=700", "", "power-limit", "200 W, where the card's"},
	{"power-limit=500 default-power-limit=700", "", NULL, "every word right"},

	/* The host's link. */
	{"speed=0.1", "bench -t h2d" ONE_PASS, "link", "8% of the PCIe link's peak"},
	{"speed=0.1", "bench -t duplex,d2h-kernel" ONE_PASS, "link", "8% of the PCIe link's peak"},
	{"speed=0.1", "-t host-transfer -m 64K", "link", "8% of the PCIe link's peak"},
	{"speed=0.25", "bench -t h2d,d2h" ONE_PASS, NULL, "every word right"},
	{"speed=0.1", "bench -t h2d-pageable" ONE_PASS, NULL, "every word right"},
	{"card=h100", "repro --words 2000 --iterations 20", NULL, "every word right"},

	/* What a pass leaves out. */
	{"speed=0.3", "bench -t l2" ONE_PASS, NULL, "memory speed not judged"},
	{"speed=0.3", "-t compute", NULL, "memory speed not judged"},
	{"capability=10:3", "-t tensor", NULL, "skipped: tensor-fp8; the tensor cores' tcgen05"},
	{"capability=10:0", "-t gemm", NULL, "the tensor cores' tcgen05"},
	{"capability=11:0", "bench -t tensor-fp8", "skipped", "runs FP8 mma as FP16"},
	{"capability=12:0", "bench -t tensor-fp8" ONE_PASS, NULL, "(tensor-fp8)"},
	{"capability=7:5 name=GeForce%20GTX%201660", "-t tensor", "skipped", "no tensor cores"},
	{"capability=7:5 name=T1000%208GB", "", NULL, "skipped: tensor"},
	{"capability=7:5 name=GeForce%20MX450", "bench -t tensor-int8", "skipped", "no tensor cores"},
	{"capability=7:5 name=GRID%20T4-16Q", "bench -t tensor-int8" ONE_PASS, NULL, "(tensor-int8)"},
};
/* clang-format on */

START_TEST(each_situation_has_its_code_and_its_reason)
{
	const struct situation *situation = &situations[_i];
	const struct run run = run_program(situation->machine, "%s -f json", situation->arguments);

	assert_code(&run, situation->code);
	assert_contains(text_at(run.json, "reason"), situation->reason);
}
END_TEST

static const struct {
	const char *test;
	const char *limit;
} figures[] = {
	{"fp32", "fp32>=0.1"},
	{"tensor-bf16", "tensor-bf16>=0.1"},
	{"l2", "l2>=1"},
	{"shared", "shared>=1"},
	{"h2d", "h2d>=1"},
	{"latency-dram", "latency-dram<=1000"},
	{"launch-rate", "launch-rate>=1"},
	{"peer", "peer>=1"},
};

START_TEST(an_impossible_figure_meets_no_limit)
{
	const char *arguments =
		kept("bench -t %s" ONE_PASS " --require '%s'", figures[_i].test, figures[_i].limit);
	const struct run sound = run_program("gpus=2", "%s -f json", arguments);
	const struct run wrong = run_program("gpus=2 speed=50", "%s -f json", arguments);

	assert_code(&sound, NULL);
	assert_code(&wrong, "no-proof");
	ck_assert_str_eq(text_at(wrong.json, "gpus.0.warnings.0.code"), "implausible-rate");
}
END_TEST

TEST_MAIN(EACH(each_situation_has_its_code_and_its_reason, situations),
	  EACH(an_impossible_figure_meets_no_limit, figures))
