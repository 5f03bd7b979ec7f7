#include "workload/gemm/gemm.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/cause/blame.h"
#include "base/units.h"
#include "kernel/catalog.h"
#include "kernel/word.h"
#include "workload/compute/compute.h"
#include "workload/engine/account.h"
#include "workload/engine/steps.h"
#include "workload/gemm/product.h"

/*
 * Multiply-adds for each multiprocessor. The slowest cards take about 25 ms for a launch, and the
 * launches of a batch follow one another with no pause.
 */
#define LAUNCH_WORK 0x1p33
#define DISPLAY_LAUNCH_WORK 0x1p31
#define BATCH_WORK 0x1p36
enum { BATCHES = 4, SMALL_RERUNS = 16 };

enum { SIGN_BIT = 15 };

/* The best comes first. */
static const struct product_kernel *const kernels[] = {&gemm_wgmma, &gemm_mma, &gemm_mma_small};

struct batch_of_products {
	struct matrix_product product;
	double seconds;
	bool is_right;
};

static uint64_t least_bytes(const struct product_kernel *kernel)
{
	const struct matrix_product product = product_smallest(kernel);

	return product_bytes(&product);
}

static char *gemm_skip_reason(struct session *session, const struct test *test)
{
	char *reason = NULL;

	(void)test;
	if (!loader_offer(&session->loader, gemm_mma.kernel.module, &reason))
		return reason;
	if (session->gpu.cuda->tensor_map_encode)
		(void)loader_offer(&session->loader, gemm_wgmma.kernel.module, &reason);
	if (session->gpu.architecture == 90 && !loader_has(&session->loader, &gemm_wgmma.kernel))
		session_skip(session, "gemm by wgmma", text_or(reason, "the driver lacks TMA"));
	free(reason);
	return NULL;
}

static const struct product_kernel *choose_kernel(struct session *session, uint64_t bytes)
{
	uint64_t shared_bytes = 0;

	if (gpu_shared_bytes(&session->gpu, &shared_bytes))
		for (size_t i = 0; i < ARRAY_LENGTH(kernels); i++)
			if (loader_has(&session->loader, &kernels[i]->kernel) &&
			    kernels[i]->shared_bytes <= shared_bytes &&
			    least_bytes(kernels[i]) <= bytes)
				return kernels[i];
	return NULL;
}

static uint64_t room_of(const struct pass *pass)
{
	return arena_piece(&pass->session->arena, pass->params.offset, pass->params.bytes).bytes;
}

/* Only the memory that was taken shows this, so it is too late for gemm_skip_reason(). */
static void skip_for_lack_of_room(struct session *session, const struct test *test)
{
	if (session_has_skipped(session, test->name))
		return;

	char *reason = text_format("it needs %s of memory in one piece",
				   size_label(least_bytes(&gemm_mma_small)).text);

	session_skip(session, test->name, reason)->asked_for =
		texts_contain(&session->job->tests, test->name);
	free(reason);
}

static bool plan_product(struct pass *pass, struct matrix_product *product)
{
	struct session *session = pass->session;
	const uint64_t sms = session->record->device.multiprocessors;
	const double scale = (double)sms * pow(size_share(session), 2);
	const struct product_limits limits = {
		room_of(pass), sms,
		scale * (session->job->drives_display ? DISPLAY_LAUNCH_WORK : LAUNCH_WORK),
		scale * BATCH_WORK};
	const struct product_kernel *kernel = choose_kernel(session, limits.bytes);

	/* An experiment may have a loader of its own. */
	if (!kernel || !loader_load(pass->loader, kernel->kernel.module)) {
		session_ignore_no_memory(session);
		pass_lose_proof(pass, "there is no room for a matrix product");
		return false;
	}
	*product = product_largest(kernel, &limits);
	product->offset = pass->params.offset;
	pass->working_set_bytes = product_bytes(product);
	return true;
}

static bool make_operands(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct batch_of_products *batch = step->context;

	return product_make_operands(pass->loader, &pass->session->arena, &batch->product, outcome);
}

static bool multiply(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	struct batch_of_products *batch = step->context;

	/* In a rerun each tile has another maker, so only a bad multiprocessor keeps failing alone.
	 */
	batch->product.first_tile = (uint32_t)scramble(pass->session->product_batches++);
	if (!product_multiply(pass->loader, &pass->session->arena, &batch->product, outcome))
		return false;
	batch->seconds = outcome->seconds;
	return true;
}

static uint64_t output_offset(const struct matrix_product *product, uint64_t row, uint64_t column)
{
	return product_offset(product, PART_OUTPUTS) +
	       (row * product->columns + column) * BF16_BYTES;
}

/* The CPU checks one word as well, in case the operands and the check have the same bug. */
static bool check(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	struct batch_of_products *batch = step->context;
	const struct matrix_product *product = &batch->product;
	const uint64_t row = pass_random(pass) % product->rows;
	const uint64_t column = round_down(pass_random(pass) % product->columns, WORD_ELEMENTS);
	const uint64_t offset = output_offset(product, row, column);
	uint64_t word = 0;

	if (!product_check(pass->loader, &pass->session->arena, product, outcome))
		return false;
	if (!outcome->proven || outcome->bad_words > 0)
		return true;
	if (!words_read(pass->loader, &pass->session->arena, &offset, 1, 1, &word))
		return false;
	outcome->proven = word == gemm_output_word(&product->data, (uint32_t)row, (uint32_t)column);
	batch->is_right = outcome->proven;
	return true;
}

