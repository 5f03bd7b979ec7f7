#include "harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { EVICT_BYTES = 64 << 10, TIMEOUT_SECONDS = 60 };

void configure(const char *settings)
{
	const int capture = memfd_create("stderr", 0);

	ck_assert_int_eq(dup2(capture, STDERR_FILENO), STDERR_FILENO);
	ck_assert_int_eq(setenv("GPUSIM", settings, 1), 0);
	ck_assert_int_eq(unsetenv("CUDA_VISIBLE_DEVICES"), 0);
	ck_assert_int_eq(unsetenv("CUDA_DEVICE_ORDER"), 0);
}

cuda_address start(const char *settings)
{
	cuda_context context;
	cuda_address data;

	configure(settings);
	OK(cuInit(0));
	OK(cuCtxCreate_v2(&context, 0, 0));
	OK(cuMemAlloc_v2(&data, DATA_BYTES));
	return data;
}

void assert_complaint(const char *part)
{
	char said[1024] = "";

	ck_assert_int_ge(pread(STDERR_FILENO, said, sizeof(said) - 1, 0), 0);
	ck_assert_msg(strstr(said, "gpusim: ") == said && strstr(said, part),
		      "expected '%s' but got '%s'", part, said);
}

static void wrap_under(char source[SOURCE_SIZE], const char *header, const char *declarations,
		       const char *body)
{
	static const char prologue[] =
		".visible .entry test(.param .u64 data) {"
		".reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %r<8>, %t; .reg .b64 %d<8>, %data, "
		"%slot;"
		"ld.param.u64 %data, [data]; mov.u32 %t, %tid.x;"
		"{ .reg .u32 %block, %size; mov.u32 %block, %ctaid.x; mov.u32 %size, %ntid.x;"
		"  mad.lo.u32 %block, %block, %size, %t; mad.wide.u32 %slot, %block, 8, %data; }";

	ck_assert_int_lt(snprintf(source, SOURCE_SIZE, "%s%s\n%s\n%s\n}\n", header,
				  declarations ? declarations : "", prologue, body),
			 SOURCE_SIZE);
}

void wrap(char source[SOURCE_SIZE], const char *declarations, const char *body)
{
	wrap_under(source, HEADER, declarations, body);
}

void *as_option(uintptr_t number)
{
	void *option;

	memcpy(&option, &number, sizeof(option));
	return option;
}

static cuda_function compile_source(uintptr_t level, const char *source)
{
	char log[256];
	unsigned int options[] = {JIT_LEVEL, JIT_ERROR_LOG_SIZE, JIT_ERROR_LOG};
	void *values[] = {as_option(level), as_option(sizeof(log)), log};
	cuda_module module;
	cuda_function function;

	ck_assert_msg(cuModuleLoadDataEx(&module, source, 3, options, values) == DRIVER_OK, "%s",
		      log);
	OK(cuModuleGetFunction(&function, module, "test"));
	return function;
}

cuda_function compile_at(uintptr_t level, const char *declarations, const char *body)
{
	char source[SOURCE_SIZE];

	wrap(source, declarations, body);
	return compile_source(level, source);
}

cuda_function compile_for_hopper(const char *declarations, const char *body)
{
	char source[SOURCE_SIZE];

	wrap_under(source, ".version 8.4 .target sm_90a .address_size 64\n", declarations, body);
	return compile_source(4, source);
}

cuda_status load_under(const char *header, const char *body)
{
	char source[SOURCE_SIZE];
	cuda_module module;

	wrap_under(source, header, " .address_size 64", body);
	return cuModuleLoadData(&module, source);
}

cuda_function compile(const char *body)
{
	return compile_at(4, NULL, body);
}

cuda_status launch(cuda_function function, cuda_address data, uint32_t blocks, uint32_t threads)
{
	return cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, NULL, (void *[]){&data},
			      NULL);
}

cuda_status run(cuda_function function, cuda_address data, uint32_t blocks, uint32_t threads)
{
	OK(launch(function, data, blocks, threads));
	return cuStreamSynchronize(NULL);
}

void assert_answer(const struct known_answer *row)
{
	const cuda_address data = start(HOPPER);

	OK(run(compile_for_hopper(NULL, row->body), data, 1, 1));
	const uint64_t actual = get(data);
	ck_assert_msg(actual == row->expected, "%s gave %#" PRIx64, row->body, actual);
}

uint64_t get(cuda_address address)
{
	uint64_t value;

	OK(cuMemcpyDtoHAsync_v2(&value, address, sizeof(value), NULL));
	return value;
}

void put(cuda_address address, uint64_t value)
{
	OK(cuMemcpyHtoDAsync_v2(address, &value, sizeof(value), NULL));
}

void evict(void)
{
	cuda_address other;

	OK(cuMemAlloc_v2(&other, EVICT_BYTES));
	OK(cuMemsetD32Async(other, 0, EVICT_BYTES / 4, NULL));
	OK(cuMemFree_v2(other));
}

uint64_t *pinned(size_t bytes)
{
	void *host;

	OK(cuMemHostAlloc(&host, bytes, HOST_ALLOC_MAPPED));
	return memset(host, 0, bytes);
}

void nap(long milliseconds)
{
	ck_assert_int_eq(nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL), 0);
}

int main(void)
{
	TCase *const cases[] = {
		arithmetic_tests(),  execution_tests(), strictness_tests(),   api_tests(),
		jit_tests(),	     timing_tests(),	memory_fault_tests(), driver_fault_tests(),
		machine_tests(),     real_tests(),	sm_fault_tests(),     matrix_tests(),
		tensor_core_tests(), peer_tests(),	hopper_tests(),	      mapping_tests(),
	};
	Suite *suite = suite_create("sim");

	for (int i = 0; i < ROWS(cases); i++) {
		tcase_set_timeout(cases[i], TIMEOUT_SECONDS);
		suite_add_tcase(suite, cases[i]);
	}
	SRunner *runner = srunner_create(suite);
	srunner_set_fork_status(runner, CK_FORK);
	srunner_run_all(runner, CK_ENV);
	const int failed = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
