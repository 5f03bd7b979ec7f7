/* Settings, which GPUs there are, and what NVML says of them. */
#include <stdlib.h>

#include "harness.h"

static const char *const bad_settings[] = {
	"stuk=0:0:1",
	"mem",
	"mem=8X",
	"stuck=0:64:1",
	"stuck=0:0",
	"stuck=0:0:1:1",
	"1/seed=1",
	"throttle=hot",
	"bad-link=1:sideways",
	"miscompile=3-5:add",
	"call-hang=cuNothing",
	"speed=nan",
};

START_TEST(a_bad_setting_is_named)
{
	configure(bad_settings[_i]);
	FAILS(cuInit(0), DRIVER_INVALID_VALUE);
	assert_complaint(bad_settings[_i]);
	FAILS(nvmlInit_v2(), MONITOR_UNKNOWN);
}
END_TEST

static const struct {
	const char *settings;
	cuda_status status;
} starts[] = {
	{"stuck=16M:0:1", DRIVER_INVALID_VALUE},
	{"bad-sm=4:0", DRIVER_INVALID_VALUE},
	{"1/lost=1", DRIVER_INVALID_VALUE},
	{"gpus=0", DRIVER_NO_DEVICE},
	{"hidden=1", DRIVER_NO_DEVICE},
	{"init-error=803", DRIVER_MODULE_MISMATCH},
	{"exclusive=1", DRIVER_DEVICE_UNAVAILABLE},
};

START_TEST(some_machines_cannot_start)
{
	cuda_context context;

	configure(starts[_i].settings);
	const cuda_status status = cuInit(0);
	FAILS(status ? status : cuCtxCreate_v2(&context, 0, 0), starts[_i].status);
}
END_TEST

static nvml_device monitored(unsigned int index)
{
	nvml_device device;

	OK(nvmlInit_v2());
	OK(nvmlDeviceGetHandleByIndex_v2(index, &device));
	return device;
}

static void assert_same_card(cuda_device device, unsigned int index)
{
	struct nvml_pci pci;
	char bus_id[16];

	OK(cuDeviceGetPCIBusId(bus_id, sizeof(bus_id), device));
	OK(nvmlDeviceGetPciInfo_v3(monitored(index), &pci));
	ck_assert_str_eq(bus_id, pci.short_bus_id);
}

START_TEST(cuda_counts_differently_and_omits_a_lost_gpu)
{
	nvml_device lost;
	int count;

	configure("gpus=3 1/lost=1");
	OK(cuInit(0));
	OK(cuDeviceGetCount(&count));
	ck_assert_int_eq(count, 2);
	assert_same_card(0, 2);
	assert_same_card(1, 0);
	FAILS(nvmlDeviceGetHandleByIndex_v2(1, &lost), MONITOR_GPU_LOST);
}
END_TEST

START_TEST(a_uuid_prefix_selects_a_gpu)
{
	struct cuda_uuid uuid;
	char text[96];
	int count;

	configure("gpus=3 host=7");
	OK(nvmlDeviceGetUUID(monitored(1), text, sizeof(text)));
	memcpy(text + strlen("GPU-12345678"), ",9,0", sizeof(",9,0"));
	ck_assert_int_eq(setenv("CUDA_VISIBLE_DEVICES", text, 1), 0);
	OK(cuInit(0));
	OK(cuDeviceGetCount(&count));
	ck_assert_int_eq(count, 1);
	assert_same_card(0, 1);
	OK(cuDeviceGetUuid_v2(&uuid, 0));
	ck_assert_uint_eq(uuid.bytes[3], strtoul(text + strlen("GPU-123456"), NULL, 16));
}
END_TEST

START_TEST(a_mig_slice_has_its_own_name_uuid_and_share)
{
	struct cuda_uuid slice, card;
	char name[64];
	size_t bytes;

	start("mig=2 name=a%20b");
	OK(cuDeviceGetName(name, sizeof(name), 0));
	ck_assert_str_eq(name, "SIMULATED GPU a b MIG 1g");
	OK(cuDeviceGetUuid_v2(&slice, 0));
	OK(cuDeviceGetUuid(&card, 0));
	ck_assert_mem_ne(&slice, &card, sizeof(card));
	OK(cuDeviceTotalMem_v2(&bytes, 0));
	ck_assert_uint_eq(bytes, 4 << 20);
}
END_TEST

