#include "capture/sample.h"

#include <inttypes.h>
#include <string.h>

void sample_open_gpu(struct sample *sample, int ordinal)
{
	cuda_device device;

	MUST(cuInit(0));
	MUST(cuDeviceGet(&device, ordinal));
	MUST(cuCtxCreate_v2(&sample->context, 0, device));
	MUST(cuModuleLoadData(&sample->module, ptx_kernels));
}

cuda_function sample_kernel(const struct sample *sample, const char *name)
{
	cuda_function function;

	MUST(cuModuleGetFunction(&function, sample->module, name));
	return function;
}

void sample_launch(cuda_function function, cuda_stream stream, void **arguments)
{
	MUST(cuLaunchKernel(function, BLOCKS, 1, 1, THREADS, 1, 1, 0, stream, arguments, NULL));
}

void sample_launch_one_thread(cuda_function function, cuda_stream stream, void **arguments)
{
	MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL));
}

void sample_upload(cuda_address to, const void *from, size_t bytes)
{
	MUST(cuMemcpyHtoDAsync_v2(to, from, bytes, NULL));
	MUST(cuStreamSynchronize(NULL));
}

cuda_address sample_buffer(uint32_t first)
{
	uint32_t words[WORDS];
	cuda_address buffer;

	for (uint32_t i = 0; i < WORDS; i++)
		words[i] = first + i;
	MUST(cuMemAlloc_v2(&buffer, BYTES));
	sample_upload(buffer, words, BYTES);
	return buffer;
}

void sample_print(const char *label, cuda_address buffer)
{
	uint32_t words[WORDS], hash = 0;

	MUST(cuCtxSynchronize());
	MUST(cuMemcpyDtoHAsync_v2(words, buffer, BYTES, NULL));
	MUST(cuStreamSynchronize(NULL));
	for (size_t i = 0; i < WORDS; i++)
		hash = hash * 31 + words[i];
	if (printf("%s %08" PRIx32 "\n", label, hash) < 0 || fflush(stdout) != 0)
		exit(EXIT_FAILURE);
}

static const struct scenario *scenario_named(const char *name)
{
	const struct scenario *const tables[] = {memory_scenarios, call_scenarios, hazard_scenarios,
						 tensor_scenarios};

	for (size_t i = 0; i < sizeof(tables) / sizeof(tables[0]); i++)
		for (const struct scenario *scenario = tables[i]; scenario->name; scenario++)
			if (strcmp(scenario->name, name) == 0)
				return scenario;
	(void)fprintf(stderr, "there is no scenario %s\n", name);
	exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	struct sample sample = {.program = argv[0]};

	sample_open_gpu(&sample, 0);
	for (int i = 1; i < argc; i++)
		scenario_named(argv[i])->play(&sample);
	return EXIT_SUCCESS;
}
