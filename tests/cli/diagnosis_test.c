/* One of each fault gets its true cause. The detection matrix does the same at many places. */
#include "support/fault_models.h"

START_TEST(each_fault_gets_its_cause)
{
	const struct fault_model *model = &fault_models[_i];
	const struct run run =
		run_with_fault(model, 1, kept("--stop-on-error -t %s", model->tests));

	ck_assert_msg(run.status == 1, "%s: %s", fault_settings(model, 1),
		      text_at(run.json, "reason"));
	ck_assert_msg(strcmp(text_at(run.json, "gpus.0.diagnosis.cause"), model->cause) == 0,
		      "%s: %s", fault_settings(model, 1), text_at(run.json, "reason"));
	ck_assert_uint_gt(length_at(run.json, "gpus.0.diagnosis.evidence"), 1);
	ck_assert_uint_gt(length_at(run.json, "gpus.0.diagnosis.advice"), 1);
}
END_TEST

static const struct {
	const char *machine;
	const char *cause;
} miscompiles[] = {
	/* The hash is wrong in fill and in verify alike: only the host can tell. */
	{"miscompile=3-4:shr.u64", "compiler"},
	/* There is room for the other level's code only once memory is lent, or never. */
	{"miscompile=2-4:st.global.v2:1:rewrite call-error=cuModuleLoadDataEx@1:2", "compiler"},
	{"miscompile=2-4:st.global.v2:1:rewrite call-error=cuModuleLoadDataEx:2", "unknown"},
	/* At every level, so that nothing sets the compiler apart from the hardware. */
	{"miscompile=0-4:st.global.v2:1:rewrite", "unknown"},
};

START_TEST(the_compiler_is_blamed_only_when_the_level_decides)
{
	const struct run run =
		run_program(miscompiles[_i].machine, "-t random --stop-on-error -f json");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), miscompiles[_i].cause);
}
END_TEST

/* So bad that the sample words of the control experiment would be hit too. */
START_TEST(a_very_bad_link_is_not_taken_for_the_memory)
{
	const struct run run = run_program("bad-link=100:d2h",
					   "-t host-transfer --stop-on-error --seed 1 -f json");

	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "host-link");
}
END_TEST

START_TEST(a_kernel_that_cannot_see_faults_gives_no_pass)
{
	/* Only warps without a fault now take the cold path, and healthy memory would not tell. */
	const struct run run = run_program("miscompile=0-4:vote.sync.any", "-f json");

	assert_code(&run, "no-proof");
}
END_TEST

START_TEST(bad_memory_under_the_counters_is_neither_a_pass_nor_a_count)
{
	/* The sink lies just past the simulated memory: first its proof, then its count of faults.
	 */
	static const char *const machines[] = {"stuck=0x40000:40:1", "stuck=0x40420:2:1"};

	for (size_t i = 0; i < ARRAY_LENGTH(machines); i++) {
		const struct run run = run_program(machines[i], "-f json");

		assert_code(&run, "no-proof");
		ck_assert_uint_eq(count_at(run.json, "gpus.0.faults.bad_words"), 0);
	}
}
END_TEST

TEST_MAIN(EACH(each_fault_gets_its_cause, fault_models),
	  EACH(the_compiler_is_blamed_only_when_the_level_decides, miscompiles),
	  ONCE(a_very_bad_link_is_not_taken_for_the_memory),
	  ONCE(a_kernel_that_cannot_see_faults_gives_no_pass),
	  ONCE(bad_memory_under_the_counters_is_neither_a_pass_nor_a_count))
