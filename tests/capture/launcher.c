/*
 * `launcher IMAGE KERNEL...` loads PTX or a fat binary, and launches each kernel once in the way
 * that interpreter/kernels/twins.cuh describes. It prints the name of each that has ended.
 */
#include "capture/driver_calls.h"

enum { BLOCKS = 4, THREADS = 64, WORDS = BLOCKS * THREADS };

/* The first and the last are spare, so that a short overrun stays in mapped memory. */
enum buffer { BEFORE, OUT, IN, FLAGS, AFTER, BUFFERS };

static void fill(const cuda_address buffers[BUFFERS])
{
	for (enum buffer which = 0; which < BUFFERS; which++) {
		uint32_t words[WORDS];

		for (uint32_t i = 0; i < WORDS; i++)
			words[i] = which == IN ? i : 0;
		MUST(cuMemcpyHtoDAsync_v2(buffers[which], words, sizeof(words), NULL));
		MUST(cuStreamSynchronize(NULL));
	}
}

static void launch(cuda_module module, const char *name, cuda_address buffers[BUFFERS])
{
	void *arguments[] = {&buffers[OUT], &buffers[IN], &buffers[FLAGS]};
	cuda_function function;

	MUST(cuModuleGetFunction(&function, module, name));
	MUST(cuLaunchKernel(function, BLOCKS, 1, 1, THREADS, 1, 1, 0, NULL, arguments, NULL));
	MUST(cuCtxSynchronize());
}

int main(int argc, char **argv)
{
	cuda_address buffers[BUFFERS];
	cuda_context context;
	cuda_device device;
	cuda_module module;

	if (argc < 2) {
		(void)fputs("usage: launcher IMAGE KERNEL...\n", stderr);
		return EXIT_FAILURE;
	}
	MUST(cuInit(0));
	MUST(cuDeviceGet(&device, 0));
	MUST(cuCtxCreate_v2(&context, 0, device));
	MUST(cuModuleLoad(&module, argv[1]));
	for (enum buffer which = 0; which < BUFFERS; which++)
		MUST(cuMemAlloc_v2(&buffers[which], WORDS * sizeof(uint32_t)));
	for (int i = 2; i < argc; i++) {
		fill(buffers);
		launch(module, argv[i], buffers);
		if (printf("ran %s\n", argv[i]) < 0 || fflush(stdout) != 0)
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
