/* What only a real GPU, with all of its memory, can show. It must be idle and healthy. */
#include <inttypes.h>
#include <stdio.h>

#include "kernel/catalog.h"
#include "support/device.h"
#include "support/program.h"

START_TEST(every_word_wrong_is_counted_exactly)
{
	struct device_under_test *device = open_device(0);
	const uint64_t bytes = device->arena.bytes;

	run_sweep(device, &(struct sweep){&kernel_fill, .bytes = bytes, .next = pattern_random(1)});

	const struct outcome outcome = run_sweep(
		device, &(struct sweep){&kernel_verify, .bytes = bytes, .want = pattern_random(2)});

	ck_assert_uint_eq(outcome.bad_words, bytes / WORD_BYTES);
	ck_assert_uint_eq(outcome.found_count, RECORD_SLOTS);
	ck_assert_int_gt(printf("%" PRIu64 " wrong words counted in %.2f s\n", outcome.bad_words,
				outcome.seconds),
			 0);
}
END_TEST

/* As a diagnosis does, when a default check has left the driver nothing. */
START_TEST(memory_can_be_lent_for_more_code_and_taken_back)
{
	struct device_under_test *device = open_device(0);
	const uint64_t total = device->facts.memory.total_bytes;
	struct loader other;

	assert_call(device, loader_load(&device->loader, &module_core) &&
				    arena_destroy(&device->arena) &&
				    arena_create(&device->arena, &device->gpu,
						 round_down(total, 2 * MIB), 0));

	const uint64_t all = device->arena.bytes;

	assert_call(device, arena_retake(&device->arena, all / 2) &&
				    loader_open(&other, &device->gpu, 0) &&
				    loader_load(&other, &module_core) &&
				    loader_load(&other, &module_memtest) && loader_close(&other) &&
				    arena_retake(&device->arena, all));
	run_sweep(device, &(struct sweep){&kernel_fill, .bytes = device->arena.bytes,
					  .next = pattern_random(1)});
}
END_TEST

START_TEST(injected_faults_are_found_where_they_are)
{
	const struct run clean = run_program(REAL_GPU, "check -d 0 -f json");

	ck_assert_int_eq(clean.status, 0);

	const uint64_t bytes = count_at(clean.json, "gpus.0.memory.tested_bytes");
	const uint64_t places[] = {0, 4 * GIB + 8, 32 * GIB + 8, 64 * GIB + 8, bytes - 8};
	const char *options = "";
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_LENGTH(places); i++)
		if (places[i] < bytes)
			options = kept("%s --inject %" PRIu64 ":%zu", options, places[i],
				       63 - 13 * i);

	const struct run run = run_program(REAL_GPU, "check -d 0 -f json%s", options);

	assert_code(&run, "wrong-data");
	for (size_t i = 0; i < ARRAY_LENGTH(places); i++) {
		if (places[i] >= bytes)
			continue;

		const json_t *fault = at(run.json, kept("gpus.0.faults.first.%zu", count++));

		ck_assert_uint_eq(count_at(fault, "offset"), places[i]);
		ck_assert_uint_eq(count_at(fault, "expected") ^ count_at(fault, "actual"),
				  UINT64_C(1) << (63 - 13 * i));
	}
	ck_assert_uint_eq(count_at(run.json, "gpus.0.faults.bad_words"), count);
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "transient");
}
END_TEST

START_TEST(repro_names_the_wrong_buffer)
{
	const struct run clean = run_program(REAL_GPU, "repro -d 0");
	const struct run run = run_program(REAL_GPU, "repro -d 0 --inject 0x3b19b8:37:2");

	assert_status(clean, 0);
	assert_contains(clean.out, "\nNo on-device mismatch in 500 iterations.\n");
	assert_status(run, 1);
	assert_contains(run.out, "\nDEVICE_MISMATCH iter=2 first_diff=484151\n"
				 "in =c6105e3eaed52f0c out=c6105e1eaed52f0c\n"
				 "xor=0000002000000000 delta=ffffffe000000000\n"
				 "Wrong buffer: in\n");
}
END_TEST

static const char *const clean_runs[] = {
	"check --level standard --memory 1000000008 --retention-wait 0.1",
	"check --level standard --memory 64M --retention-wait 0.1 --jit-opt 0",
	"check --memory 4K",
	"stress --duration 2",
};

START_TEST(no_false_alarm)
{
	const struct run run = run_program(REAL_GPU, "%s -d 0", clean_runs[_i]);

	assert_status(run, 0);
}
END_TEST

/* This process is the other job. */
START_TEST(a_gpu_that_another_process_holds_is_left_alone)
{
	const struct run info = run_program(REAL_GPU, "info -d 0 -f json");
	const struct device_under_test *holder =
		open_device(count_at(info.json, "gpus.0.memory.total_bytes") / 16 * 8);
	const struct run unasked = run_program(REAL_GPU, "check -d %s -f json", holder->facts.uuid);
	const struct run asked = run_program(
		REAL_GPU, "stress --duration 1 --memory 90%% -d %s -f json", holder->facts.uuid);

	assert_code(&unasked, "busy");
	assert_status(asked, 0);
	assert_contains(asked.out, "\"shared\"");
}
END_TEST

TEST_MAIN(ONCE(every_word_wrong_is_counted_exactly),
	  ONCE(memory_can_be_lent_for_more_code_and_taken_back),
	  ONCE(injected_faults_are_found_where_they_are), ONCE(repro_names_the_wrong_buffer),
	  EACH(no_false_alarm, clean_runs), ONCE(a_gpu_that_another_process_holds_is_left_alone))
