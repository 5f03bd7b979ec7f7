/*
 * Times the matrix product of the test gemm against cuBLAS on the first GPU. They take turns on the
 * same buffers, with the same pauses: first on the test's operands, and then on normal random ones.
 */
#include <dlfcn.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "driver/bind.h"
#include "gpu/describe.h"
#include "reference/pattern.h"
#include "workload/gemm/product.h"

/* A turn is timed only after the power limit has taken hold. */
#define WARMING_SECONDS 1.0
#define TIMED_SECONDS 1.0
enum { ROUNDS = 3 };

/* For a machine without cuBLAS, or a card too old. */
enum { EXIT_SKIPPED = 77 };

/* The values of cublas_api.h and library_types.h. */
enum { AS_IT_IS = 0, TRANSPOSED = 1, TYPE_BF16 = 14, SUMS_IN_FP32 = 68, ANY_ALGORITHM = -1 };

struct cublas {
	int (*create)(void **handle);
	int (*set_stream)(void *handle, cuda_stream stream);
	int (*gemm)(void *handle, int a_operation, int b_operation, int m, int n, int k,
		    const float *alpha, cuda_address a, int a_type, int a_stride, cuda_address b,
		    int b_type, int b_stride, const float *beta, cuda_address c, int c_type,
		    int c_stride, int sum_type, int algorithm);
	int (*destroy)(void *handle);
	void *handle;
};

struct contest {
	struct cuda cuda;
	struct gpu_record facts;
	struct error error;
	struct gpu gpu;
	struct loader loader;
	struct arena arena;
	struct cublas cublas;
	struct matrix_product product;
};

typedef bool multiplier(struct contest *run, struct outcome *outcome);

static bool succeeded(struct contest *run, int status)
{
	return status == 0 || fail(&run->error, CODE_NO_PROOF, "cuBLAS gave the status %d", status);
}

static bool open_cublas(struct contest *run)
{
	static const char *const names[] = {"libcublas.so", "libcublas.so.13", "libcublas.so.12",
					    "/usr/local/cuda/lib64/libcublas.so"};
	struct cublas *cublas = &run->cublas;
	void *library = NULL;

	for (size_t i = 0; i < ARRAY_LENGTH(names) && !library; i++)
		library = dlopen(names[i], RTLD_NOW);
	if (!library || !bind_function((void *)&cublas->create, library, "cublasCreate_v2") ||
	    !bind_function((void *)&cublas->set_stream, library, "cublasSetStream_v2") ||
	    !bind_function((void *)&cublas->gemm, library, "cublasGemmEx") ||
	    !bind_function((void *)&cublas->destroy, library, "cublasDestroy_v2"))
		return fail(&run->error, CODE_SKIPPED, "put libcublas.so in LD_LIBRARY_PATH");
	return succeeded(run, cublas->create(&cublas->handle)) &&
	       succeeded(run, cublas->set_stream(cublas->handle, run->gpu.stream));
}

static bool open_gpu(struct contest *run)
{
	struct gpu *gpu = &run->gpu;
	struct driver driver = {0};

	schema_init(&gpu_record_schema, &run->facts);
	*gpu = (struct gpu){&run->cuda, &run->facts, &run->error};

	const bool is_loaded = load_driver(&run->cuda, NULL, &driver, &run->error);

	schema_clear(&driver_schema, &driver);
	return is_loaded && GPU_CALL(gpu, device_get, &gpu->device, 0) &&
	       describe_gpu(&run->cuda, gpu->device, &run->facts, &run->error) &&
	       gpu_open(gpu, false) && loader_open(&run->loader, gpu, UNKNOWN);
}

static bool plan_product(struct contest *run)
{
	const struct product_limits limits = {run->facts.memory.total_bytes / 2, .work = INFINITY,
					      .total_work = INFINITY};

	if (run->gpu.architecture < 80)
		return fail(&run->error, CODE_SKIPPED, "it needs compute capability 8.0");
	run->product =
		product_largest(run->gpu.architecture == 90 ? &gemm_wgmma : &gemm_mma, &limits);

	const uint64_t bytes = product_bytes(&run->product);

	return arena_create(&run->arena, &run->gpu, bytes, bytes) &&
	       (run->arena.chunks.count == 1 ||
		fail(&run->error, CODE_NO_MEMORY, "the GPU is not idle"));
}

static bool by_us(struct contest *run, struct outcome *outcome)
{
	return product_multiply(&run->loader, &run->arena, &run->product, outcome);
}

