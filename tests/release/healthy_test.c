/* No false alarm in 200 standard runs, on healthy machines of many shapes. */
#include "support/program.h"

static const char *const shapes[] = {"", "scatter=7", "max-alloc=20K", "sms=7 noise=3",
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

TEST_MAIN(EACH(a_healthy_gpu_passes, shapes))
