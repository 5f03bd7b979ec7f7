/* Real models of card, each with its quirks, and the places where memory is not what it seems. */
#include "base/text.h"
#include "support/program.h"

#define NO_TCGEN05 "; skipped: tensor-fp8; the tensor cores' tcgen05 instructions were not tested"

static const struct {
	const char *name;
	const char *capability;
	double peak_gbps; /* as published; 0 for none */
	const char *remark;
} cards[] = {
	{"rtx3060ti", "8.6", 448, "; skipped: tensor-fp8"},
	{"rtx4090", "8.9", 1008, ""},
	{"t4", "7.5", 320,
	 "; skipped: tensor-bf16, tensor-tf32, tensor-fp8, tensor-fp64; PCIe at x8 of x16"},
	{"a100", "8.0", 2039, "; skipped: tensor-fp8"},
	{"l40s", "8.9", 864, "; PCIe at x8 of x16"},
	{"h100", "9.0", 3352, ""},
	{"b200", "10.0", 7672, NO_TCGEN05},
	{"gb200", "10.0", 7928, NO_TCGEN05},
	{"gb10", "12.1", 0, "; speed not judged: the memory is the host's"},
};

START_TEST(a_sound_card_passes_strictly)
{
	const char *machine = kept("card=%s", cards[_i].name);
	const struct run check = run_program(machine, "--strict -f json");
	const struct run bench =
		run_program(machine, "bench -t verify,copy,h2d --passes 1 --strict -f json");
	const char *reason = text_at(check.json, "reason");

	assert_code(&check, NULL);
	assert_code(&bench, NULL);
	ck_assert_str_eq(reason + strcspn(reason, ";"), cards[_i].remark);
	ck_assert_str_eq(text_at(check.json, "gpus.0.device.compute_capability"),
			 cards[_i].capability);
	ck_assert_double_eq_tol(json_number_value(at(check.json, "gpus.0.peak_gbps")),
				cards[_i].peak_gbps, 0.5);
	ck_assert_uint_ge(count_at(check.json, "gpus.0.memory.tested_bytes"), 192 << 10);
}
END_TEST

START_TEST(no_quirk_hides_a_sick_card)
{
	const char *name = cards[_i].name;
	const struct run slow = run_program(kept("speed=0.6 card=%s", name), "-f json");
	const struct run crippled = run_program(kept("speed=0.3 card=%s", name), "-f json");
	const struct run worn = run_program(kept("card=%s retired=64", name), "-f json");

	assert_code(&slow, cards[_i].peak_gbps > 0 ? "low-rate" : NULL);
	assert_code(&crippled, cards[_i].peak_gbps > 0 ? "slow" : "low-rate");
	assert_code(&worn, "remap");
}
END_TEST

static const struct {
	const char *machine;
	const char *arguments;
	const char *code;
	const char *reason;
} situations[] = {
	{"card=a100 mig=2", "--strict", NULL, "not watched: row remapping"},
	{"gpus=2 0/card=t4 1/card=h100", "--strict", NULL, "GPU 0: PCIe at x8"},
	{"card=h100 held=112K container=1", "", "busy", "another program"},
	{"card=t4 link=1:8", "bench -t h2d --passes 1", "link", "generation 1 of 3"},
	{"card=h100 temp=88", "", "thermal", "its limit is 87 C"},

	/* Page cache gives way, and where it does not the run says so. */
	{"card=gb10", "-m 200K --strict", NULL, "200.0 KiB of"},
	{"card=gb200", "--strict", NULL, "256.0 KiB of 256.0 KiB"},
	{"card=gb10 page-cache=0 held=224K", "", "partial", "drop the page cache"},
	{"card=gb200 jobs=1", "", "busy", "another compute job"},

	/* CUDA calls all 256 KiB free, of which Windows holds 64. */
	{"wsl=1 held=64K", "--strict", NULL, "160.0 KiB of"},
	{"wsl=1 held=64K", "-m 100% --strict", NULL, "160.0 KiB of"},
	{"wsl=1 held=64K", "-m 200K", "no-memory", "safe from paging by Windows"},
	{"wsl=1 held=96K nvml-missing=nvmlDeviceGetMemoryInfo link=1:4", "", "no-proof",
	 "in the host's RAM"},
};

START_TEST(each_situation_has_its_code_and_its_reason)
{
	const struct run run =
		run_program(situations[_i].machine, "%s -f json", situations[_i].arguments);

	assert_code(&run, situations[_i].code);
	assert_contains(text_at(run.json, "reason"), situations[_i].reason);
}
END_TEST

TEST_MAIN(EACH(a_sound_card_passes_strictly, cards), EACH(no_quirk_hides_a_sick_card, cards),
	  EACH(each_situation_has_its_code_and_its_reason, situations))
