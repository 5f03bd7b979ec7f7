/* The ways to find the driver's functions, to load code and to launch it. */
#include <dlfcn.h>
#include <string.h>

#include "capture/sample.h"
#include "support/beyond_cpu.h"

/* A fat binary with one entry of PTX, where nvcc would put it. */
#define LONE_PTX \
	".version 6.0\n.target sm_50\n.address_size 64\n" \
	".visible .entry lone(.param .u64 out)\n{\n.reg .u64 %at;\n" \
	"ld.param.u64 %at, [out];\nst.global.u32 [%at], 77;\nret;\n}\n"

static const struct {
	uint32_t header[4], entry[20];
	char text[256];
} fatbin __attribute__((section(".nv_fatbin"), aligned(8))) = {
	{0xba55ed50, 0x100001, 80 + 256},
	{0x1010001, 80, 256, [5] = 64, 6 << 16, 50, [10] = 0x11, [16] = 72},
	LONE_PTX};

static const struct {
	uint32_t magic, version;
	const void *image, *unused;
} wrapper = {0x466243b1, 1, &fatbin};

#define SET(function, address) memcpy(&(function), &(void *){address}, sizeof(function))

/* As the CUDA runtime does it, with per-thread default streams, and an option as cuBLAS gives it.
 */
static void runtime(struct sample *sample)
{
	__typeof__(cuGetProcAddress_v2) *look_up;
	__typeof__(cuLibraryLoadData) *load;
	__typeof__(cuLibraryGetKernel) *get;
	__typeof__(cuLaunchKernel) *launch;
	cuda_address out = sample_buffer(0);
	cuda_library library;
	cuda_kernel kernel;

	(void)sample;
	SET(look_up, dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"));
	MUST(look_up("cuGetProcAddress", (void **)&look_up, 12000, 0, NULL));
	MUST(look_up("cuLibraryLoadData", (void **)&load, 12000, 0, NULL));
	MUST(look_up("cuLibraryGetKernel", (void **)&get, 12000, 0, NULL));
	MUST(look_up("cuLaunchKernel", (void **)&launch, 7000, LOOKUP_PER_THREAD_STREAM, NULL));
	MUST(load(&library, &wrapper, NULL, NULL, 0, &(unsigned int){LIBRARY_IMAGE_IS_KEPT}, NULL,
		  1));
	MUST(get(&kernel, library, "lone"));
	MUST(launch((cuda_function)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&out}, NULL));
	sample_print("runtime", out);
}