static void run_step(struct pass *pass, struct batch_of_products *batch,
		     bool (*run)(struct pass *, const struct step *, struct outcome *),
		     struct region *checks)
{
	pass_step(pass, &(struct step){.name = GEMM_ROW,
				       .checks = checks,
				       .space = SPACE_PRODUCT,
				       .run = run,
				       .context = batch});
}

static bool flip_bit(struct pass *pass, uint64_t element_offset, uint64_t bit)
{
	const uint64_t offset = round_down(element_offset, WORD_BYTES);
	const struct sweep sweep = {&kernel_toggle, offset, offset, WORD_BYTES,
				    .flip = UINT64_C(1) << (8 * (element_offset - offset) + bit)};

	return pass_is_live(pass) && pass_run_uncounted(pass, &sweep);
}

/*
 * In a small product, one element of A gets the wrong sign, which must spoil its whole row of C.
 * One bit of another row is flipped afterwards. The check must find those words and no others.
 * False also if the pass has ended before the check.
 */
static bool misses_planted_errors(struct pass *pass, const struct matrix_product *product)
{
	struct batch_of_products batch = {*product};
	const uint64_t element = pass_random(pass) % (product->rows * product->depth);
	const uint64_t row = element / product->depth;
	const uint64_t row_start = output_offset(product, row, 0);
	const uint64_t flipped =
		output_offset(product, row ^ 1, pass_random(pass) % product->columns);
	struct outcome outcome;

	run_step(pass, &batch, make_operands, NULL);
	(void)flip_bit(pass, product->offset + element * BF16_BYTES, SIGN_BIT);
	run_step(pass, &batch, multiply, NULL);
	if (!flip_bit(pass, flipped, pass_random(pass) % (SIGN_BIT + 1)) ||
	    !product_check(pass->loader, &pass->session->arena, product, &outcome))
		return false;
	EACH_BAD_WORD(found, outcome)
		if (found->offset - row_start >= product->columns * BF16_BYTES &&
		    found->offset != round_down(flipped, WORD_BYTES))
			return true;
	return !outcome.proven || outcome.bad_words != product->columns / WORD_ELEMENTS + 1;
}

static void count_in_row(struct pass *pass, struct result_table *table, const char *name,
			 const struct batch_of_products *batch)
{
	const double operations =
		2 * product_work(&batch->product) * (double)batch->product.repeats;
	struct result *row = account_operations(pass, table, name, operations, batch->seconds);

	row->working_set_bytes = pass->working_set_bytes;
	if (batch->is_right)
		sampler_add(result_samples(table, name), operations / batch->seconds / 1e12);
}

static void run_batch(struct pass *pass, const struct matrix_product *plan, bool is_timed)
{
	struct session *session = pass->session;
	struct batch_of_products batch = {*plan};
	const uint64_t start = product_offset(plan, PART_OUTPUTS);
	struct region outputs = {start, product_offset(plan, PART_MAKERS) - start};

	run_step(pass, &batch, make_operands, NULL);
	run_step(pass, &batch, multiply, NULL);
	run_step(pass, &batch, check, &outputs);
	if (pass->is_experiment || !(pass->saw_fault || (is_timed && batch.is_right)))
		return;
	count_in_row(pass, &session->results, GEMM_ROW, &batch);
	if (!pass->params.is_benchmark)
		count_in_row(pass, &session->tests, pass->params.test->name, &batch);
}

static void gemm_run(struct pass *pass)
{
	const double batches = ceil(BATCHES * size_share(pass->session));
	struct matrix_product plan;

	/* The run has failed already, and a miscompiled address would add a fault of the GPU. */
	if (!pass->is_experiment && blame_of(pass->session->record, false).cause == CAUSE_COMPILER)
		return;
	if (!pass->is_experiment && room_of(pass) < least_bytes(&gemm_mma_small)) {
		skip_for_lack_of_room(pass->session, pass->params.test);
		return;
	}
	if (!pass_is_live(pass) || !plan_product(pass, &plan))
		return;
	/* The engine counts bytes, and these rows count operations. */
	pass->measuring = false;

	struct matrix_product small = product_smallest(plan.kernel);

	small.offset = plan.offset;
	small.data = gemm_data_of(pass_random(pass));

	const bool missed = misses_planted_errors(pass, &small);

	/* Real errors hide the planted ones, and are the better finding. */
	for (int i = 0; missed && i < SMALL_RERUNS && !pass->saw_fault; i++)
		run_batch(pass, &small, false);
	for (int i = 0; i < (int)batches && !pass->saw_fault; i++) {
		plan.data = gemm_data_of(pass_random(pass));
		run_batch(pass, &plan, !pass->params.is_silent);
	}
	if (missed && !pass->saw_fault && !pass->lost_proof)
		pass_lose_proof(pass, "a matrix product did not show just its planted errors");
}

/* A product uses all of these parts, and its own wrong outputs cannot tell them apart. */
#define GEMM \
	.run = gemm_run, .module = &module_gemm_operands, .skip_reason = gemm_skip_reason, \
	.sweeps = 4, .parts = "random,shared-memory,tensor,fp32,fp16,datapath"

DEFINE_TEST(test_gemm, "gemm", GEMM_GROUP, "wrong outputs of a whole BF16 matrix product", GEMM);
DEFINE_TEST(bench_gemm, GEMM_ROW, "compute", "a whole BF16 matrix product, from DRAM to DRAM",
	    GEMM);
