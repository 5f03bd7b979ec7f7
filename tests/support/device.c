#include "support/device.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "gpu/describe.h"

static void close_device(void *object)
{
	struct device_under_test *device = object;

	assert_call(device, arena_destroy(&device->arena) && loader_close(&device->loader) &&
				    gpu_close(&device->gpu));
	schema_clear(&gpu_record_schema, &device->facts);
}

struct device_under_test *open_device(uint64_t bytes)
{
	struct device_under_test *device = keep(allocate(1, sizeof(*device)));
	struct gpu *gpu = &device->gpu;
	struct driver driver = {0};
	size_t free_bytes = 0;
	size_t total_bytes = 0;

	schema_init(&gpu_record_schema, &device->facts);
	*gpu = (struct gpu){&device->cuda, &device->facts, &device->error};
	assert_call(device, load_driver(&device->cuda, NULL, &driver, &device->error) &&
				    GPU_CALL(gpu, device_get, &gpu->device, 0) &&
				    describe_gpu(&device->cuda, gpu->device, &device->facts,
						 &device->error));
	schema_clear(&driver_schema, &driver);
	ck_assert_msg(device->facts.simulated != text_equal(getenv("TEST_GPU"), "real"),
		      "these tests were not meant for %s", device->facts.name);
	assert_call(device, gpu_open(gpu, false) && loader_open(&device->loader, gpu, UNKNOWN) &&
				    GPU_CALL(gpu, memory_info, &free_bytes, &total_bytes));
	/* Kernels are loaded later, and need some room. */
	bytes = bytes ? bytes : round_down(free_bytes - free_bytes / 512, 4 * KIB);
	assert_call(device, arena_create(&device->arena, gpu, bytes, bytes));
	at_case_end(close_device, device);
	return device;
}

struct outcome run_sweep(struct device_under_test *device, const struct sweep *sweep)
{
	struct outcome outcome;

	assert_call(device, sweep_run(&device->loader, &device->arena, sweep, &outcome));
	ck_assert_msg(outcome.proven, "%s gave no proof for %llu bytes", sweep->kernel->entry,
		      (unsigned long long)sweep->bytes);
	return outcome;
}

void put_words(struct device_under_test *device, uint64_t offset, const uint64_t *words,
	       uint64_t count)
{
	assert_call(device, arena_upload(&device->arena, offset, words, count * WORD_BYTES) &&
				    gpu_wait(&device->gpu));
}

uint64_t *get_words(struct device_under_test *device, uint64_t offset, uint64_t count)
{
	uint64_t *words = keep(allocate(count, WORD_BYTES));

	assert_call(device, arena_download(&device->arena, words, offset, count * WORD_BYTES) &&
				    gpu_wait(&device->gpu));
	return words;
}
