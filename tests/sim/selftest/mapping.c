/* Reserved addresses, and memory that is mapped there. */
#include "driver/cuda_replay_api.h"
#include "harness.h"

#define DECLARE(ours, theirs, parameters) cuda_status theirs parameters;
CUDA_REPLAY_FUNCTIONS(DECLARE)

#define STEP (UINT64_C(32) << 20)
#define WANTED (UINT64_C(7) << 44)

static cuda_address reserve(cuda_address wanted, size_t bytes)
{
	cuda_address address;

	OK(cuMemAddressReserve(&address, bytes, 0, wanted, 0));
	return address;
}

START_TEST(a_wanted_address_is_given_only_in_large_steps_and_if_free)
{
	const cuda_address data = start("");
	cuda_address later;

	ck_assert_uint_ne(reserve(WANTED + STEP / 16, STEP), WANTED + STEP / 16);
	ck_assert_uint_ne(reserve(WANTED, STEP / 16), WANTED);
	ck_assert_uint_eq(reserve(WANTED, STEP), WANTED);
	ck_assert_uint_ne(reserve(WANTED, STEP), WANTED);
	ck_assert_uint_ne(reserve(data, STEP), data);
	ck_assert_uint_eq(reserve(data + 32 * STEP, 64 * STEP), data + 32 * STEP);
	(void)reserve(0, 32 * STEP);
	OK(cuMemAlloc_v2(&later, 8));
	ck_assert_uint_gt(later, data + 96 * STEP);
}
END_TEST

START_TEST(mapped_memory_can_be_used_once_access_is_set)
{
	const struct cuda_backing_properties properties = {BACKING_PINNED,
							   .location = {LOCATION_DEVICE}};
	cuda_backing backing;
	size_t before, after, total;

	start("");
	OK(cuMemGetInfo_v2(&before, &total));
	OK(cuMemCreate(&backing, 4096, &properties, 0));
	FAILS(cuMemMap(WANTED, 4096, 0, backing, 0), DRIVER_INVALID_VALUE);
	OK(cuMemMap(reserve(WANTED, STEP), 4096, 0, backing, 0));
	OK(cuMemRelease(backing));
	FAILS(cuMemsetD32Async(WANTED, 0, 1, NULL), DRIVER_INVALID_VALUE);
	OK(cuMemSetAccess(WANTED, 4096,
			  &(struct cuda_access){properties.location, ACCESS_READ_WRITE}, 1));
	OK(run(compile("mov.b64 %d0, 7;" STORE), WANTED, 1, 1));
	ck_assert_uint_eq(get(WANTED), 7);
	FAILS(cuMemAddressFree(WANTED, STEP), DRIVER_INVALID_VALUE);
	OK(cuMemUnmap(WANTED, 4096));
	OK(cuMemAddressFree(WANTED, STEP));
	OK(cuMemGetInfo_v2(&after, &total));
	ck_assert_uint_eq(after, before);
	FAILS(run(compile("mov.b64 %d0, 7;" STORE), WANTED, 1, 1), DRIVER_ILLEGAL_ADDRESS);
}
END_TEST

TCase *mapping_tests(void)
{
	TCase *tests = tcase_create("mapping");

	tcase_add_test(tests, a_wanted_address_is_given_only_in_large_steps_and_if_free);
	tcase_add_test(tests, mapped_memory_can_be_used_once_access_is_set);
	return tests;
}
