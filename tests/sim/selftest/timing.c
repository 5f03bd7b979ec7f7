/* Virtual time. The pins' peak is 64 GB/s. */
#include "harness.h"

enum { BYTES = 256 << 10 };

static cuda_event mark(cuda_stream stream)
{
	cuda_event event;

	OK(cuEventCreate(&event, 0));
	OK(cuEventRecord(event, stream));
	return event;
}

static double nanoseconds_since(cuda_event from, cuda_stream stream)
{
	cuda_event to = mark(stream);
	float milliseconds;

	FAILS(cuEventElapsedTime(&milliseconds, from, to), DRIVER_NOT_READY);
	OK(cuEventSynchronize(to));
	OK(cuEventElapsedTime(&milliseconds, from, to));
	return milliseconds * 1e6;
}

static cuda_address buffer(void)
{
	cuda_address address;

	OK(cuMemAlloc_v2(&address, BYTES));
	return address;
}

static const struct {
	const char *settings;
	double least, most;
} rates[] = {
	{"", 59.4, 59.6},
	{"speed=0.5", 29.7, 29.8},
	{"memory-clock=1000", 29.7, 29.8},
	{"noise=10", 54, 59.52},
	{"sag=25:0.001", 44.6, 44.7},
	{"l2=1M", 148, 149},
	{"negative-time=1", -59.6, -59.4},
};

START_TEST(a_kernel_writes_at_the_rate_that_is_set)
{
	start(rates[_i].settings);
	const cuda_address data = buffer();
	cuda_function fill = compile("st.global.u64 [%slot], 0;");

	OK(run(fill, data, BYTES / 8 / 256, 256));
	nap(2);
	cuda_event from = mark(NULL);
	OK(launch(fill, data, BYTES / 8 / 256, 256));
	const double rate = BYTES / nanoseconds_since(from, NULL);
	ck_assert_double_ge(rate, rates[_i].least);
	ck_assert_double_le(rate, rates[_i].most);
}
END_TEST

START_TEST(opposite_transfers_overlap_and_like_ones_share_the_link)
{
	const double one_transfer = BYTES / (0.8 * 8 * 0.985);
	cuda_stream streams[3];

	start("link=3:8");
	for (int i = 0; i < ROWS(streams); i++)
		OK(cuStreamCreate(&streams[i], STREAM_NON_BLOCKING));
	cuda_event from = mark(streams[0]);
	OK(cuMemcpyHtoDAsync_v2(buffer(), pinned(BYTES), BYTES, streams[0]));
	OK(cuMemcpyDtoHAsync_v2(pinned(BYTES), buffer(), BYTES, streams[1]));
	OK(cuMemcpyHtoDAsync_v2(buffer(), pinned(BYTES), BYTES, streams[2]));
	ck_assert_double_eq_tol(nanoseconds_since(from, streams[0]), one_transfer, 1);
	ck_assert_double_eq_tol(nanoseconds_since(from, streams[1]), one_transfer, 1);
	ck_assert_double_eq_tol(nanoseconds_since(from, streams[2]), 2 * one_transfer, 1);
}
END_TEST

START_TEST(one_thread_sees_the_latency_of_dram_and_then_of_l2)
{
	const cuda_address data = start("");
	cuda_function probe = compile("mov.u64 %d1, %globaltimer; ld.global.u64 %d0, [%data+64];"
				      "mov.u64 %d2, %clock64; sub.u64 %d0, %d2, %d1;" STORE);

	OK(run(probe, data, 1, 1));
	ck_assert_double_eq_tol((double)get(data), 400, 10);
	OK(run(probe, data, 1, 1));
	ck_assert_double_eq_tol((double)get(data), 150, 10);
}
END_TEST

TCase *timing_tests(void)
{
	TCase *tests = tcase_create("timing");

	tcase_add_loop_test(tests, a_kernel_writes_at_the_rate_that_is_set, 0, ROWS(rates));
	tcase_add_test(tests, opposite_transfers_overlap_and_like_ones_share_the_link);
	tcase_add_test(tests, one_thread_sees_the_latency_of_dram_and_then_of_l2);
	return tests;
}
