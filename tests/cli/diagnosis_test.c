/* One of each fault gets its true cause. The release's matrix does the same at many places. */
#include "record/investigation.h"
#include "support/fault_models.h"

static const char *cause_in(const struct run *run)
{
	return text_at(run->json, "gpus.0.diagnosis.cause");
}

static char *evidence_in(const struct run *run)
{
	return keep(json_dumps(at(run->json, "gpus.0.diagnosis.evidence"), 0));
}

START_TEST(each_fault_gets_its_cause)
{
	const struct fault_model *model = &fault_models[_i];
	const char *command = check_command(fault_settings(model, 1), 1,
					    kept("--stop-on-error -t %s", model->tests));
	const struct run run = run_shell("", "%s", command);

	ck_assert_msg(run.status == 1 && strcmp(cause_in(&run), model->cause) == 0, "%s: %s",
		      command, text_at(run.json, "reason"));
	ck_assert_uint_gt(length_at(run.json, "gpus.0.diagnosis.evidence"), 1);
	ck_assert_uint_gt(length_at(run.json, "gpus.0.diagnosis.advice"), 1);
	ck_assert_uint_eq(length_at(run.json, "gpus.0.diagnosis.open"), 0);
}
END_TEST

/* The first wrong word of each of these looks like the work of another cause. */
static const struct {
	const char *machine;
	const char *arguments;
	const char *cause;
	const char *evidence;
} mimics[] = {
	{"miscompile=2-4:selp", "--seed 1", "compiler", "at JIT level 4, and in 0 at level 0"},
	{"seed=22 bad-link=3:5", "--seed 22", "host-link", "straight to the host"},
	{"seed=5 bad-link=3:5", "--seed 5", "host-link", "Only bit 5"},
	{"bad-host=0:0", "--seed 1", "host-memory", "its neighbours 0 of"},
	{"lost-write=0x12008", "--seed 1", "write-path", "were lost, against"},
	{"weak=0x2468:3:2", "--seed 1", "stored-bit", "with no wait"},
	{"bad-wire=5", "--seed 1", "data-line", "bits 5, 21, 37, 53 went wrong, a multiple of 16"},
	{"bad-row=0x2468", "--seed 1", "region", "0x2000 to 0x27f8, in 1 run of up to 2048 bytes"},
	{"dead-channel=3", "--seed 1", "region", "12.5% of the words"},
	/* Two halves leave this word over, and so small a piece would stay in L2. */
	{"stuck=0x30080:3:0", "-m 196744 -t copy --seed 1", "stored-bit", "bit 3 stayed 0"},
};

START_TEST(a_cause_is_not_taken_for_one_that_it_resembles)
{
	const struct run run = run_program(mimics[_i].machine, "%s -f json", mimics[_i].arguments);

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(cause_in(&run), mimics[_i].cause);
	assert_contains(evidence_in(&run), mimics[_i].evidence);
}
END_TEST

START_TEST(what_is_not_decided_names_the_causes_that_are_open)
{
	const struct run run = run_program("miscompile=0-4:shr.u64", "-t random --seed 1 -f json");
	const char *open = keep(json_dumps(at(run.json, "gpus.0.diagnosis.open"), 0));

	ck_assert_str_eq(cause_in(&run), "unknown");
	assert_contains(open, "compiler");
	assert_lacks(open, "stored-bit");
	assert_contains(evidence_in(&run), "Possible causes: ");
}
END_TEST

/* With this seed, the bit is wrong in the source of a copy. */
static const char *const engine_copies[][2] = {
	{"mem=64K l2=8K stuck=0xa468:37:1", "check -t engine-copy"},
	{"mem=64K l2=8K stuck=0x2468:37:1", "bench -t memcpy"},
};

START_TEST(the_copy_of_a_stuck_bit_is_no_second_place)
{
	const struct run run = run_program(engine_copies[_i][0], "%s --passes 3 --seed 1 -f json",
					   engine_copies[_i][1]);

	assert_code(&run, "wrong-data");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.extent.places"), 1);
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "stored-bit");
}
END_TEST

START_TEST(places_and_events_are_counted_apart)
{
	const struct run run =
		run_program("stuck=0x2468:37:1", "-t random --passes 5 --seed 1 -o run.json");
	const json_t *gpu = at(load_json("run.json"), "gpus.0");
	const int times = (int)count_at(gpu, "faults.bad_words");

	ck_assert_int_gt(times, 1);
	ck_assert_uint_eq(count_at(gpu, "extent.places"), 1);
	ck_assert_uint_eq(count_at(gpu, "extent.repeated"), 1);
	assert_contains(run.out, kept("GPU 0: 1 address, wrong %d times: ", times));
	assert_lacks(run.out, "wrong words");
}
END_TEST

START_TEST(the_extent_comes_from_all_wrong_words)
{
	const struct run run = run_program("bad-row=0x2468", "-t random --seed 1 -f json");
	const json_t *extent = at(run.json, "gpus.0.inquiries.0.survey.extent");

	ck_assert(json_is_false(at(run.json, "gpus.0.extent.is_exact")));
	ck_assert(json_is_true(at(extent, "is_exact")));
	ck_assert_uint_eq(count_at(extent, "places"), 2048 / 8);
	ck_assert_uint_eq(count_at(extent, "repeated"), 2048 / 8);
	ck_assert_uint_eq(count_at(extent, "whole_sectors"), 2048 / 32);
	ck_assert_uint_eq(count_at(extent, "runs"), 1);
	ck_assert_uint_eq(count_at(extent, "lowest_offset"), 0x2000);
}
END_TEST