/* The runtime of CUDA 11 loads its code by a call that nobody can watch. */
static void old_runtime(struct sample *sample)
{
	__typeof__(dlsym) *own_dlsym;
	__typeof__(cuModuleLoadFatBinary) *load;
	struct sample other = *sample;
	cuda_address out = sample_buffer(0);

	SET(own_dlsym, dlsym(dlopen("libdl.so.2", RTLD_NOW), "dlsym"));
	SET(load, own_dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuModuleLoadFatBinary"));
	MUST(load(&other.module, &fatbin));
	sample_launch_one_thread(sample_kernel(&other, "lone"), NULL, (void *[]){&out});
	sample_print("old-runtime", out);
}

static void forms(struct sample *sample)
{
	struct cuda_launch_attribute cluster = {LAUNCH_CLUSTER, {{1, 1, 1}}};
	const struct cuda_launch_config config = {{BLOCKS, 1, 1}, {THREADS, 1, 1}, 9000,
						  NULL,		  &cluster,	   1};
	cuda_address packed[] = {sample_buffer(0), sample_buffer(8)};
	cuda_address sum[] = {0, packed[0], packed[1], sample_buffer(0), 0};
	uintptr_t extra[] = {EXTRA_BUFFER, (uintptr_t)packed, EXTRA_BUFFER_SIZE,
			     (uintptr_t) & (size_t){sizeof(packed)}, EXTRA_END};

	MUST(cuFuncSetAttribute(sample_kernel(sample, "fill"), FUNCTION_MAX_DYNAMIC_SHARED, 9000));
	MUST(cuLaunchKernelEx(&config, sample_kernel(sample, "fill"),
			      (void *[]){&packed[1], &(uint32_t){2}}, NULL));
	MUST(cuLaunchKernel(sample_kernel(sample, SCALE), BLOCKS, 1, 1, THREADS, 1, 1, 0, NULL,
			    NULL, (void **)extra));
	MUST(cuLaunchCooperativeKernel(sample_kernel(sample, "add_struct"), BLOCKS, 1, 1, THREADS,
				       1, 1, 0, NULL, (void *[]){&(char){0}, sum}));
	sample_print("forms", sum[3]);
}

/* The image is gone before the launch, and the second module may get the first's handles. */
static void reload(struct sample *sample)
{
	struct sample other = *sample;
	cuda_address out = sample_buffer(0);

	for (int digit = '1'; digit <= '2'; digit++) {
		char text[] = LONE_PTX;

		*strstr(text, "77") = (char)digit;
		MUST(cuModuleLoadDataEx(&other.module, text, 1, &(unsigned int){JIT_LEVEL},
					&(void *){NULL}));
		explicit_bzero(text, sizeof(text));
		sample_launch_one_thread(sample_kernel(&other, "lone"), NULL, (void *[]){&out});
		MUST(cuModuleUnload(other.module));
	}
	sample_print("reload", out);
}

/* A product that a compiler may fuse, and a float atomic: a difference calls for a control. */
static void floats(struct sample *sample)
{
	struct sample other = *sample;
	cuda_address out = sample_buffer(0x40000000);

	MUST(cuModuleLoadData(&other.module,
			      ".version 6.0\n.target sm_50\n.address_size 64\n"
			      ".visible .entry square(.param .u64 out)\n{\n" BEYOND_THE_CPU
			      ".reg .u64 %at;\n.reg .f32 %x;\nld.param.u64 %at, [out];\n"
			      "ld.global.f32 %x, [%at];\nmul.f32 %x, %x, %x;\n"
			      "add.f32 %x, %x, %x;\nst.global.f32 [%at], %x;\n"
			      "red.global.add.f32 [%at+4], %x;\nret;\n}\n"));
	sample_launch_one_thread(sample_kernel(&other, "square"), NULL, (void *[]){&out});
	sample_print("floats", out);
}

/* The kernel k of the file k.ptx, on two buffers that count up from 0 and from 1000. */
static void from_file(struct sample *sample)
{
	struct sample other = *sample;
	cuda_address a = sample_buffer(0), b = sample_buffer(1000);

	MUST(cuModuleLoad(&other.module, "k.ptx"));
	sample_launch(sample_kernel(&other, "k"), NULL, (void *[]){&a, &b});
	sample_print("file", a);
}

/* Machine code that comes with the program, from a file in the current folder. */
static void cubin(struct sample *sample)
{
	struct sample other = *sample;
	cuda_address a = sample_buffer(6);
	cuda_link link;
	void *image;
	size_t bytes;
	FILE *file = fopen("sample.cubin", "wb");

	MUST(cuLinkCreate_v2(0, NULL, NULL, &link));
	MUST(cuLinkAddData_v2(link, LINK_INPUT_PTX, (void *)ptx_kernels, strlen(ptx_kernels) + 1,
			      "", 0, NULL, NULL));
	MUST(cuLinkComplete(link, &image, &bytes));
	MUST(!file || fwrite(image, bytes, 1, file) != 1 || fclose(file) != 0);
	MUST(cuModuleLoad(&other.module, "sample.cubin"));
	MUST(remove("sample.cubin") != 0);
	sample_launch(sample_kernel(&other, SCALE), NULL, (void *[]){&a, &a});
	sample_print("cubin", a);
}

/* dlsym() must still know who asks, and find no function that the driver lacks. */
static void next_symbol(struct sample *sample)
{
	(void)sample;
	MUST(dlsym(RTLD_NEXT, "dlsym") != dlsym(RTLD_DEFAULT, "dlsym"));
	MUST(dlsym(RTLD_DEFAULT, "cuGraphLaunch") != NULL);
	MUST(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuLaunchKernel") == NULL ||
	     dlerror() != NULL);
}

const struct scenario call_scenarios[] = {
	{"runtime", runtime},
	{"old-runtime", old_runtime},
	{"forms", forms},
	{"reload", reload},
	{"cubin", cubin},
	{"symbols", next_symbol},
	{"floats", floats},
	{"file", from_file},
	{NULL},
};
