/* A GPU opened in the test's own process: the simulated one, or the real one for check-gpu. */
#ifndef TESTS_SUPPORT_DEVICE_H
#define TESTS_SUPPORT_DEVICE_H

#include "kernel/sweep.h"
#include "support/suite.h"

struct device_under_test {
	struct cuda cuda;
	struct gpu_record facts;
	struct error error;
	struct gpu gpu;
	struct loader loader;
	struct arena arena;
};

/* With this much memory under test, or all that is free for 0. Closed when the case ends. */
struct device_under_test *open_device(uint64_t bytes);

/* Fails the test with the device's error unless the call succeeded. */
#define assert_call(device, call) ck_assert_msg(call, "%s", (device)->error.reason)

/* The sweep must prove its work. */
struct outcome run_sweep(struct device_under_test *device, const struct sweep *sweep);

void put_words(struct device_under_test *device, uint64_t offset, const uint64_t *words,
	       uint64_t count);
uint64_t *get_words(struct device_under_test *device, uint64_t offset, uint64_t count);

#endif
