/* The ways in which a kernel reaches its memory. */
#include <string.h>

#include "capture/sample.h"

static void chain(struct sample *sample)
{
	cuda_address a = sample_buffer(0), b = sample_buffer(0);

	for (uint32_t round = 0; round < 20; round++) {
		sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&a, &round});
		sample_launch(sample_kernel(sample, SCALE), NULL, (void *[]){&b, &a});
	}
	sample_print("chain", b);
}

/* Its padding holds a pointer to memory that has been freed. */
static void in_struct(struct sample *sample)
{
	cuda_address sum[] = {1, sample_buffer(5), sample_buffer(700), sample_buffer(0),
			      sample_buffer(0)};

	MUST(cuMemFree_v2(sum[4]));
	sample_launch(sample_kernel(sample, "add_struct"), NULL, (void *[]){&(char){1}, sum});
	sample_print("struct", sum[3]);
}

static void table(struct sample *sample)
{
	const cuda_address rows[] = {sample_buffer(10), sample_buffer(2000)};
	cuda_address inner = sample_buffer(0), outer = sample_buffer(0), out = sample_buffer(0);

	(void)sample_buffer(0x5ec2e7); /* which the kernel cannot reach */
	sample_upload(inner, rows, sizeof(rows));
	sample_upload(outer, &inner, sizeof(inner));
	sample_launch(sample_kernel(sample, "gather"), NULL, (void *[]){&out, &outer});
	sample_print("table", out);
}

static void set_variable(const struct sample *sample, const char *name, const void *value)
{
	cuda_address address;
	size_t bytes;

	MUST(cuModuleGetGlobal_v2(&address, &bytes, sample->module, name));
	sample_upload(address, value, bytes);
}

static void constants(struct sample *sample)
{
	const cuda_address buffer = sample_buffer(3);

	set_variable(sample, "factors", (uint32_t[]){7, 11});
	set_variable(sample, "target", &buffer);
	sample_launch(sample_kernel(sample, "use_variables"), NULL, NULL);
	sample_print("constants", buffer);
}

static void pinned(struct sample *sample)
{
	cuda_address out = sample_buffer(0);
	void *host;

	MUST(cuMemHostAlloc(&host, BYTES, HOST_ALLOC_MAPPED));
	memset(host, 0x17, BYTES);
	sample_launch(sample_kernel(sample, SCALE), NULL, (void *[]){&out, &host});
	sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&host, &(uint32_t){9}});
	sample_print("pinned", out);
}

/* One buffer across two mappings, with a gap in the reservation after them. */
static void mapped(struct sample *sample)
{
	const struct cuda_backing_properties properties = {BACKING_PINNED,
							   .location = {LOCATION_DEVICE}};
	cuda_address start;
	cuda_backing backing;
	size_t unit;

	MUST(cuMemGetAllocationGranularity(&unit, &properties, 0));
	MUST(cuMemAddressReserve(&start, 8 * unit, 0, 0, 0));
	for (size_t i = 1; i <= 2; i++) {
		MUST(cuMemCreate(&backing, unit, &properties, 0));
		MUST(cuMemMap(start + i * unit, unit, 0, backing, 0));
		MUST(cuMemRelease(backing));
	}
	MUST(cuMemSetAccess(start + unit, 2 * unit,
			    &(struct cuda_access){properties.location, ACCESS_READ_WRITE}, 1));

	cuda_address buffer = start + 2 * unit - BYTES / 2;

	sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&buffer, &(uint32_t){1}});
	sample_print("mapped", buffer);
}

/* Its first kernel reaches 160 KiB, in which no two chunks are alike. */
static void greedy(struct sample *sample)
{
	enum { LARGE_WORDS = 40 * 1024 };
	static uint32_t words[LARGE_WORDS];
	cuda_address large, small = sample_buffer(1);

	for (uint32_t i = 0; i < LARGE_WORDS; i++)
		words[i] = i * 2654435761U;
	MUST(cuMemAlloc_v2(&large, sizeof(words)));
	sample_upload(large, words, sizeof(words));
	sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&large, &(uint32_t){1}});
	sample_launch(sample_kernel(sample, SCALE), NULL, (void *[]){&small, &small});
	sample_print("greedy", small);
}

/* A framework's pool of 1 GiB, of which the kernel uses a little. */
static void pool(struct sample *sample)
{
	cuda_address start;

	MUST(cuMemAlloc_v2(&start, 1 << 30));
	start += (1 << 30) - BYTES;
	sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&start, &(uint32_t){1}});
	sample_print("pool", start);
}

static void managed(struct sample *sample)
{
	cuda_address buffer;

	MUST(cuMemAllocManaged(&buffer, BYTES, 1));
	sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&buffer, &(uint32_t){1}});
	MUST(cuCtxSynchronize());
}

/* On the second GPU, one kernel keeps to its own memory and one reads the first's. */
static void peer(struct sample *sample)
{
	struct sample second = *sample;
	cuda_address far = sample_buffer(4);

	sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&far, &(uint32_t){1}});
	MUST(cuCtxSynchronize());
	sample_open_gpu(&second, 1);
	MUST(cuCtxEnablePeerAccess(sample->context, 0));

	cuda_address near = sample_buffer(0);

	sample_launch(sample_kernel(&second, "fill"), NULL, (void *[]){&near, &(uint32_t){2}});
	sample_launch(sample_kernel(&second, SCALE), NULL, (void *[]){&near, &far});
	sample_print("peer", near);
	MUST(cuCtxSetCurrent(sample->context));
}

static void order(struct sample *sample)
{
	cuda_address list = sample_buffer(0), count = sample_buffer(0);

	sample_launch(sample_kernel(sample, "append"), NULL, (void *[]){&list, &count});
	sample_print("order", count);
}

/* One block that adds floats. It replaces the module, so it must come last. */
static void one_block(struct sample *sample)
{
	static const char ptx[] =
		".version 6.0\n.target sm_50\n.address_size 64\n"
		".visible .entry twice(.param .u64 data) {\n"
		".reg .u64 %at; .reg .u32 %thread; .reg .f32 %value;\n"
		"ld.param.u64 %at, [data]; mov.u32 %thread, %tid.x;\n"
		"mad.wide.u32 %at, %thread, 4, %at; ld.global.f32 %value, [%at];\n"
		"add.rn.f32 %value, %value, %value; st.global.f32 [%at], %value; ret; }\n";
	cuda_address data = sample_buffer(0x3f800000);
	cuda_function twice;

	MUST(cuModuleLoadData(&sample->module, ptx));
	MUST(cuModuleGetFunction(&twice, sample->module, "twice"));
	MUST(cuLaunchKernel(twice, 1, 1, 1, THREADS, 1, 1, 0, NULL, (void *[]){&data}, NULL));
	sample_print("one-block", data);
}

const struct scenario memory_scenarios[] = {
	{"chain", chain},
	{"one-block", one_block},
	{"struct", in_struct},
	{"table", table},
	{"constants", constants},
	{"pinned", pinned},
	{"mapped", mapped},
	{"greedy", greedy},
	{"pool", pool},
	{"managed", managed},
	{"peer", peer},
	{"order", order},
	{NULL},
};
