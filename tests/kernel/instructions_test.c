/*
 * Every instruction that the interpreter knows, through the driver and through the interpreter.
 * The simulated GPU shares the interpreter, so there a few spellings of each only show that the
 * cases run and keep to its strict rules. It takes a real card to check the results.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "interpreter/run.h"
#include "kernel/instructions/cases.h"
#include "support/device.h"

enum { REAL_THREADS = 2048, PER_KERNEL = 32, PER_MODULE = 8 * PER_KERNEL, MOST_SHOWN = 4 };

/* The same on the card and on the host: the operands, the threads' slots, and then the results. */
struct comparison_run {
	struct device_under_test *device;
	struct case_set set;
	uint64_t *words;
	uint64_t slots, results, end; /* in words */
	uint64_t compared, disagreeing;
};

struct case_parameters {
	uint64_t operands, slots, results, padding;
	uint8_t fixed[SLOT_BYTES];
};

static uint64_t source_of(const struct comparison_run *run, const struct instruction_case *one,
			  uint32_t number, uint64_t thread)
{
	return run->words[one->source_rows[number] * run->set.threads + thread];
}

static bool floats_agree(const struct instruction_case *one, struct ptx_type type,
			 const uint64_t sources[], uint64_t ours, uint64_t theirs, uint32_t half)
{
	const double a = ptx_real_value(ours, type, half), b = ptx_real_value(theirs, type, half);

	if (isnan(a) && isnan(b))
		return true;
	if (one->accuracy == PTX_APPROXIMATE)
		return ptx_within_bound(&one->in, ptx_real_value(sources[0], type, half),
					ptx_real_value(sources[1], type, half), a, b);
	return a == b && (one->accuracy == PTX_OPEN_ORDER || !signbit(a) == !signbit(b));
}

/* The cases give every atomic and barrier a known outcome, and keep other open values to
 * themselves. */
static bool results_agree(const struct comparison_run *run, const struct instruction_case *one,
			  uint32_t result, uint64_t thread, uint64_t ours, uint64_t theirs)
{
	const struct ptx_type type = one->result_types[result];
	uint64_t sources[MAX_INPUTS];

	for (uint32_t i = 0; i < MAX_INPUTS; i++)
		sources[i] = source_of(run, one, i, thread);
	if (ptx_leaves_open(&one->in, sources))
		return true;
	return type.kind == KIND_FLOAT && floats_agree(one, type, sources, ours, theirs, 0) &&
	       (!(type.id & PAIRS) || floats_agree(one, type, sources, ours, theirs, 1));
}

static void compare_case(struct comparison_run *run, const struct instruction_case *one,
			 const uint64_t *ours, const uint64_t *theirs)
{
	const uint64_t threads = run->set.threads;
	uint64_t wrong = 0;
	char *shown = NULL;

	for (uint64_t i = 0; i < one->result_count * threads; i++) {
		const uint32_t result = (uint32_t)(i / threads);

		if (ours[i] == theirs[i] ||
		    results_agree(run, one, result, i % threads, ours[i], theirs[i]) ||
		    wrong++ >= MOST_SHOWN)
			continue;
		text_append(&shown, "  thread %" PRIu64 ", from", i % threads);
		for (uint32_t source = 0; source < smaller(one->source_count, 4); source++)
			text_append(&shown, " %#" PRIx64, source_of(run, one, source, i % threads));
		text_append(&shown, ": result %u is %#" PRIx64 " on the card, not %#" PRIx64 "\n",
			    result, theirs[i], ours[i]);
	}
	run->compared += one->result_count * threads;
	run->disagreeing += wrong > 0;
	if (wrong)
		ck_assert_int_gt(fprintf(stderr, "%s: %" PRIu64 " results differ\n%s", one->opcode,
					 wrong, shown),
				 0);
	free(shown);
}

static void interpret(struct comparison_run *run, const struct ptx_module *module, const char *name,
		      const struct case_parameters *parameters)
{
	const uint64_t table_address = parameters->operands + run->end * WORD_BYTES;
	uint64_t table[4];
	const struct ptx_buffer memory[] = {
		{parameters->operands, run->end * WORD_BYTES, (uint8_t *)run->words},
		{table_address, sizeof(table), (uint8_t *)table},
	};
	struct ptx_buffers buffers = {memory, ARRAY_LENGTH(memory)};
	const struct ptx_launch launch = {
		.module = module,
		.kernel = ptx_kernel_named(module, name),
		.grid = {(uint32_t)run->set.threads / CASE_THREADS, 1, 1},
		.block = {CASE_THREADS, 1, 1},
		.parameters = (const uint8_t *)parameters,
		.variable_addresses = &table_address,
		.memory = ptx_memory_of(&buffers),
	};

	ptx_variable_fill(module, 0, &table_address, (uint8_t *)table);
	const struct ptx_stop stop =
		ptx_run(&launch, NULL, launch.grid[0], (struct ptx_budget){GIB, GIB}).stop;
	ck_assert_msg(stop.kind == PTX_RAN, "%s at %.200s", stop.text,
		      stop.in ? stop.in->start : "");
}