START_TEST(a_late_fault_says_when_it_began_and_how_warm_the_card_was)
{
	const struct run run =
		run_program("hot-after=0.3 temp=81 stuck=0x2468:37:1",
			    "-t random --passes 9999 --stop-on-error --seed 1 -f json");

	ck_assert_str_eq(cause_in(&run), "stored-bit");
	ck_assert_double_ge(number_at(run.json, "gpus.0.onset.seconds"), 0.3);
	ck_assert_double_eq(number_at(run.json, "gpus.0.onset.core_celsius"), 81);
	assert_contains(evidence_in(&run), "of load, at 81 C with the memory at 87 C");
}
END_TEST

/* CUDA counts these two in reverse, so the only visible card has index 0 here and 1 elsewhere. */
START_TEST(the_repeat_command_finds_the_card_in_any_shell)
{
	const char *machine = "gpus=2 1/stuck=0x2468:37:1";
	const struct run run = run_shell(
		machine, "CUDA_VISIBLE_DEVICES=0 gpumemstress --seed 1 -o run.json -f json");
	const struct run posted = run_program("", "report run.json --redact -f json");
	const char *uuid = text_at(run.json, "gpus.0.uuid");
	const char *const repeats[] = {text_at(run.json, "gpus.0.diagnosis.repeat"),
				       text_at(posted.json, "gpus.0.diagnosis.repeat")};

	assert_contains(repeats[0], uuid);
	assert_lacks(posted.out, uuid);
	for (size_t i = 0; i < ARRAY_LENGTH(repeats); i++) {
		const struct run again = run_shell(machine, "%s -f json", repeats[i]);

		assert_code(&again, "wrong-data");
		ck_assert_uint_eq(length_at(again.json, "gpus"), 1);
		ck_assert_str_eq(text_at(again.json, "gpus.0.uuid"), uuid);
	}
}
END_TEST

START_TEST(the_manual_explains_every_name_in_a_report)
{
	const struct run run = run_shell("", "%s", check_command("", 1, "--level standard"));
	const char *rows = kept("%s%s", read_text(source_path("doc/tests.md")),
				read_text(source_path("doc/arithmetic.md")));
	const char *causes = read_text(source_path("doc/faults.md"));

	ck_assert_uint_gt(length_at(run.json, "gpus.0.results"), 0);
	for (size_t i = 0; i < length_at(run.json, "gpus.0.results"); i++)
		assert_contains(
			rows, kept("`%s`", text_at(run.json, kept("gpus.0.results.%zu.name", i))));
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		assert_contains(causes, kept("| `%s` |", cause_names[cause]));
}
END_TEST

static const struct {
	const char *machine;
	const char *cause;
} miscompiles[] = {
	/* The hash is wrong in fill and in verify alike: only the host can tell. */
	{"miscompile=3-4:shr.u64", "compiler"},
	/* One expected word is wrong at first, and right when the fault path works it out again. */
	{"miscompile=3-4:shr.u64:1:verify", "compiler"},
	/* There is room for the other level's code only once memory is lent, or never. */
	{"miscompile=2-4:st.global.v2:1:rewrite call-error=cuModuleLoadDataEx@1:2", "compiler"},
	{"miscompile=2-4:st.global.v2:1:rewrite call-error=cuModuleLoadDataEx:2", "unknown"},
	/* At every level, so that nothing sets the compiler apart from the hardware. */
	{"miscompile=0-4:st.global.v2:1:rewrite", "unknown"},
};

START_TEST(the_compiler_is_blamed_only_when_the_level_decides)
{
	const struct run run =
		run_program(miscompiles[_i].machine, "-t random --stop-on-error --seed 1 -f json");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(cause_in(&run), miscompiles[_i].cause);
}
END_TEST

/* So bad that the sample words of the control experiment would be hit too. */
START_TEST(a_very_bad_link_is_not_taken_for_the_memory)
{
	const struct run run = run_program("bad-link=100:d2h",
					   "-t host-transfer --stop-on-error --seed 1 -f json");

	ck_assert_str_eq(cause_in(&run), "host-link");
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
	  EACH(a_cause_is_not_taken_for_one_that_it_resembles, mimics),
	  ONCE(what_is_not_decided_names_the_causes_that_are_open),
	  EACH(the_copy_of_a_stuck_bit_is_no_second_place, engine_copies),
	  ONCE(places_and_events_are_counted_apart), ONCE(the_extent_comes_from_all_wrong_words),
	  ONCE(a_late_fault_says_when_it_began_and_how_warm_the_card_was),
	  ONCE(the_repeat_command_finds_the_card_in_any_shell),
	  ONCE(the_manual_explains_every_name_in_a_report),
	  EACH(the_compiler_is_blamed_only_when_the_level_decides, miscompiles),
	  ONCE(a_very_bad_link_is_not_taken_for_the_memory),
	  ONCE(a_kernel_that_cannot_see_faults_gives_no_pass),
	  ONCE(bad_memory_under_the_counters_is_neither_a_pass_nor_a_count))
