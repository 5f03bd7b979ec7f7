/* What the simulator refuses of TMA and clusters, since a card would hang, fault or corrupt data.
 */
#include <stdio.h>

#include "driver/cuda_replay_api.h"
#include "harness.h"
#include "kernel/hopper_kernel.h"

#define DECLARE(ours, theirs, parameters) unsigned int theirs parameters;
CUDA_NEWER_FUNCTIONS(DECLARE)
#undef DECLARE

#define BOX(place, corner) \
	"@%lead cp.async.bulk.tensor.2d.shared::cluster.global" COUNTED " [" place \
	"], [%map, {" corner "}], [%bar];"

/* clang-format off */
static const struct {
	const char *body;
	cuda_status status;
	const char *complaint;
} mistakes[] = {
	{EXPECT(256) BULK_LOAD(256) WAIT(0) BULK_STORE FINISH, 0},
	{EXPECT(256) BULK_LOAD(256), 715, "before a wait for the mbarrier"},
	{EXPECT(256) BULK_LOAD(256) WAIT(1), 715, "before a wait for the mbarrier"},
	{EXPECT(128) BULK_LOAD(256) WAIT(0), 715, "before a wait for the mbarrier"},
	{EXPECT(512) BULK_LOAD(256) "again: mbarrier.try_wait.parity.shared.b64 %p, [%bar], 0; @!%p bra again;",
	 702, "never come"},
	{EXPECT(256) BULK_LOAD(256) "exit;", 719, "exits before a wait"},
	{BULK_STORE "cp.async.bulk.commit_group;", 719, "exits before the wait_group"},
	{BULK_STORE "cp.async.bulk.commit_group; bar.sync 0; st.shared.b32 [%own], 0;", 715, "is overwritten"},
	{"st.shared.b32 [%own], 0; bar.sync 0;" BULK_STORE FINISH, 715, "no fence.proxy.async"},
	{"ld.shared::cluster.b32 %r0, [%far_own]; exit;", 715, "after that block has exited"},
	{"mapa.shared::cluster.u32 %r0, %own, 2; ld.shared::cluster.b32 %r0, [%r0];", 700, "out-of-bounds"},
	{"ld.shared.b32 %r0, [%far_own];", 700, "out-of-bounds"},
	{"barrier.cluster.wait;", 715, "never arrive"},
	{"barrier.cluster.arrive;", 715, "arrives twice"},
	{"st.async.weak.shared::cluster" COUNTED ".b32 [%far_own], 0, [%bar];", 715, "another block"},
	{EXPECT(24) BULK_LOAD(24), 715, "multiple of 16"},
	{BOX("%tile+64", "0, 0"), 716, "128 bytes"},
	{BOX("%tile", "1, 0"), 715, "multiples of 16"},
	{"add.u64 %map, %data, 0;" BOX("%tile", "0, 0"), 715, "cuTensorMapEncodeTiled"},
};
/* clang-format on */

static cuda_status encode(struct cuda_tensor_map *map, cuda_address address, uint64_t stride,
			  uint32_t width, unsigned int swizzle, unsigned int fill)
{
	void *pointer;

	memcpy(&pointer, &address, sizeof(pointer));
	return cuTensorMapEncodeTiled(map, TENSOR_U32, 2, pointer, (const uint64_t[]){64, 8},
				      &stride, (const uint32_t[]){width, 4},
				      (const uint32_t[]){1, 1}, TENSOR_INTERLEAVE_NONE, swizzle,
				      TENSOR_PROMOTE_NONE, fill);
}

START_TEST(mistakes_fail_the_launch)
{
	char source[SOURCE_SIZE];
	struct cuda_tensor_map map;
	cuda_function function;
	cuda_module module;
	cuda_address data;

	start(HOPPER);
	OK(cuMemAlloc_v2(&data, sizeof(uint32_t) * HOPPER_WORDS));
	OK(encode(&map, data, 256, 8, 0, 0));
	ck_assert_int_lt(snprintf(source, sizeof(source), "%s%s%s", HOPPER_START, mistakes[_i].body,
				  HOPPER_END),
			 SOURCE_SIZE);
	OK(cuModuleLoadData(&module, source));
	OK(cuModuleGetFunction(&function, module, "test"));
	OK(cuLaunchKernel(function, 2, 1, 1, HOPPER_THREADS, 1, 1, HOPPER_SHARED, NULL,
			  (void *[]){&map, &data}, NULL));
	FAILS(cuStreamSynchronize(NULL), mistakes[_i].status);
	if (mistakes[_i].complaint)
		assert_complaint(mistakes[_i].complaint);
}
END_TEST

START_TEST(bad_tensor_maps_are_refused)
{
	const cuda_address data = start(HOPPER);
	struct cuda_tensor_map map;

	OK(encode(&map, data, 256, 8, TENSOR_SWIZZLE_32, 0));
	FAILS(encode(&map, data + 8, 256, 8, 0, 0), DRIVER_INVALID_VALUE);
	FAILS(encode(&map, data, 260, 8, 0, 0), DRIVER_INVALID_VALUE);
	FAILS(encode(&map, data, 256, 6, 0, 0), DRIVER_INVALID_VALUE);
	FAILS(encode(&map, data, 256, 260, 0, 0), DRIVER_INVALID_VALUE);
	FAILS(encode(&map, data, 256, 16, TENSOR_SWIZZLE_32, 0), DRIVER_INVALID_VALUE);
	FAILS(encode(&map, data, 256, 8, 0, TENSOR_FILL_NAN), DRIVER_INVALID_VALUE);
}
END_TEST

static cuda_status launch_clusters(cuda_function function, cuda_address data, unsigned int blocks,
				   unsigned int size)
{
	struct cuda_launch_attribute cluster = {LAUNCH_CLUSTER, {{size, 1, 1}}};
	const struct cuda_launch_config config = {
		{blocks, 1, 1}, {1, 1, 1}, .attributes = &cluster, .attribute_count = 1};

	return cuLaunchKernelEx(&config, function, (void *[]){&data}, NULL);
}

START_TEST(a_cluster_takes_a_multiprocessor_for_each_block)
{
	const cuda_address data = start(HOPPER "sms=12");
	cuda_function function = compile_for_hopper(
		"",
		"mov.u32 %r0, %smid; mov.u32 %r1, %clusterid.x; mad.wide.u32 %d1, %r1, 8, %data;"
		"shl.b64 %d0, 1, %r0; red.global.or.b64 [%d1], %d0;");

	FAILS(launch_clusters(function, data, 7, 2), DRIVER_INVALID_CLUSTER);
	FAILS(launch_clusters(function, data, 10, 10), DRIVER_INVALID_CLUSTER);
	OK(cuFuncSetAttribute(function, FUNCTION_LARGE_CLUSTERS, 1));
	FAILS(launch_clusters(function, data, 16, 16), DRIVER_INVALID_CLUSTER);
	put(data + 8, 0);
	OK(launch_clusters(function, data, 20, 10));
	OK(cuStreamSynchronize(NULL));
	ck_assert_int_eq(__builtin_popcountll(get(data + 8)), 10);
}
END_TEST

TCase *hopper_tests(void)
{
	TCase *tests = tcase_create("hopper");

	tcase_add_loop_test(tests, mistakes_fail_the_launch, 0, ROWS(mistakes));
	tcase_add_test(tests, bad_tensor_maps_are_refused);
	tcase_add_test(tests, a_cluster_takes_a_multiprocessor_for_each_block);
	return tests;
}