/* The card gets only a kernel that has run to its end on the CPU. */
static void compare_kernel(struct comparison_run *run, const struct ptx_module *module,
			   cuda_module loaded, const char *name,
			   const struct instruction_case *cases, uint64_t count)
{
	struct device_under_test *device = run->device;
	const uint64_t base = device->arena.chunks.items[0].address;
	struct case_parameters parameters = {base, base + run->slots * WORD_BYTES,
					     base + run->results * WORD_BYTES,
					     .fixed = "\x81\x92\xa3\xb4\xc5\xd6\xe7\xf8kernel!"};
	void *arguments[] = {&parameters.operands, &parameters.slots, &parameters.results,
			     parameters.fixed};
	uint64_t *ours = run->words + run->results, words = 1;
	cuda_function function;

	for (uint64_t i = 0; i < count; i++)
		words += cases[i].result_count * run->set.threads;
	uint64_t *theirs = allocate(words, WORD_BYTES);
	memset(ours, 0, words * WORD_BYTES);
	put_words(device, run->results * WORD_BYTES, ours, words);
	interpret(run, module, name, &parameters);
	assert_call(device,
		    GPU_CALL(&device->gpu, module_function, &function, loaded, name) &&
			    GPU_CALL(&device->gpu, launch, function,
				     (unsigned int)run->set.threads / CASE_THREADS, 1, 1,
				     CASE_THREADS, 1, 1, 0, device->gpu.stream, arguments, NULL) &&
			    arena_download(&device->arena, theirs, run->results * WORD_BYTES,
					   words * WORD_BYTES) &&
			    gpu_wait(&device->gpu));
	for (uint64_t i = 0, at = 0; i < count; at += cases[i++].result_count * run->set.threads)
		compare_case(run, &cases[i], ours + at, theirs + at);
	free(theirs);
}

static void compare_module(struct comparison_run *run, const struct instruction_case *cases,
			   uint64_t count)
{
	struct device_under_test *device = run->device;
	char *text = cases_module(&run->set, cases, count, PER_KERNEL);
	unsigned int option = JIT_LEVEL;
	void *level_0 = NULL;
	struct ptx_module module;
	struct ptx_error error;
	cuda_module loaded;

	ck_assert(ptx_module_parse(&module, text, (struct ptx_parse_options){0}, &error));
	assert_call(device,
		    GPU_CALL(&device->gpu, module_load_with, &loaded, text, 1, &option, &level_0));
	for (uint64_t first = 0; first < count; first += PER_KERNEL)
		compare_kernel(run, &module, loaded, kept("k%" PRIu64, first / PER_KERNEL),
			       cases + first, smaller(count - first, PER_KERNEL));
	assert_call(device, GPU_CALL(&device->gpu, module_unload, loaded));
	ptx_module_free(&module);
	free(text);
}

/* NULL if the card or its driver is too old. Later cards leave out what only Hopper has. */
static const char *header_for(struct device_under_test *device)
{
	int major = 0, version = 0;

	assert_call(device, GPU_CALL(&device->gpu, version, &version) &&
				    GPU_CALL(&device->gpu, device_attribute, &major,
					     DEVICE_CAPABILITY_MAJOR, device->gpu.device));
	if (major < 9 || version < 12080)
		return NULL;
	return major == 9 ? ".version 8.7\n.target sm_90a" : ".version 8.7\n.target sm_90";
}

START_TEST(the_card_agrees_with_the_interpreter)
{
	const bool is_real = text_equal(getenv("TEST_GPU"), "real");
	const uint64_t threads = is_real ? REAL_THREADS : CASE_THREADS;
	struct comparison_run run = {
		.set = {.threads = threads,
			.per_form = is_real ? UINT64_MAX : 4,
			.per_memory_form = is_real ? 64 : 4},
		.slots = OPERAND_ROWS * threads,
		.results = (OPERAND_ROWS + SLOT_BYTES / WORD_BYTES) * threads,
	};

	run.end = run.results + (PER_KERNEL * MOST_RESULTS + 1) * threads;
	ck_assert_int_eq(setenv("GPUSIM", "capability=9:0", 1), 0);
	run.device = open_device(divide_up(run.end * WORD_BYTES, MIB) * MIB);
	if (!(run.set.header = header_for(run.device))) {
		skip_case("these cases need compute capability 9.0 and CUDA 12.8");
		return;
	}
	run.words = keep(allocate(run.end, WORD_BYTES));
	operands_fill(run.words, threads);
	put_words(run.device, 0, run.words, run.results);
	add_all_forms(&run.set);
	add_special_registers(&run.set);
	add_matrix_products(&run.set);
	const uint64_t count = run.set.cases.count;
	for (uint64_t first = 0; first < count; first += PER_MODULE)
		compare_module(&run, run.set.cases.items + first,
			       smaller(count - first, PER_MODULE));
	cases_free(&run.set);
	ck_assert_int_gt(fprintf(stderr, "%" PRIu64 " spellings, %" PRIu64 " results\n", count,
				 run.compared),
			 0);
	ck_assert_uint_eq(run.disagreeing, 0);
}
END_TEST

TEST_MAIN(ONCE(the_card_agrees_with_the_interpreter))
