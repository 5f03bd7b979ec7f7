/* Launches and calls that hang, crash, fail or quietly fall short. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "harness.h"

#define COUNT_BLOCKS "red.global.add.u64 [%data], 1;"

static const struct {
	const char *settings;
	uint64_t blocks;
} shortfalls[] = {{"skip=2", 16}, {"cut=2", 22}, {"skip=4", 24}};

START_TEST(a_launch_quietly_falls_short)
{
	const cuda_address data = start(shortfalls[_i].settings);
	cuda_function count = compile(COUNT_BLOCKS);

	put(data, 0);
	for (int i = 0; i < 3; i++)
		OK(run(count, data, 8, 1));
	ck_assert_uint_eq(get(data), shortfalls[_i].blocks);
}
END_TEST

START_TEST(only_a_fatal_error_comes_late_and_stays)
{
	const cuda_address data = start("error=1:701 error=3:214");
	cuda_function count = compile(COUNT_BLOCKS);

	FAILS(launch(count, data, 1, 1), DRIVER_OUT_OF_RESOURCES);
	OK(run(count, data, 1, 1));
	FAILS(run(count, data, 1, 1), DRIVER_ECC_UNCORRECTABLE);
	FAILS(launch(count, data, 1, 1), DRIVER_ECC_UNCORRECTABLE);
}
END_TEST

static void end_as_expected(int signal)
{
	_exit(signal == SIGALRM ? SIGALRM : EXIT_FAILURE);
}

START_TEST(a_hang_blocks_a_wait_but_not_a_query)
{
	const cuda_address data = start(_i ? "hang=1" : "call-hang=cuEventSynchronize");
	cuda_event event;

	OK(cuEventCreate(&event, 0));
	OK(launch(compile(COUNT_BLOCKS), data, 1, 1));
	OK(cuEventRecord(event, NULL));
	FAILS(cuEventQuery(event), DRIVER_NOT_READY);
	FAILS(cuEventQuery(event), _i ? DRIVER_NOT_READY : DRIVER_OK);
	ck_assert(signal(SIGALRM, end_as_expected) != SIG_ERR);
	ck_assert_int_eq(
		setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 50000}, NULL), 0);
	ck_abort_msg("the wait returned %u", cuEventSynchronize(event));
}
END_TEST

START_TEST(a_crash_kills_the_process)
{
	const cuda_address data = start(_i ? "crash=1" : "call-crash=cuStreamSynchronize");

	ck_abort_msg("the run returned %u", run(compile(COUNT_BLOCKS), data, 1, 1));
}
END_TEST

START_TEST(calls_fail_by_number_or_by_name)
{
	cuda_address data = start("call-error=4:999 call-error=cuMemAlloc@3:2");

	FAILS(cuStreamSynchronize(NULL), DRIVER_UNKNOWN);
	OK(cuMemAlloc_v2(&data, 1));
	FAILS(cuMemAlloc_v2(&data, 1), DRIVER_OUT_OF_MEMORY);
	OK(cuMemAlloc_v2(&data, 1));
}
END_TEST

START_TEST(a_prefixed_call_fault_needs_a_process_with_that_gpu_alone)
{
	static const char *const visible[] = {"0,1", "1", "0"};

	configure("gpus=2 1/call-error=cuInit:999");
	ck_assert_int_eq(setenv("CUDA_VISIBLE_DEVICES", visible[_i], 1), 0);
	FAILS(cuInit(0), _i == 2 ? DRIVER_UNKNOWN : DRIVER_OK);
}
END_TEST

START_TEST(the_trace_lists_calls_and_launches)
{
	const int file = memfd_create("trace", 0);
	char settings[64], trace[1024] = "";

	ck_assert_int_gt(snprintf(settings, sizeof(settings), "trace=/proc/self/fd/%d", file), 0);
	const cuda_address data = start(settings);
	OK(launch(compile(""), data, 1, 1));
	ck_assert_int_gt(read(file, trace, sizeof(trace) - 1), 0);
	ck_assert_int_eq(strtol(trace, NULL, 10), getpid());
	ck_assert_ptr_nonnull(strstr(trace, " cuCtxCreate_v2\n"));
	ck_assert_ptr_nonnull(strstr(trace, " launch test\n"));
}
END_TEST

TCase *driver_fault_tests(void)
{
	TCase *tests = tcase_create("driver-faults");

	tcase_add_loop_test(tests, a_launch_quietly_falls_short, 0, ROWS(shortfalls));
	tcase_add_test(tests, only_a_fatal_error_comes_late_and_stays);
	tcase_add_loop_exit_test(tests, a_hang_blocks_a_wait_but_not_a_query, SIGALRM, 0, 2);
	tcase_add_loop_test_raise_signal(tests, a_crash_kills_the_process, SIGSEGV, 0, 2);
	tcase_add_test(tests, calls_fail_by_number_or_by_name);
	tcase_add_loop_test(tests, a_prefixed_call_fault_needs_a_process_with_that_gpu_alone, 0, 3);
	tcase_add_test(tests, the_trace_lists_calls_and_launches);
	return tests;
}