START_TEST(an_old_driver_knows_less)
{
	struct cuda_uuid uuid;
	char text[32];
	int version;

	start("driver=460.32.03 nvml-missing=nvmlDeviceGetSerial");
	OK(cuDriverGetVersion(&version));
	ck_assert_int_eq(version, 11020);
	FAILS(cuDeviceGetUuid_v2(&uuid, 0), DRIVER_NOT_SUPPORTED);
	FAILS(nvmlSystemGetDriverVersion(text, sizeof(text)), MONITOR_UNINITIALIZED);
	FAILS(nvmlDeviceGetSerial(monitored(0), text, sizeof(text)), MONITOR_NOT_SUPPORTED);
	OK(nvmlSystemGetDriverVersion(text, sizeof(text)));
	ck_assert_str_eq(text, "460.32.03");
}
END_TEST

START_TEST(a_desktop_program_is_in_both_lists)
{
	struct nvml_process compute[3], graphics;
	unsigned int count = 0;

	configure("display=1 jobs=1 job-after=0");
	nvml_device device = monitored(0);
	FAILS(nvmlDeviceGetComputeRunningProcesses_v2(device, &count, NULL), MONITOR_TOO_SMALL);
	ck_assert_uint_eq(count, 3);
	OK(nvmlDeviceGetComputeRunningProcesses_v2(device, &count, compute));
	OK(nvmlDeviceGetGraphicsRunningProcesses_v2(device, &(unsigned int){1}, &graphics));
	ck_assert_uint_eq(compute[0].pid, graphics.pid);
}
END_TEST

START_TEST(health_counters_follow_the_settings)
{
	unsigned long long count;
	unsigned int rows, other, pending, failed;

	configure("gpus=3 0/ecc-corrected=5 0/ecc-rate=1000 0/remap=failed 0/remapped=3 "
		  "0/throttle=thermal 2/lost-after=0.001");
	nvml_device device = monitored(0);
	nap(10);
	OK(nvmlDeviceGetTotalEccErrors(device, MONITOR_ECC_CORRECTED, 0, &count));
	ck_assert_uint_ge(count, 15);
	FAILS(nvmlDeviceGetTotalEccErrors(monitored(1), 0, 0, &count), MONITOR_NOT_SUPPORTED);
	OK(nvmlDeviceGetRemappedRows(device, &rows, &other, &pending, &failed));
	ck_assert(rows == 3 && !pending && failed);
	OK(nvmlDeviceGetCurrentClocksThrottleReasons(device, &count));
	ck_assert_uint_eq(count, MONITOR_THROTTLE_SOFT_THERMAL);
	FAILS(nvmlDeviceGetHandleByIndex_v2(2, &device), MONITOR_GPU_LOST);
}
END_TEST

START_TEST(an_xid_is_delivered_once)
{
	nvml_events events;
	struct nvml_event event;

	configure("xid=79:0.01");
	nvml_device device = monitored(0);
	OK(nvmlEventSetCreate(&events));
	OK(nvmlDeviceRegisterEvents(device, MONITOR_EVENT_XID, events));
	OK(nvmlEventSetWait_v2(events, &event, 5000));
	ck_assert(event.device == device && event.data == 79);
	FAILS(nvmlEventSetWait_v2(events, &event, 1), MONITOR_TIMEOUT);
	OK(nvmlEventSetFree(events));
}
END_TEST

TCase *machine_tests(void)
{
	TCase *tests = tcase_create("machine");

	tcase_add_loop_test(tests, a_bad_setting_is_named, 0, ROWS(bad_settings));
	tcase_add_loop_test(tests, some_machines_cannot_start, 0, ROWS(starts));
	tcase_add_test(tests, cuda_counts_differently_and_omits_a_lost_gpu);
	tcase_add_test(tests, a_uuid_prefix_selects_a_gpu);
	tcase_add_test(tests, a_mig_slice_has_its_own_name_uuid_and_share);
	tcase_add_test(tests, an_old_driver_knows_less);
	tcase_add_test(tests, a_desktop_program_is_in_both_lists);
	tcase_add_test(tests, health_counters_follow_the_settings);
	tcase_add_test(tests, an_xid_is_delivered_once);
	return tests;
}
