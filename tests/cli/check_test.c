/* The check command on healthy memory. */
#include "support/program.h"

START_TEST(healthy_gpu_passes)
{
	const struct run run = run_program("", "-f json");

	assert_code(&run, NULL);
	ck_assert_uint_eq(count_at(run.json, "gpus.0.memory.tested_bytes"), 262144);
}
END_TEST

TEST_MAIN(ONCE(healthy_gpu_passes))
