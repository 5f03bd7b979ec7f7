/* No false alarm in 200 standard runs on healthy machines of many shapes, or in 216 on real models.
 */
#include "support/program.h"

static const char *const shapes[] = {"", "scatter=7", "max-alloc=40K", "sms=7 noise=3",
				     "ecc=1 capability=5:0"};

START_TEST(a_healthy_gpu_passes)
{
	for (int trial = 0; trial < 40; trial++) {
		const struct run run =
			run_program(kept("l2=8K seed=%d %s", trial, shapes[_i]),
				    "--level standard -m %d --seed %d --retention-wait 1ms -f json",
				    32768 + 808 * trial, 100 * _i + trial);

		assert_code(&run, NULL);
	}
}
END_TEST

static const char *const cards[] = {"rtx3060ti", "rtx4090", "t4",    "a100", "l40s",
				    "h100",	 "b200",    "gb200", "gb10"};

/* Large enough for their speed to be judged. The lists' lengths are coprime, so all pairs occur. */
START_TEST(a_healthy_model_passes_strictly)
{
	static const char *const commands[] = {
		"check", "check --level standard --retention-wait 1ms", "bench --passes 1",
		"stress --passes 8 --retention-wait 1ms", "repro --words 4000 --iterations 2"};
	/* Sound, if odd: at the power cap with a low clock, capped by the site, or a guest's. */
	static const char *const places[] = {"",
					     "gpus=2",
					     "container=1",
					     "driver=570.86.15",
					     "mps=0",
					     "scatter=3",
					     "mem=384K",
					     "throttle=power core-clock=400",
					     "gpus=3 noise=10 1/core-clock=900",
					     "default-power-limit=70 power-limit=60 core-clock=700",
					     "vgpu=1 speed=0.06"};

	for (size_t trial = 0; trial < 24; trial++) {
		const size_t turn = trial + 24 * (size_t)_i;
		const struct run run = run_program(kept("card=%s seed=%zu noise=3 %s", cards[_i],
							turn, places[turn % ARRAY_LENGTH(places)]),
						   "%s --seed %zu --strict -f json",
						   commands[turn % ARRAY_LENGTH(commands)], turn);

		assert_code(&run, NULL);
	}
}
END_TEST

TEST_MAIN(EACH(a_healthy_gpu_passes, shapes), EACH(a_healthy_model_passes_strictly, cards))