/* cuBLAS stores by columns, so it makes the transpose of C, from B and A. */
static bool by_cublas(struct contest *run, struct outcome *outcome)
{
	const struct matrix_product *product = &run->product;
	const int columns = (int)product->columns, depth = (int)product->depth;
	const cuda_address a = product_address(&run->arena, product, PART_A);
	const cuda_address b = product_address(&run->arena, product, PART_B);
	const cuda_address c = product_address(&run->arena, product, PART_OUTPUTS);
	const float one = 1, zero = 0;
	struct batch batch;
	bool ok = batch_begin(&batch, &run->loader, NULL);

	for (uint64_t i = 0; ok && i < product->repeats; i++)
		ok = succeeded(
			run, run->cublas.gemm(run->cublas.handle, TRANSPOSED, AS_IT_IS, columns,
					      (int)product->rows, depth, &one, b, TYPE_BF16, depth,
					      a, TYPE_BF16, depth, &zero,
					      c + i * product->rows * product->columns * BF16_BYTES,
					      TYPE_BF16, columns, SUMS_IN_FP32, ANY_ALGORITHM));
	return ok && batch_end(&batch, outcome);
}

static bool is_right(struct contest *run, const struct outcome *outcome, const char *whose)
{
	return (outcome->proven && outcome->bad_words == 0) ||
	       fail(&run->error, CODE_WRONG_DATA,
		    "%s product has no proof, or is wrong (%" PRIu64 " words)", whose,
		    outcome->bad_words);
}

/* With new operands, so that the outputs of the other cannot pass for these. */
static bool check_once(struct contest *run, multiplier *multiply, const char *whose, uint64_t seed)
{
	struct outcome outcome;

	run->product.data = gemm_data_of(seed);
	return product_make_operands(&run->loader, &run->arena, &run->product, &outcome) &&
	       multiply(run, &outcome) &&
	       product_check(&run->loader, &run->arena, &run->product, &outcome) &&
	       is_right(run, &outcome, whose);
}

static bool take_turn(struct contest *run, multiplier *multiply, double *tflops)
{
	const double warm = clock_now() + WARMING_SECONDS;
	double seconds = 0, products = 0;

	while (products == 0 || clock_now() < warm + TIMED_SECONDS) {
		struct outcome outcome;

		if (!multiply(run, &outcome) || !is_right(run, &outcome, "a timed"))
			return false;
		if (clock_now() > warm) {
			seconds += outcome.seconds;
			products += (double)run->product.repeats;
		}
	}
	*tflops = 2 * products * product_work(&run->product) / seconds / 1e12;
	return true;
}

/* Each round has a line, which shows the drift. They take turns to go first. */
static bool compare(struct contest *run, const char *operands)
{
	multiplier *const sides[] = {by_us, by_cublas};

	for (int round = 0; round < ROUNDS; round++) {
		double tflops[2];

		for (int turn = round; turn < round + 2; turn++)
			if (!take_turn(run, sides[turn % 2], &tflops[turn % 2]))
				return false;
		if (printf("%-28s %9.1f %9.1f %9.3f\n", operands, tflops[0], tflops[1],
			   tflops[0] / tflops[1]) < 0)
			return false;
	}
	return true;
}

/* By the method of Box and Muller, and rounded to BF16. */
static uint16_t normal_element(uint64_t *random)
{
	const uint64_t drawn = random_next(random);
	const float value = sqrtf(-2 * logf((float)((drawn >> 40) + 1) * 0x1p-24F)) *
			    cosf((float)(drawn & 0xffffff) * 0x1p-23F * acosf(-1));
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return (uint16_t)((bits + 0x8000) >> 16);
}

static bool make_normal_operands(struct contest *run)
{
	const uint64_t bytes = product_offset(&run->product, PART_OUTPUTS);
	uint16_t *elements = allocate(bytes / BF16_BYTES, BF16_BYTES);
	uint64_t random = 1;

	for (uint64_t i = 0; i < bytes / BF16_BYTES; i++)
		elements[i] = normal_element(&random);

	const bool ok = arena_upload(&run->arena, 0, elements, bytes) && gpu_wait(&run->gpu);

	free(elements);
	return ok;
}

int main(void)
{
	struct contest run = {0};
	const struct matrix_product *product = &run.product;

	if (open_gpu(&run) && open_cublas(&run) && plan_product(&run) &&
	    check_once(&run, by_us, "our", 1) && check_once(&run, by_cublas, "cuBLAS's", 2) &&
	    printf("%s, %" PRIu64 " x %" PRIu64 " x %" PRIu64 ": both products are exact\n",
		   product->kernel->kernel.entry, product->rows, product->columns,
		   product->depth) > 0 &&
	    compare(&run, "the test's operands") && make_normal_operands(&run) &&
	    compare(&run, "normal random operands") &&
	    succeeded(&run, run.cublas.destroy(run.cublas.handle)) && gpu_close(&run.gpu))
		return EXIT_PASS;
	(void)fprintf(stderr, "cublas_gemm: %s\n", run.error.reason);
	return run.error.code == CODE_SKIPPED ? EXIT_SKIPPED : EXIT_INCONCLUSIVE;
}
