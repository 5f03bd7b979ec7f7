/* What NVML says of the NVLinks and the ways between GPUs, and what a run makes of it. */
#include "support/program.h"

/* clang-format off */
static const struct {
	const char *machine;
	const char *code;
	const char *words;
} states[] = {
	{"card=h100", NULL, "every word right"},
	{"gpus=2 card=b200 nvlink-asleep=1", NULL, "every word right"},
	{"card=b200 nvlink-asleep=1 nvlink-down=2", "link", "only 16 of its 18"},
	{"card=h100 nvlink-down=1", "link", "only 17 of its 18 NVLinks"},
	{"gpus=2 card=a100 1/nvlink-down=12", "gpu-fault", "GPU 1: only 0 of its 12"},
	{"gpus=3 card=h100 2/nvlink-down=1", "gpu-fault", "GPU 2: only 17 of its 18"},
	{"gpus=2 card=h100 1/nvlinks=16", "gpu-fault", "GPU 1: only 16 of its 18"},
	{"gpus=2 card=h100 1/nvlinks=0", "link", "GPU 1: NVML shows no NVLinks"},
	{"gpus=2 card=h100 nvlink-down=2", "link", "only 16 of its 18"},
	{"gpus=2 card=h100 1/card=a100 1/peers=pcie", NULL, "GPU 1: 0 of 12 NVLinks up"},
	{"gpus=2 card=h100 1/mig=2", NULL, "every word right"},
	{"gpus=2 card=h100 nvlink-down=18", "link", "only 0 of its 18"},
	{"gpus=4 card=a100 peers=bridge 2/nvlink-down=4", "link", "GPU 2 (and 3): only 8 of"},
	/* One GPU of a board in a guest, cards without bridges, and with two of three. */
	{"card=h100 nvlink-down=18", NULL, "every word right"},
	{"gpus=2 card=a100 peers=pcie", NULL, "0 of 12 NVLinks up"},
	{"gpus=2 card=a100 peers=bridge nvlink-down=4", NULL, "8 of 12 NVLinks up"},
	{"card=h100 nvlink-errors=1e6", "gpu-fault", "CRC errors during the run"},
	{"card=h100 nvlink-errors=1e3:replay", "gpu-fault", "had to resend"},
	{"card=b200 nvlink-errors=1e3", "gpu-fault", "had to resend"},
	{"card=b200 nvlink-errors=1e3:recovery", "gpu-fault", "had to be recovered"},
	{"card=h100 fabric=degraded", "gpu-fault", "less than its full bandwidth"},
	{"card=h100 fabric=starting", "link", "is not ready"},
	{"card=h100 fabric=unhealthy", "gpu-fault", "unhealthy route"},
	{"card=h100 fabric=failed", "gpu-fault", "failed to register"},
	{"card=h100 fabric=failed nvlink-down=18", "gpu-fault", "failed to register"},
	{"gpus=2 card=h100 fabric=unhealthy nvlink-down=18", "gpu-fault", "unhealthy route"},
	{"card=h100 fabric=failed nvml-missing=nvmlDeviceGetNvLinkState", "gpu-fault", "failed to register"},
	{"card=h100 fabric=failed init-error=802", "gpu-fault", "failed to register"},
	{"card=h100 fabric=starting init-error=802", "driver-error", "fabricmanager"},
	{"card=h100 fabric=not-started", "gpu-fault", "has not been started"},
	{"card=b200 fabric=route-recovery", "gpu-fault", "is recovering"},
	{"card=b200 fabric=access-timeout", "gpu-fault", "is recovering"},
	{"card=b200 fabric=misconfigured", "gpu-fault", "configured wrongly"},
	{"gpus=2 card=h100 fabric=unsupported", NULL, "every word right"},
	{"gpus=2 card=h100 1/nvlink-speed=13281", "link", "GPU 1: its NVLinks run at 13.3 GB/s"},
	{"gpus=2 card=h100 0/nvlink-slow=1", "link", "GPU 0: its NVLinks run at 25.8 GB/s"},
	{"gpus=2 card=h100 peers-refused=1", "link", "refuses peer access"},
	{"gpus=2 card=l40s peers-refused=1", NULL, "every word right"},
	{"card=a100 nvlink-errors=1e6", "gpu-fault", "CRC errors during the run"},
	{"card=a100 nvlink-errors=1e3:recovery", "gpu-fault", "had to be recovered"},
	{"capability=7:0 driver=470.57.02 nvlinks=6 nvlink-errors=1e3:replay", "gpu-fault", "had to resend"},
	{"card=h100 nvml-missing=nvmlDeviceGetFieldValues", NULL, "NVLink errors"},
	{"nvlinks=12 nvml-missing=nvmlDeviceGetNvLinkErrorCounter", NULL, "NVLink errors"},
};
/* clang-format on */

START_TEST(each_state_of_the_links_has_its_verdict)
{
	const struct run run = run_program(states[_i].machine, "check -t random -f json");

	assert_code(&run, states[_i].code);
	assert_contains(text_at(run.json, "reason"), states[_i].words);
}
END_TEST

/* clang-format off */
static const char *const selections[][3] = {
	{"1/nvlink-down=12", "gpumemstress -d 1", "gpu-fault"},
	{"1/nvlink-down=1", "CUDA_VISIBLE_DEVICES=1 gpumemstress", "gpu-fault"},
	{"1/nvlink-speed=20000", "gpumemstress -d 1", "link"},
	{"1/nvlink-down=12", "gpumemstress -d 0,2", NULL},
};
/* clang-format on */

START_TEST(a_selected_card_is_held_against_those_that_were_left_out)
{
	const struct run run = run_shell(kept("gpus=3 card=a100 %s", selections[_i][0]),
					 "%s -t random -f json", selections[_i][1]);

	assert_code(&run, selections[_i][2]);
}
END_TEST

static const char *const lasting[][3] = {
	{"nvlink-errors=20", "link", "CRC error"},
	{"nvlink-lost-after=0.7", "gpu-fault", "1 of its 18 NVLinks went down"},
};

START_TEST(what_happens_during_the_run_is_seen)
{
	const struct run run =
		run_program(lasting[_i][0], "check -t retention --retention-wait 0.8s -f json");

	assert_code(&run, lasting[_i][1]);
	assert_contains(text_at(run.json, "reason"), lasting[_i][2]);
}
END_TEST

START_TEST(info_shows_the_topology_of_the_chosen_gpus)
{
	const struct run run = run_program("gpus=6 card=a100 peers=bridge 5/peers=none",
					   "info -d 1,2,3,5 -o info.json");
	const json_t *record = load_json("info.json");

	assert_contains(run.out, "GPU 2        NODE       -    NV12    SYS*\n");
	assert_contains(run.out, "12 links up of 12, to other GPUs, each 25.0 GB/s");
	ck_assert_uint_eq(length_at(record, "topology"), 6);
	ck_assert_uint_eq(count_at(record, "topology.3.from"), 2);
	ck_assert_uint_eq(count_at(record, "topology.3.nvlinks"), 12);
}
END_TEST

TEST_MAIN(EACH(each_state_of_the_links_has_its_verdict, states),
	  EACH(a_selected_card_is_held_against_those_that_were_left_out, selections),
	  EACH(what_happens_during_the_run_is_seen, lasting),
	  ONCE(info_shows_the_topology_of_the_chosen_gpus))
